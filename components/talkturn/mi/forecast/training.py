"""Fitting the change-talk forecast."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.features import TurnFeatures
from talkturn.features.ngrams import KeyRows
from talkturn.learning.label_model import assign_folds
from talkturn.learning.linear import LinearModel
from talkturn.mi.codebook import best_codebook, fine_codes
from talkturn.mi.forecast.history import History
from talkturn.mi.forecast.model import (
    CODE_SIGNALS,
    PATIENT_SIGNALS,
    Logistic,
    TextInputs,
    code_history,
    code_signals,
    text_history,
)
from talkturn.mi.forecast.scores import of_answers, outcomes_of
from talkturn.transcript import PATIENT, get_column

FOLDS = 5
RIDGE_PENALTY = 4.0
TEXT_C, CODE_C = 0.003, 0.015


@dataclass(frozen=True)
class Coded:
    """A coded conversation. `targets` is what each turn's words should signal, or NaN."""

    group: str
    roles: list[str | None]
    text: TextInputs
    outcomes: np.ndarray
    targets: np.ndarray
    # With and without subcodes, as users' tables may lack them.
    signals: list[np.ndarray]

    @classmethod
    def read(cls, reference: Doc, features: TurnFeatures, group: str) -> Self:
        codes, roles = get_column(reference, "code"), get_column(reference, "role")
        codebook, text = best_codebook(codes), TextInputs.read(features)
        fine = fine_codes(codes, get_column(reference, "subcode"))
        signals = [code_signals(each, codebook.find_all(each)) for each in (codes, fine)]
        coded, outcomes = dict(zip(CODE_SIGNALS, signals[1].T, strict=True)), outcomes_of(reference)
        is_talk = [each is not None and each.role == PATIENT for each in codebook.find_all(codes)]
        talk = [np.where(is_talk, coded[name], np.nan) for name in PATIENT_SIGNALS]
        answer_lengths = of_answers(np.log1p(text.lengths).tolist(), roles)
        targets = np.column_stack([*talk, outcomes, answer_lengths, coded["open_question"]])
        return cls(group, roles, text, outcomes, targets, signals)


def fit_signals(conversations: Sequence[Coded]) -> LinearModel:
    """The model behind `TextInputs.signals`. Each role's turns teach their own signals."""
    ngrams = KeyRows.stack([each.text.ngrams for each in conversations])
    dense = np.vstack([each.text.dense for each in conversations])
    targets = np.vstack([each.targets for each in conversations])
    # A few very long conversations would otherwise be most of the data.
    shares = np.concatenate([np.full(len(c.roles), len(c.roles) ** -0.5) for c in conversations])
    models = []
    for part in np.hsplit(targets, [len(PATIENT_SIGNALS)]):
        known = ~np.isnan(part[:, 0])
        weights = known * shares / shares[known].mean()
        ridge = Ridge(RIDGE_PENALTY, solver="sparse_cg", tol=1e-3)
        model = LinearModel.fit(ridge, ngrams, dense, np.nan_to_num(part), sample_weight=weights)
        # Centred, so that a history with no turns in it reads as an average one.
        means = model.scores(ngrams, dense)[known].mean(axis=0)
        models.append(replace(model, bias=(model.bias - means).astype(np.float32)))
    return LinearModel(
        models[0].tfidf,
        np.hstack([model.ngram_weights for model in models]),
        np.hstack([model.dense_weights for model in models]),
        np.hstack([model.bias for model in models]),
    )


def fit_logistic(inputs: list[np.ndarray], outcomes: list[np.ndarray], *, c: float) -> Logistic:
    targets = np.concatenate(outcomes)
    rows, targets = np.vstack(inputs)[~np.isnan(targets)], targets[~np.isnan(targets)]
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.01)
    fitted = LogisticRegression(C=c, max_iter=1000).fit((rows - mean) / spread, targets)
    weights = fitted.coef_[0] / spread
    return Logistic(weights, float(fitted.intercept_[0] - mean @ weights))


def fit_forecast(
    conversations: Sequence[Coded], extra: Sequence[Coded] = ()
) -> tuple[LinearModel, Logistic, Logistic]:
    """The signal model, and the forecasts from text and from codes.

    `extra` teaches the signals only, so its share of change talk does not bend the calibration.
    """
    groups = [conversation.group for conversation in conversations]
    outcomes = [conversation.outcomes for conversation in conversations]
    if len(set(groups)) < 2 or not {0, 1} <= set(np.concatenate(outcomes).tolist()):
        raise TalkturnError(
            "The forecast learns from two coded conversations or more, in which the patient "
            "answers the clinician with change talk and also without."
        )
    # The forecast has to learn how far the signals can be trusted on conversations not seen.
    unseen = {}
    folds = assign_folds(groups, [len(each.roles) for each in conversations], FOLDS)
    for fold in np.unique(folds):
        model = fit_signals([*compress(conversations, folds != fold), *extra])
        for index, each in compress(enumerate(conversations), folds == fold):
            unseen[index] = text_history(each.text.signals(model), each.roles, History())
    coded = [code_history(s, each.roles, History()) for each in conversations for s in each.signals]
    return (
        fit_signals([*conversations, *extra]),
        fit_logistic([unseen[index] for index in sorted(unseen)], outcomes, c=TEXT_C),
        fit_logistic(coded, [c.outcomes for c in conversations for _ in c.signals], c=CODE_C),
    )
