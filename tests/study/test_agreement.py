import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from talkturn import TalkturnError
from talkturn.study import agreement_statistics as stats
from talkturn.study.agreement import measure_agreement

# The worked example of Shrout and Fleiss (1979): six targets, four judges.
JUDGES = np.array(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7.0]]
)


def test_icc_of_the_published_example():
    assert stats.icc(JUDGES, np.ones((1, 6))) == pytest.approx([0.29], abs=0.001)


def test_weights_are_the_same_as_repeating_conversations():
    weights = np.array([[2, 0, 1, 3, 0, 1]])
    repeated = stats.icc(JUDGES.repeat(weights[0], axis=0), np.ones((1, 7)))
    assert stats.icc(JUDGES, weights) == pytest.approx(repeated)


def test_fleiss_kappa_worked_out_on_paper():
    # Pairs agree on 1, 1/3, 1 and 1/3 of the turns, and by chance on half: (2/3 - 1/2) / (1/2).
    result = measure_agreement({"x": "aabb", "y": "aabb", "z": "abba"}, [0] * 4)
    assert result["by_role"]["all"]["fleiss_kappa"]["value"] == pytest.approx(1 / 3)


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(*[st.sampled_from("abc")] * 2, st.integers(0, 6)), min_size=1, max_size=40)
)
def test_two_raters_match_scikit_learn(rows):
    first, second, conversations = zip(*rows, strict=True)
    result = measure_agreement({"x": first, "y": second}, conversations, resamples=20)
    json.dumps(result, allow_nan=False)
    overall, kappa = result["by_role"]["all"], metrics.cohen_kappa_score(first, second)
    assert overall["cohen_kappa"]["value"] == (None if np.isnan(kappa) else pytest.approx(kappa))
    assert overall["macro_f1"]["value"] == pytest.approx(
        metrics.f1_score(first, second, average="macro")
    )
    assert result["confusion"]["counts"] == metrics.confusion_matrix(first, second).tolist()
    for code, scores in result["per_code"].items():
        one, other = np.equal(first, code), np.equal(second, code)
        assert (scores["recall"]["value"] or 0) == pytest.approx(metrics.recall_score(one, other))
        expected = np.nan_to_num(metrics.cohen_kappa_score(one, other))
        assert (scores["kappa"]["value"] or 0) == pytest.approx(expected)


def test_knowing_who_spoke_earns_no_credit_within_a_role():
    ratings = {"x": "qqrrccss", "y": "qrqrcscs"}
    result = measure_agreement(ratings, [0] * 8, roles=["clinician"] * 4 + ["patient"] * 4)
    kappas = {role: part["cohen_kappa"]["value"] for role, part in result["by_role"].items()}
    assert kappas == pytest.approx({"all": 1 / 3, "clinician": 0, "patient": 0})
    assert {scores["kappa"]["value"] for scores in result["per_code"].values()} == {0}


def test_intervals_are_by_conversation():
    # The raters agree throughout four conversations, and not at all in the other four.
    ratings = {"x": "ab" * 200, "y": "ab" * 100 + "ba" * 100}

    def width(conversations):
        kappa = measure_agreement(ratings, conversations)["by_role"]["all"]["cohen_kappa"]
        return kappa["low"] and kappa["high"] - kappa["low"]

    assert width(np.arange(400) // 50) > 1 > 0.25 > width(range(400))
    assert width(np.arange(400) // 200) is None


def test_icc_is_of_the_conversations_scores():
    def codes(reflections):
        return [
            c for n in reflections for c in ["question"] + ["reflection"] * n + ["other"] * (10 - n)
        ]

    ratings = {str(judge): codes(column) for judge, column in enumerate(JUDGES.astype(int).T)}
    icc = measure_agreement(ratings, np.arange(66) // 11)["icc"]
    assert icc["reflection_to_question"]["value"] == pytest.approx(0.29, abs=0.001)
    assert icc["n_reflection"]["low"] < 0.29 < icc["n_reflection"]["high"]
    assert icc["percent_change_talk"]["value"] is None


def test_against_one_rater_with_gaps():
    ratings = {
        "x": ["a", "b", None, "a"],
        "y": ["a", "a", "b", "a"],
        "model": ["a", "b", "b", None],
    }
    result = measure_agreement(ratings, [0] * 4, against="model")
    pairs = result["by_role"]["all"]["pairs"]
    assert [(*pair["raters"], pair["turns"]) for pair in pairs] == [
        ("x", "model", 2),
        ("y", "model", 3),
    ]
    assert (result["turns_left_out"], result["confusion"]["counts"]) == (1, [[2, 1], [0, 2]])


def test_numbers_are_codes_and_nan_is_none():
    result = measure_agreement({"x": [0, 1, 1], "y": np.array([0, 1, np.nan])}, [0] * 3)
    assert result["confusion"] == {"labels": ["0", "1"], "counts": [[1, 0], [0, 1]]}


@pytest.mark.parametrize(
    "ratings", [{"x": "ab"}, {"x": "ab", "y": "a"}, {"x": ["a", None], "y": [None, "a"]}]
)
def test_nothing_to_compare(ratings):
    with pytest.raises(TalkturnError):
        measure_agreement(ratings, [0, 0])
