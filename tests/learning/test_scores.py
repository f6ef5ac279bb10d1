import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from talkturn.learning.calibration import assign_folds, fit_temperature
from talkturn.learning.linear import softmax
from talkturn.learning.scores import calibration_error, label_scores, visit_scores

LABEL = st.sampled_from("abcd")


@given(st.lists(st.tuples(LABEL, LABEL), min_size=1).filter(lambda p: len({g for g, _ in p}) > 1))
def test_label_scores_equal_scikit_learns(pairs):
    gold, predicted = zip(*pairs, strict=True)
    scores = label_scores(pairs)
    assert scores["acc"] == pytest.approx(metrics.accuracy_score(gold, predicted))
    assert scores["macro_f"] == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    assert scores["kappa"] == pytest.approx(metrics.cohen_kappa_score(gold, predicted))


def test_undefined_scores_are_missing():
    assert label_scores([]) == {"acc": None, "macro_f": None, "kappa": None, "per_type": {}}
    assert label_scores([("a", None)])["per_type"]["a"] == {"p": None, "r": 0, "f": 0, "n": 1}


def test_visit_scores_count_each_topic_once_a_visit():
    visits = [[("a", "a"), ("a", "b"), ("a", "b")], [("b", "b"), ("c", "b"), ("d", "b")]]
    assert visit_scores(visits) == {"visit_p": 2 / 3, "visit_r": 2 / 4, "visit_f": 4 / 7}


def test_calibration_error():
    assert calibration_error([0.9, 0.9, 0.5, 0.5], [True, False, True, False]) == pytest.approx(0.2)


def test_the_temperature_undoes_overconfidence():
    random = np.random.default_rng(0)
    scores = random.normal(scale=2, size=(5000, 4))
    targets = np.array([random.choice(4, p=row) for row in softmax(scores)])
    assert fit_temperature(2.5 * scores, targets) == pytest.approx(2.5, rel=0.15)


@given(st.lists(st.tuples(LABEL, st.integers(1, 50)), min_size=1), st.integers(2, 5))
def test_no_fold_divides_a_group_or_is_needlessly_empty(conversations, folds):
    groups, sizes = zip(*conversations, strict=True)
    fold_of = assign_folds(groups, sizes, folds)
    assert len(set(zip(groups, fold_of, strict=True))) == len(set(groups))
    assert len(set(fold_of)) == min(folds, len(set(groups)))
