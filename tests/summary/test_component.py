import subprocess
import sys

import pytest
import spacy

import talkturn
from talkturn import InputError, TalkturnError, Turn
from talkturn.stored import pack_state


def text_of(doc):
    return " ".join(line["text"] for line in doc._.summary)


def test_a_short_conversation_keeps_its_answers(alone):
    doc = alone(
        "Doctor: Hello.\nPatient: Hi there, doctor.\nDoctor: Do you smoke?\nPatient: Ten a day."
    )
    assert [{**line, "section": None} for line in doc._.summary] == [
        {
            "section": None,
            "text": 'Asked "Do you smoke?" Patient: "Ten a day."',
            "turns": [2, 3],
            "speaker": "Patient",
            "role": "patient",
        }
    ]


def test_the_phq9_focus_has_a_line_for_each_item_with_evidence(summarize, example):
    doc = summarize(example("checkup"), focus="phq9")
    assert 4 <= len(doc._.summary) <= 8
    cited = {turn for line in doc._.summary for turn in line["turns"]}
    for found in doc._.phq9.values():
        assert found["status"] == "not_found" or cited.intersection(found["turns"])
    assert "penicillin" not in text_of(doc)


def test_what_is_said_twice_is_quoted_once(summarize):
    doc = summarize("Doctor: Any chest pain?\nPatient: Yes, when I climb stairs.\n" * 200)
    assert text_of(doc).count("climb stairs") == 1


def test_speakers_who_share_a_role_are_named(summarize):
    turns = [
        Turn("Ann", "I have had a fever for three days.", role="patient"),
        Turn("Bob", "I have had back pain for two weeks.", role="patient"),
    ]
    quoted = [line["text"][:4] for line in summarize(turns)._.summary if line["speaker"]]
    assert sorted(quoted) == ["Ann:", "Bob:"]


@pytest.mark.parametrize("focus", ["visit", "phq9"])
@pytest.mark.parametrize(
    "text", ["", "Doctor:", "Doctor: Um.\nPatient: ...", "Patient: ?", "Patient: the the of the of"]
)
def test_nothing_said_gives_no_lines(summarize, text, focus):
    assert summarize(text, focus=focus)._.summary == []


def test_a_turn_without_end_is_cut_into_lines(summarize):
    doc = summarize(
        "Patient: " + " ".join(f"it hurts in place {n} when i walk" for n in range(1500))
    )
    assert 0 < len(text_of(doc).split()) <= 400


def test_it_works_alone_and_the_same_after_saving(alone, example, tmp_path):
    alone.to_disk(tmp_path)
    summary = alone(example("checkup"))._.summary
    assert {line["section"] for line in summary} == {
        "Complaint",
        "Symptoms",
        "Plan",
    }
    assert spacy.load(tmp_path)(example("checkup"))._.summary == summary
    settings = {"components": {"talkturn_summarizer": {"words": 30}}}
    assert 0 < len(text_of(spacy.load(tmp_path, config=settings)(example("checkup"))).split()) <= 30


def test_training_twice_gives_the_same_weights(alone, notes):
    nlp = talkturn.blank()
    summarizer = nlp.add_pipe("talkturn_summarizer")
    summarizer.initialize(list, nlp=nlp, notes=str(notes))
    assert summarizer.to_bytes() == alone.get_pipe("talkturn_summarizer").to_bytes()


def test_misuse_is_explained(alone, sm):
    with pytest.raises(TalkturnError, match="visit or phq9"):
        talkturn.blank().add_pipe("talkturn_summarizer", config={"focus": "all"})
    with pytest.raises(TalkturnError, match="one word or more"):
        talkturn.blank().add_pipe("talkturn_summarizer", config={"words": 0})
    nlp = talkturn.blank()
    summarizer = nlp.add_pipe("talkturn_summarizer", config={"focus": "phq9"})
    with pytest.raises(TalkturnError, match="not trained"):
        nlp("Patient: It hurts here.")
    summarizer.from_bytes(sm.get_pipe("talkturn_summarizer").to_bytes())
    with pytest.raises(TalkturnError, match="talkturn_phq9"):
        nlp("Patient: It hurts here.")
    summarizer.focus = "visit"
    with pytest.raises(TalkturnError, match="other word vectors"):
        nlp("Patient: It hurts here.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('\n{"turns": [{"speaker": "Zed"}]}', "line 2: each line must be JSON"),
        (
            '{"turns": [{"speaker": "D", "text": "Um."}], "note": {"Plan": "Rest."}}',
            "nothing is said",
        ),
        ('{"turns": [{"speaker": "D", "text": "Rest."}]}', "has a note"),
    ],
)
def test_a_bad_file_of_notes_is_refused(tmp_path, content, cause):
    (tmp_path / "notes.jsonl").write_text(content)
    nlp = talkturn.blank()
    with pytest.raises(InputError, match=cause):
        nlp.add_pipe("talkturn_summarizer").initialize(
            list, nlp=nlp, notes=tmp_path / "notes.jsonl"
        )


def test_a_summary_that_fits_loads_no_solver(alone, tmp_path):
    alone.to_disk(tmp_path)
    script = (
        "import sys, spacy\n"
        "assert spacy.load(sys.argv[1])('Patient: I wake up at three most nights.')._.summary\n"
        "assert 'ortools' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_a_summarizer_that_a_user_trained_in_format_1_keeps_its_weights(alone):
    summarizer = alone.get_pipe("talkturn_summarizer")
    old = pack_state({"punctuator": {}, "salience": summarizer.get_state()}, 1)
    loaded = talkturn.blank().add_pipe("talkturn_summarizer").from_bytes(old)
    assert loaded.to_bytes() == summarizer.to_bytes()


def test_a_batch_gives_each_doc_its_own_summary(summarize, sm, example):
    texts = [example("checkup"), "", "Doctor: Um.", example("counselling")]
    alone = [summarize(text)._.summary for text in texts]
    assert [doc._.summary for doc in sm.pipe(texts)] == alone
