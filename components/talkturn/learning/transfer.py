"""Giving a trained network new labels, so that it starts from what it knows."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.learning.gold import Gold, gold_rows
from talkturn.learning.inputs import Batch
from talkturn.learning.label_set import UNLABELLED, LabelSet
from talkturn.learning.labeller import Labeller
from talkturn.learning.layers import reset_params
from talkturn.learning.pooling import pool

PENALTY = 10.0
UNSEEN_SCORE = -5.0


def relabel(
    pipe: Labeller, references: Sequence[Doc], like: Mapping[str, LabelSet] | None = None
) -> None:
    """A logistic regression from the old scores to the new labels is folded into the outputs."""
    nodes = list(pipe.model.walk())
    transitions = [node for node in nodes if node.name == "previous_label"]
    for node in transitions:
        node.initialize()
    golds = [gold for each in references if (gold := gold_rows(pipe, each)).labelled]
    batch = Batch([gold.rows for gold in golds])
    scores = pipe.model.predict(batch).mean(axis=0)
    pipe.find_labels(references, like)
    maps = []
    for name, label_set in pipe.label_sets.items():
        known = pool(scores, batch)[0] if name in pipe.turn_labels else scores
        targets = label_set.targets(Gold.join(golds, name).labels)
        maps.append(_regression(known, targets, len(label_set.labels)))
    salience = np.eye(scores.shape[1] + 1)[:, -2:-1]
    *weights, bias = np.hstack([*maps, salience])
    for node in nodes:
        if node.name in ("output", "ngram_linear"):
            reset_params(node, W=node.get_param("W") @ np.array(weights))
        if node.name == "output":
            reset_params(node, b=node.get_param("b") @ np.array(weights) + bias)
    for node in transitions:
        node.initialize()
    pipe.add_ngrams(golds)


def _regression(scores: np.ndarray, targets: np.ndarray, label_count: int) -> np.ndarray:
    """A row of weights for each old score, and then the bias."""
    from sklearn.linear_model import LogisticRegression

    scores, targets = scores[targets != UNLABELLED], targets[targets != UNLABELLED]
    found = np.zeros((scores.shape[1] + 1, label_count))
    if len(seen := np.unique(targets)) > 1:
        mean = scores.mean(axis=0)
        with warnings.catch_warnings(category=UserWarning, action="ignore"):
            model = LogisticRegression(C=1 / PENALTY, tol=1e-3).fit(scores - mean, targets)
        found[-1] = UNSEEN_SCORE
        found[-1, seen] = 0
        # Of two labels, scikit-learn scores only the second.
        columns = seen[-len(model.coef_) :]
        found[:-1, columns], found[-1, columns] = (
            model.coef_.T,
            model.intercept_ - model.coef_ @ mean,
        )
    return found
