"""The live interface and the commands, with the bundled `sm`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import talkturn
from talkturn.cli.coded_input import load_mi_pipeline
from talkturn.mi.live import WINDOW, LiveConversation
from talkturn.transcript import get_column

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def nlp():
    return load_mi_pipeline("sm")


@pytest.fixture(scope="module")
def doc(nlp):
    return nlp((EXAMPLES / "counselling.txt").read_text(encoding="utf-8"))


def test_live_gives_the_same_forecasts_and_mostly_the_same_codes(nlp, doc):
    live = LiveConversation(nlp)
    live.add("Patient", "This belongs to another conversation.")
    live.reset()
    turns = list(map(live.add, get_column(doc, "speaker"), get_column(doc, "text")))
    assert [turn.change_talk_next for turn in turns] == get_column(doc, "change_talk_next")
    assert np.mean(np.equal([turn.code for turn in turns], get_column(doc, "code"))) > 0.75
    assert [turn.index for turn in turns] == list(range(len(turns)))


def test_live_work_does_not_grow(nlp, monkeypatch):
    live, sizes = LiveConversation(nlp), []
    monkeypatch.setattr(live._coder, "annotate", lambda doc: sizes.append(len(doc.spans["turns"])))
    for _ in range(40):
        live.add("Doctor", "Go on.")
    assert max(sizes) < 2 * WINDOW


def test_live_needs_a_role(nlp):
    live = LiveConversation(nlp)
    with pytest.raises(talkturn.TalkturnError, match="needs a role"):
        live.add("Sam", "How was your week?")
    turn = live.add("Sam", "How was your week?", role="clinician")
    assert (turn.index, turn.code) == (0, "question")
    assert live.add("Jo", "", role="other").change_talk_next is None


def test_counselling_is_graded_and_a_check_up_is_not(nlp, doc):
    checkup = nlp((EXAMPLES / "checkup.txt").read_text(encoding="utf-8"))._.mi
    assert doc._.mi["counselling"] and doc._.mi["grades"]["reflection_to_question"]
    assert doc._.mi["grades"]["percent_complex_reflections"] is None
    assert not checkup["counselling"] and not any(checkup["grades"].values())
    assert checkup["reflection_to_question"] is not None


def test_the_command_gives_the_pipelines_scores(command, doc):
    _, out, _ = command("fidelity", EXAMPLES / "counselling.txt", "--pipeline", "sm", "--jsonl")
    assert json.loads(out)["mi"] == doc._.mi


def test_the_model_beside_two_people_who_use_another_scheme(command):
    status, out, err = command("agreement", EXAMPLES / "coded.csv", "--pipeline", "sm", "--json")
    result = json.loads(out)
    assert (status, result["against"]) == (0, "talkturn") and "groups of 'misc'" in err
    assert result["by_role"]["clinician"]["cohen_kappa"]["value"] > 0.4
    assert result["among_the_others"]["raters"] == ["code", "code_2"]


def test_forecast_from_a_table_without_text(command):
    Path("visits.csv").write_text("visit,code\na,C+\na,OQ\nb,R-\nb,OQ\n")
    assert command("sequences", "visits.csv", "--forecast", "next.csv")[0] == 0
    with open("next.csv", encoding="utf-8-sig", newline="") as file:
        chances = [row["change_talk_next"] for row in csv.DictReader(file)]
    assert chances[0] == chances[2] == "" and float(chances[1]) > float(chances[3])


def test_no_forecast_from_a_models_codes(command):
    Path("turns.csv").write_text("code,code_confidence\nquestion,0.9\nchange,0.6\n")
    status, _, err = command("sequences", "turns.csv", "--forecast", "next.csv")
    assert status == 1 and "later turns" in err and not Path("next.csv").exists()
