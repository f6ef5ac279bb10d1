import json
import pickle
import tracemalloc

import pytest
import spacy
from spacy import displacy

import talkturn
from talkturn import loading
from talkturn.errors import InputError, TalkturnError
from talkturn.medications.vocabulary import Vocabulary
from talkturn.stored import pack_state
from talkturn.transcript import get_column


def column(nlp, *lines):
    speakers = ("Doctor", "Patient")
    text = "\n".join(f"{speakers[index % 2]}: {line}" for index, line in enumerate(lines))
    return get_column(nlp(text), "medications")


@pytest.mark.parametrize(
    ("question", "answer", "status"),
    [
        ("Are you still on metformin?", "No, I stopped.", "stopped"),
        ("Are you still on metformin?", "No.", "stopped"),
        ("Are you still on metformin?", "Yes.", "taking"),
        ("are you taking metformin", "mm-hmm", "taking"),
        ("Do you take metformin?", "No, never.", "denied"),
        ("Do you take metformin?", "No, just the insulin.", "denied"),
        ("Do you take metformin?", "Sorry, what was that?", "hypothetical"),
        ("Do you take metformin?", "I'm not sure.", "hypothetical"),
        ("Do you take metformin?", "No idea.", "hypothetical"),
        ("Do you take metformin?", "No, but my wife stopped it.", "denied"),
        ("Do you take metformin?", "Yes, I stopped smoking too.", "taking"),
        ("Do you take metformin?", "I used to.", "stopped"),
        ("Do you take metformin? Do you smoke?", "No.", "hypothetical"),
        ("You're not on metformin, are you?", "No.", "denied"),
        ("Have you stopped the metformin?", "No.", "taking"),
        ("Are you allergic to metformin?", "Yes.", "allergy"),
        ("Would you like to try metformin?", "Sure.", "starting"),
        ("Any trouble with the metformin?", "No.", "taking"),
        ("Keep taking the metformin.", "No problem.", "taking"),
    ],
)
def test_the_answer_gives_the_status(nlp, question, answer, status):
    assert column(nlp, question, answer)[0][0]["status"] == status


def test_a_question_alone_does_not_show_use(nlp):
    ((found,),) = column(nlp, "Are you on metformin?")
    assert (found["status"], found["other_turn"]) == ("hypothetical", None)


def test_the_asker_does_not_answer(nlp):
    doc = nlp("Doctor: Are you on metformin?\nDoctor: Yes, I see the chart.")
    assert doc.spans["turns"][0]._.medications[0]["status"] == "hypothetical"


def test_the_answer_gives_the_dose_and_is_cited(nlp):
    (found,), _ = column(nlp, "How much metformin do you take?", "Um, 500 twice a day.")
    assert (found["strength"], found["frequency"], found["offsets"]) == ("500", "twice a day", {})
    assert found["other_turn"] == {"turn": 1, "offsets": {"strength": [4, 7], "frequency": [8, 19]}}


@pytest.mark.parametrize(
    ("question", "frequency"),
    [("How often?", "Twice a day"), ("How often do you brush your teeth?", None)],
)
def test_a_follow_up_question(nlp, question, frequency):
    assert (
        column(nlp, "Hi.", "I take Advil.", question, "Twice a day.")[1][0]["frequency"]
        == frequency
    )


@pytest.mark.parametrize(
    ("question", "status"),
    [("Any allergies?", "allergy"), ("What do you take for your allergies?", "taking")],
)
def test_the_question_gives_the_status(nlp, question, status):
    assert column(nlp, question, "Just Benadryl.")[1][0]["status"] == status


def test_speakers_names_and_empty_turns_hold_no_drugs(nlp):
    assert get_column(nlp("Lyrica: Hello.\nDoctor:"), "medications") == [[], []]


def test_saving_keeps_results_and_no_words_that_were_read(nlp, tmp_path):
    pipe = nlp.get_pipe("talkturn_medications")
    before = pipe.to_bytes()
    expected = column(nlp, "Zbigniew takes lisinipril 10 mg.")
    assert pipe.to_bytes() == before
    assert json.loads(json.dumps(expected)) == expected
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert column(copy, "Zbigniew takes lisinipril 10 mg.") == expected


def test_a_new_component_uses_the_bundled_vocabulary(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "BUNDLED", tmp_path)
    fresh = talkturn.blank()
    fresh.add_pipe("talkturn_medications")
    with pytest.raises(TalkturnError, match="not trained"):
        fresh("aspirin")
    nlp.to_disk(tmp_path / "sm")
    fresh.initialize()
    assert column(fresh, "Zontivity")[0][0]["ingredient"] == "vorapaxar"


