import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from talkturn.cli import main
from talkturn.study.scales import measure_scale_agreement

ANN, BO = [1, 2, 3, 4, 1, 2, 3, 4], [2, 3, 4, 5, 2, 3, 4, 5]
ROWS = list(enumerate(zip(ANN, BO, strict=True)))
LAYOUTS = {
    "columns": {"a.csv": ["session,rater_a,rater_b", *(f"s{n},{a},{b}" for n, (a, b) in ROWS)]},
    "no ids": {"a.csv": ["rater_a,rater_b", *(f"{a},{b}" for _, (a, b) in ROWS)]},
    "rows": {
        "a.csv": [
            "conversation_id,coder,Empathy,note",
            *(
                f"s{n},{who},{x},fine"
                for n, pair in ROWS
                for who, x in zip("ab", pair, strict=True)
            ),
        ]
    },
    "tables": {
        "ann.csv": ["session;empathy", *(f"s{n};{a},0" for n, (a, _) in ROWS), "s9;3"],
        "bo.csv": ["session,empathy", *(f"s{n},{b}" for n, (_, b) in ROWS[::-1]), "s9,NA"],
    },
}


@pytest.fixture
def agreement(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(tables, *options):
        for name, lines in tables.items():
            Path(name).write_text("\n".join(lines))
        return main(["agreement", *tables, *options]), *capsys.readouterr()

    return run


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=2, max_size=30))
def test_weighted_kappa_matches_scikit_learn(rows):
    first, second = zip(*rows, strict=True)
    result = measure_scale_agreement({"x": first, "y": second}, resamples=10)
    json.dumps(result, allow_nan=False)
    for weights in ("linear", "quadratic"):
        kappa = cohen_kappa_score(first, second, labels=range(1, 6), weights=weights)
        expected = None if np.isnan(kappa) else pytest.approx(kappa, abs=1e-9)
        assert result[f"{weights}_weighted_kappa"]["value"] == expected


def test_icc_of_shrout_and_fleiss():
    judges = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]
    result = measure_scale_agreement(dict(zip("abcd", judges, strict=True)))
    assert (round(result["icc"]["value"], 2), len(result["pairs"])) == (0.29, 6)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_raters_one_point_apart_agree_well_in_every_layout(agreement, layout):
    [scale] = json.loads(agreement(LAYOUTS[layout], "--json")[1])["scales"].values()
    # Both vary by 1.25, and each gap is 1: 2 * 1.25 / (2 * 1.25 + 1).
    assert scale["quadratic_weighted_kappa"]["value"] == pytest.approx(5 / 7)
    assert scale["icc"]["value"] == pytest.approx(20 / 27)
    assert (scale["items"], scale["within_one_point"]["value"]) == (8, 1)
    assert "Cohen" not in agreement(LAYOUTS[layout])[1]


def test_numbers_on_turns_are_read_both_ways_unless_told(agreement):
    table = {"a.csv": ["speaker,text,code_1,code_2", *(f"Doctor,Hi,{a},{b}" for _, (a, b) in ROWS)]}
    for options, keys in [
        ((), {"scales", "by_role"}),
        (("--scale",), {"scales"}),
        (("--level", "code"), {"by_role"}),
    ]:
        assert {"scales", "by_role"} & set(
            json.loads(agreement(table, "--json", *options)[1])
        ) == keys


def test_a_word_on_a_scale_is_refused_by_its_line(agreement):
    table = {"a.csv": ["id,rater,empathy", "1,a,3", "1,b,secret"]}
    status, _, error = agreement(table, "--scale", "empathy")
    assert (status, error) == (1, "talkturn: a.csv, line 3: 'empathy' must hold a number\n")
