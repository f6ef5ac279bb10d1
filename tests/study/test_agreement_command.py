import json
import os

import pytest

from talkturn.cli import main

HEADER = "conversation_id,turn,speaker,role,text,predicted_topic,reviewed_topic,predicted_code"


@pytest.fixture
def agreement(capsys):
    def run(*arguments):
        assert main(["agreement", *map(str, arguments), "--json"]) == 0
        printed, told = capsys.readouterr()
        return json.loads(printed), told

    return run


def download(path, codes, name="visit"):
    path.parent.mkdir(exist_ok=True)
    rows = [f"{name},{n},Doctor,clinician,Turn {n}.,Diet,,other,{c}" for n, c in enumerate(codes)]
    path.write_text("\n".join([f"{HEADER},reviewed_code", *rows]))


def test_two_coders_downloads_are_set_against_each_other(agreement, tmp_path):
    download(tmp_path / "first/visit.corrections.csv", ["question", "reflection", "other", ""])
    download(tmp_path / "second/visit.corrections.csv", ["question", "question", "other", "other"])
    download(tmp_path / "second/more.corrections.csv", ["question"], "more")
    result, _ = agreement(tmp_path / "first", tmp_path / "second")
    overall = result["by_role"]["all"]
    assert (result["raters"], overall["turns"]) == (["first", "second"], 3)
    assert overall["agreement"]["value"] == pytest.approx(2 / 3)


def test_only_a_coders_latest_download_counts(agreement, tmp_path):
    download(tmp_path / "visit.corrections.csv", ["question", "question"])
    os.utime(tmp_path / "visit.corrections.csv", (0, 0))
    download(tmp_path / "visit.corrections (1).csv", ["other", "other"])
    result, told = agreement(tmp_path)
    overall = result["by_role"]["all"]
    assert (overall["turns"], overall["agreement"]["value"]) == (2, 1)
    assert "visit.corrections.csv was left out" in told


@pytest.mark.parametrize("level", ["code", "group", "consistency"])
def test_unknown_codes_are_named_and_are_no_disagreement(agreement, tmp_path, level):
    rows = ["OQ,OQ", "CQ,CQ", "REC,REC", "CO,CO", "OQ,ZZ", "YY,REC"]
    (tmp_path / "a.csv").write_text("speaker,rater_a,rater_b\nDoctor," + "\nDoctor,".join(rows))
    result, told = agreement(tmp_path / "a.csv", "--codebook", "misc", "--level", level)
    assert (result["turns_left_out"], result["by_role"]["all"]["cohen_kappa"]["value"]) == (2, 1)
    assert "ZZ (1)" in told
