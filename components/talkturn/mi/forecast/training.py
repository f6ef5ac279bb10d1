"""Fitting the change-talk forecast."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.linear_model import LogisticRegression

from talkturn.errors import TalkturnError
from talkturn.features.ngrams import KeyRows
from talkturn.learning.calibration import assign_folds
from talkturn.learning.linear import LinearModel
from talkturn.learning.tfidf import Tfidf
from talkturn.mi.forecast.from_codes import code_history
from talkturn.mi.forecast.from_text import GROUPS, UtteranceReader
from talkturn.mi.forecast.history import History
from talkturn.mi.forecast.logistic import Logistic
from talkturn.mi.forecast.targets import Coded

FOLDS = 5
RIDGE_PENALTY = 7.0
TEXT_C, CODE_C = 0.002, 0.015


def fit_ridge(
    sparse: Any, dense: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients of the sparse columns and then the dense ones, and the bias.

    scikit-learn would need the two joined in one sparse matrix, which is ten times as slow.
    """
    if not len(targets):
        return np.zeros((sparse.shape[1] + dense.shape[1], targets.shape[1])), targets.sum(axis=0)
    size, shares = sparse.shape[1], (weights / weights.sum()).astype(np.float32)
    centre = np.concatenate([shares @ sparse, shares @ dense])
    means, scale = shares @ targets, np.sqrt(shares * len(shares))

    def forward(coefs: np.ndarray) -> np.ndarray:
        coefs = coefs.astype(np.float32)
        return scale * (sparse @ coefs[:size] + dense @ coefs[size:] - centre @ coefs)

    def backward(errors: np.ndarray) -> np.ndarray:
        errors = (scale * errors).astype(np.float32)
        return np.concatenate([errors @ sparse, errors @ dense]) - centre * errors.sum()

    inputs = LinearOperator((len(dense), len(centre)), forward, backward, dtype=np.float32)
    coefs = np.column_stack(
        [
            lsqr(inputs, scale * column, damp=RIDGE_PENALTY**0.5, atol=1e-3, btol=1e-3)[0]
            for column in (targets - means).T
        ]
    )
    return coefs, means - centre @ coefs


def fit_reader(conversations: Sequence[Coded]) -> UtteranceReader:
    ngrams = KeyRows.stack([each.text.ngrams for each in conversations])
    tfidf = Tfidf.fit(ngrams)
    sparse, dense = tfidf.matrix(ngrams), np.vstack([each.text.dense for each in conversations])
    # A few very long conversations would otherwise be most of the data.
    weights = np.concatenate(
        [np.full(len(c.text.turns), len(c.roles) ** -0.5) for c in conversations]
    )
    fits, means = [], []
    for group in GROUPS:
        targets = np.vstack([each.targets[group] for each in conversations])
        known = ~np.isnan(targets).any(axis=1)
        fits.append(fit_ridge(sparse[known], dense[known], targets[known], weights[known]))
        means.append(targets[known].sum(axis=0) / max(known.sum(), 1))
    coefs, bias = (np.hstack(parts).astype(np.float32) for parts in zip(*fits, strict=True))
    ngram_weights, dense_weights = np.vsplit(coefs, [len(tfidf.keys)])
    model = LinearModel(tfidf, ngram_weights.astype(np.float16), dense_weights, bias)
    return UtteranceReader(model, np.hstack(means))


def fit_logistic(inputs: list[np.ndarray], outcomes: list[np.ndarray], *, c: float) -> Logistic:
    targets = np.concatenate(outcomes)
    rows, targets = np.vstack(inputs)[~np.isnan(targets)], targets[~np.isnan(targets)]
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.01)
    fitted = LogisticRegression(C=c, max_iter=1000).fit((rows - mean) / spread, targets)
    weights = fitted.coef_[0] / spread
    return Logistic(weights, float(fitted.intercept_[0] - mean @ weights))


def unseen_inputs(conversations: Sequence[Coded], extra: Sequence[Coded]) -> list[np.ndarray]:
    """Each conversation's inputs, from a reader that did not learn from it."""
    unseen = {}
    groups = [each.group for each in conversations]
    folds = assign_folds(groups, [len(each.roles) for each in conversations], FOLDS)
    for fold in np.unique(folds):
        reader = fit_reader([*compress(conversations, folds != fold), *extra])
        for index, each in compress(enumerate(conversations), folds == fold):
            unseen[index] = reader.inputs(reader.pool(each.text), each.roles, History())
    return [unseen[index] for index in sorted(unseen)]


def fit_forecast(
    conversations: Sequence[Coded], extra: Sequence[Coded] = ()
) -> tuple[UtteranceReader, Logistic, Logistic]:
    """The reader of utterances, and the forecasts from text and from codes.

    `extra` teaches the reader only, so its share of change talk does not bend the calibration.
    """
    outcomes = [conversation.outcomes for conversation in conversations]
    groups = {conversation.group for conversation in conversations}
    if len(groups) < 2 or not {0, 1} <= set(np.concatenate(outcomes).tolist()):
        raise TalkturnError(
            "The forecast learns from two coded conversations or more, in which the patient "
            "answers the clinician with change talk and also without."
        )
    coded = [(code_history(s, c.roles), c.outcomes) for c in conversations for s in c.code_signals]
    return (
        fit_reader([*conversations, *extra]),
        fit_logistic(unseen_inputs(conversations, extra), outcomes, c=TEXT_C),
        fit_logistic([inputs for inputs, _ in coded], [known for _, known in coded], c=CODE_C),
    )