def rrf(path, *concepts):
    """The identifiers are made up."""
    rows = [
        f"{rxcui}|ENG||||||1|1|{rxcui}||{source}|{kind}|{rxcui}|{name}||{suppress}|4096|\n"
        for rxcui, source, kind, name, suppress in concepts
    ]
    path.write_text("".join(rows))
    return path


def test_rxnorm_adds_rxcuis_and_names(nlp, tmp_path):
    path = rrf(
        tmp_path / "RXNCONSO.RRF",
        (9, "MSH", "IN", "sertraline", "N"),
        (8, "RXNORM", "IN", "sertraline", "O"),
        (1, "RXNORM", "IN", "sertraline", "N"),
        (2, "RXNORM", "BN", "Zoloft", "N"),
        (3, "RXNORM", "MIN", "HYDROcodone / acetaminophen", "N"),
        (4, "RXNORM", "BN", "Brovnix", "N"),
        (5, "RXNORM", "SBDC", "sertraline 5 MG / amlodipine besylate 2 MG [Brovnix]", "N"),
    )
    column(nlp, "I take Brovnix.")
    nlp.get_pipe("talkturn_medications").add_rxnorm(path)
    nlp.to_disk(tmp_path / "saved")
    text = "I take Brovnix, Zoloft, Lustral, Norco and Lasix."
    (found,) = column(spacy.load(tmp_path / "saved"), text)
    assert [each["rxcui"] for each in found] == ["4", "2", "1", "3", None]
    assert found[0]["ingredient"] == "amlodipine / sertraline"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "no RxNorm"), (b"a,b\n", "line 1"), (b"PK\xff\xfe", "unzip")],
)
def test_a_bad_rxnorm_file_is_refused(nlp, tmp_path, content, cause):
    path = tmp_path / "RXNCONSO.RRF"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        nlp.get_pipe("talkturn_medications").add_rxnorm(path)


def test_a_drug_named_again_keeps_its_status(nlp):
    lines = ["Hi.", "I'm allergic to Keflex.", "What happens when you take it?", "Rash."]
    *_, (found,) = column(nlp, *lines, "Right, cephalexin.")
    assert (found["status"], found["other_turn"]["turn"]) == ("allergy", 1)


def test_a_drug_with_no_cue_is_unclear_in_a_conversation(nlp):
    assert column(nlp, "Lovely weather.", "Warfarin, eh.")[1][0]["status"] == "unclear"
    assert column(nlp, "Warfarin")[0][0]["status"] == "taking"


def test_a_turn_in_another_language_has_no_mentions(nlp):
    spanish = "No tomo sertralina ni ibuprofeno porque me hacen mucho daño en el estómago."
    question = (
        "Please tell me about all of the medicines that you take, and how often you take them."
    )
    assert column(nlp, question, spanish, question, "Only aspirin, once a day.")[1] == []


def test_drugs_are_entities_beside_those_of_a_ruler(nlp):
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns(
        [{"label": "GPE", "pattern": "Leeds"}, {"label": "MINE", "pattern": "Advil"}]
    )
    doc = nlp("Patient: In Leeds I stopped Zoloft. I take Advil and a statin.")
    assert [(ent.text, ent.label_) for ent in doc.ents] == [
        ("Leeds", "GPE"),
        ("Zoloft", "DRUG"),
        ("Advil", "MINE"),
    ]
    spans = [(span.label_, span.id_) for span in doc.spans["medications"]]
    assert spans == [("STOPPED", "sertraline"), ("TAKING", "ibuprofen")]
    page = displacy.render(doc, style="span", options={"spans_key": "medications"}, jupyter=False)
    assert "STOPPED" in page


def test_a_ruler_can_follow(nlp):
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Leeds"}])
    assert [ent.label_ for ent in nlp("Patient: Zoloft in Leeds.").ents] == ["DRUG", "GPE"]


def test_a_first_format_vocabulary_keeps_what_the_user_added(vocabulary):
    old = Vocabulary.from_state(vocabulary.get_state())
    old.names = {"brovnix": "DBN\t=\tsertraline", "statin": "CLASS\t=\t"}
    old.rxcuis = {"brovnix": "4"}
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_medications").from_bytes(pack_state(old.get_state(), 1))
    doc = nlp("Patient: I take Brovnix, Lasix and a statin.")
    found = [(each["ingredient"], each["rxcui"]) for each in get_column(doc, "medications")[0]]
    assert found == [("sertraline", "4"), ("furosemide", None)]
    assert get_column(doc, "medication_classes")[0][0]["ingredient"] == "statin"


def test_memory_grows_in_line_with_a_turn_that_repeats_a_drug_and_dose(nlp):
    def peak(count):
        tracemalloc.start()
        found = column(nlp, "aspirin 10 mg daily, " * count)[0]
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(found) == count
        return size

    peak(5)
    assert peak(400) < 6 * peak(100)
