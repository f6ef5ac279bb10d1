from dataclasses import asdict
from pathlib import Path

import pytest
import spacy
import srsly

import talkturn
from corpus.evaluate.phq9 import labelled_cases
from corpus.prepare.phq9_cases import cases_of, completed
from corpus.prepare.phq9_variations import as_speech, with_variations
from corpus.prepare.phq9_written import interviews, minimal_pairs, posts, written
from talkturn.errors import InputError
from talkturn.phq9.cases import Case, read_cases
from talkturn.transcript import Conversation, Turn

CONFIG = Path(__file__).parents[2] / "configs" / "phq9.cfg"


def assemble(cases, path):
    srsly.write_jsonl(path, map(asdict, cases))
    config = spacy.util.load_config(CONFIG, overrides={"paths.cases": str(path)})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    return nlp


def test_the_config_trains_the_same_way_twice_and_reloads(tmp_path):
    cases = [*list(written())[::4], Case("Zyxwarden cannot sleep.", items={"sleep": "present"})]
    first, second = (assemble(cases, tmp_path / "cases.jsonl") for _ in range(2))
    saved = first.get_pipe("talkturn_phq9").to_bytes()
    assert saved == second.get_pipe("talkturn_phq9").to_bytes()
    assert b"zyxwarden" not in saved.lower()
    first.to_disk(tmp_path / "pipeline")
    doc = spacy.load(tmp_path / "pipeline")("Doctor: Any trouble sleeping?\nPatient: Yes.")
    assert doc._.phq9["sleep"]["status"] == "present"


def test_too_few_cases_are_refused(tmp_path):
    with pytest.raises(talkturn.TalkturnError, match="nine items"):
        assemble([Case("I am tired.", items={"energy": "present"})], tmp_path / "cases.jsonl")


@pytest.mark.parametrize(
    "line", ["secret", '["secret"]', '{"text": ""}', '{"text": "secret", "items": {"knee": null}}']
)
def test_a_bad_case_gives_its_line_and_not_its_words(tmp_path, line):
    (tmp_path / "cases.jsonl").write_text(f'{{"text": "Fine."}}\n\n{line}\n')
    with pytest.raises(InputError, match="line 3") as error:
        read_cases(tmp_path / "cases.jsonl")
    assert "secret" not in str(error.value)


def test_variations_are_valid_cases(tmp_path):
    story = "We drove to the coast on Sunday, and had a long lunch by the harbour with my cousin."
    real = [Case("It is my knee."), Case(story), Case("Have a seat.", "clinician")]
    cases = list(with_variations([*written(), *minimal_pairs()], real))
    srsly.write_jsonl(tmp_path / "cases.jsonl", map(asdict, cases))
    assert [case.text for case in read_cases(tmp_path / "cases.jsonl")] == [c.text for c in cases]
    assert any("they_lack" in case.items.values() for case in cases)


def test_written_posts_and_interviews_are_valid_cases():
    assert len(list(interviews())) >= 40
    assert all(case.is_valid() for case in cases_of([*posts(), *interviews()]))


def test_turn_marks_become_labels_of_passages():
    said = ["Any trouble sleeping?", "No, not at all.", "It may cause fatigue.", "I feel so sad."]
    turns = [Turn(("Doctor", "Patient")[at % 2], text) for at, text in enumerate(said)]
    marks = {1: [(0, 15, "sleep", "denied")], 3: [(0, 14, "mood", "present")]}
    cases = list(cases_of(completed([(Conversation("visit", turns), marks)])))
    assert [{item: label for *_, item, label in case.marks} for case in cases] == [
        {"sleep": None},
        {"sleep": None},
        {"mood": None, "energy": "other"},
        {"mood": "present"},
    ]
    assert [case.in_reply for case in cases] == [False, True, True, True]


def test_no_scoring_statement_is_a_training_statement():
    trained = {as_speech(case.text) for case in written()}
    scored = [talk.turns[-1].text for talk, _ in labelled_cases(unread=True)]
    assert not [text for text in scored if len(text.split()) > 5 and as_speech(text) in trained]
