"""What a release stored still opens. The files beside this test are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import talkturn
from talkturn.cli import main
from talkturn.report.records import read_records, to_json, to_record

FIRST = Path(__file__).parent / "1"


def read_json(name):
    return json.loads((FIRST / name).read_text("utf-8"))


def assert_holds(found, stored):
    """Fields may have been added since, and arithmetic differs a little between machines."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(found[name], value)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(stored, abs=2e-3) if isinstance(stored, float) else stored)


@pytest.fixture(scope="module", params=["as stored", "saved again"])
def open_pipeline(request, tmp_path_factory):
    def open_(name):
        nlp = spacy.load(FIRST / name)
        if request.param == "as stored":
            return nlp
        folder = tmp_path_factory.mktemp(name)
        nlp.to_disk(folder)
        return spacy.load(folder)

    return open_


def test_components_that_a_user_trained_give_what_they_gave(open_pipeline):
    stored = read_json("pipeline.json")
    assert_holds(to_record(open_pipeline("pipeline")(stored["text"]))["turns"], stored["turns"])


def test_a_whole_pipeline_keeps_its_codes_and_gets_the_current_stock(open_pipeline):
    stored = read_json("trained.json")
    nlp, current = open_pipeline("trained"), talkturn.load("sm")
    turns = to_record(nlp(stored["text"]))["turns"]
    assert [turn["code"] for turn in turns] == stored["codes"]
    assert_holds([turn["code_confidence"] for turn in turns], stored["confidences"])
    assert nlp.pipe_names == current.pipe_names
    visit = (FIRST / "visit.txt").read_text("utf-8")
    old, new = to_record(nlp(visit)), to_record(current(visit))
    for field in ("segments", "phq9", "facts"):
        assert old[field] == new[field]
    assert old["facts"] and old["summary"]


def test_a_router_keeps_its_intents(open_pipeline):
    nlp = open_pipeline("router")
    for message, stored in read_json("router.json").items():
        found = nlp(message)._.intent
        assert (found["intent"], found["cluster"]) == (stored["intent"], stored["cluster"])


def test_a_phq9_component_keeps_its_added_phrases():
    nlp, text = talkturn.load("sm"), "Patient: I'm fair puggled."
    assert nlp(text)._.phq9["energy"]["status"] == "not_found"
    nlp.get_pipe("talkturn_phq9").from_disk(FIRST / "phq9")
    assert nlp(text)._.phq9["energy"]["status"] == "present"


@pytest.mark.parametrize("name", ["doc", "whole-doc"])
def test_a_doc_is_whole(name):
    (doc,) = DocBin().from_disk(FIRST / f"{name}.spacy").get_docs(spacy.blank("en").vocab)
    stored = read_json(f"{name}.json")
    del stored["format"]
    assert_holds(json.loads(to_json(to_record(doc))), stored)


def test_a_results_folder_takes_more_conversations(tmp_path, examples_folder):
    results = shutil.copytree(FIRST / "results", tmp_path / "results")
    (before,) = read_records(results)
    arguments = [
        FIRST / "visit.txt",
        examples_folder / "checkup.txt",
        "--pipeline",
        "sm",
        "--out",
        results,
    ]
    assert main(["analyze", *map(str, arguments)]) == 0
    after = {record["id"]: record for record in read_records(results)}
    assert set(after) == {"visit", "checkup"}
    assert [t["text"] for t in after["visit"]["turns"]] == [t["text"] for t in before["turns"]]


def test_corrections_are_applied(capsys):
    arguments = [FIRST / "visit.txt", "--corrections", FIRST / "visit.corrections.csv"]
    assert main(["analyze", *map(str, arguments), "--pipeline", "sm", "--jsonl"]) == 0
    turns = json.loads(capsys.readouterr().out)["turns"]
    assert (turns[3]["topic"], turns[7]["code"]) == ("Depression", "change")
