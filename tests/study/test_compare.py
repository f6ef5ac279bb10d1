import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

from talkturn import __version__
from talkturn.cli import main
from talkturn.loading import pipeline_path
from talkturn.study.methods import methods_text

STUDY = Path(__file__).parents[2] / "examples" / "study"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    given = [STUDY / "sessions", "--metadata", STUDY / "metadata.csv", "--out", out]
    assert main(["analyze", "--pipeline", "sm", "--counselling", *map(str, given)]) == 0
    return out


@pytest.fixture
def results(analysed, tmp_path):
    return shutil.copytree(analysed, tmp_path / "results")


@pytest.fixture
def compare(results, capsys):
    def run(*options):
        status = main(["compare", str(results), "--jsonl", *map(str, options)])
        printed, told = capsys.readouterr()
        return status, {row["measure"]: row for row in map(json.loads, printed.splitlines())}, told

    return run


def test_the_comparison_is_that_of_the_tables(compare, results):
    status, rows, told = compare("--by", "Arm")
    sessions = table(results / "conversations.csv")
    trained, control = (
        [float(row["reflection_to_question"]) for row in sessions if row["arm"] == arm]
        for arm in ("trained", "control")
    )
    row = rows["reflection_to_question"]
    assert (status, row["group"], row["reference"], row["n"]) == (0, "trained", "control", 9)
    assert row["p"] == pytest.approx(stats.ttest_ind(trained, control, equal_var=False).pvalue)
    assert row["difference"] > 0
    assert row["p_adjusted"] > row["p"]
    words = {row["conversation_id"]: int(row["words"]) for row in sessions[:9]}
    shares = [
        int(row["words"]) / words[row["conversation_id"]]
        for row in table(results / "topics.csv")
        if row["topic"] == "Alcohol" and row["conversation_id"] in words
    ]
    assert rows["topic_Alcohol"]["mean"] == pytest.approx(sum(shares) / 9)
    assert rows["phq9_suicide"]["n"] == 9
    assert [row["measure"] for row in table(results / "compare-arm.csv")] == list(rows)
    assert "--cluster therapist" in told


def test_a_chosen_measure_clustered(compare, results):
    options = ("--by", "arm", "--cluster", "therapist", "--reference", "trained")
    [row] = compare(*options, "--measure", "n_reflection")[1].values()
    assert (row["clusters"], row["group"], row["p"]) == (3, "control", row["p_adjusted"])
    assert row["difference"] < 0


def test_metadata_can_come_later_and_gaps_are_named(compare, tmp_path):
    rows = [f"s{n:02},{'Yes' if n % 2 else 'no'}" for n in range(1, 17)]
    (tmp_path / "m.csv").write_text("\n".join(["id,quit", *rows, "s17,yes", "s99,no"]))
    _, found, told = compare("--by", "quit", "--metadata", tmp_path / "m.csv")
    assert [found["phq9_mood"][key] for key in ("group", "n", "reference_n")] == ["Yes", 9, 8]
    assert "s99" in told
    assert "Left out, with no 'quit': 1 conversation (s18)" in told


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--by", "group"), "They have: arm, site, therapist, date"),
        (("--by", "arm", "--reference", "x"), "It has: control, trained"),
        (("--by", "arm", "--measure", "x"), "reflection_to_question"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(compare, options, cause):
    status, _, told = compare(*options)
    assert (status, cause in told) == (1, True)


def test_methods_says_what_was_done(analysed):
    text = (analysed / "methods.txt").read_text(encoding="utf-8")
    for part in (
        f"talkturn {__version__}",
        "'sm'",
        "18 conversations (216 turns",
        "counselling = True",
    ):
        assert part in text
    assert {row["talkturn_version"] for row in table(analysed / "conversations.csv")} == {
        __version__
    }


def test_accuracy_is_claimed_only_for_the_bundled_weights(tmp_path):
    pipeline = shutil.copytree(pipeline_path("md"), tmp_path / "mine")
    assert "Cross-validated on" in methods_text(pipeline, {}, Counter(), failures=0)
    (pipeline / "talkturn_mi_coder/state.msgpack").write_bytes(b"retrained")
    text = methods_text(pipeline, {}, Counter(), failures=0)
    assert ("Cross-validated on" in text, text.count("does not apply")) == (False, 1)
