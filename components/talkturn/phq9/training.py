"""Fitting the detector to labelled passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from sklearn.linear_model import LogisticRegression
from spacy.language import Language

from talkturn.errors import InputError, TalkturnError
from talkturn.features import find_featurizer
from talkturn.features.ngrams import Bags
from talkturn.learning.linear import LinearModel
from talkturn.phq9 import detector
from talkturn.phq9.detector import Classifier, Detector
from talkturn.phq9.items import FRAMES, ITEM_NAMES, OTHER, STATUSES, THEY_HAVE, THEY_LACK
from talkturn.phq9.lexicon import PhraseLexicon
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, Turn, make_doc
from talkturn.transcript.exchanges import sentences

LABELS = {*STATUSES, *FRAMES, OTHER, THEY_HAVE, THEY_LACK}
# Unlabelled passages that look this relevant teach the second step what does not count.
NEAR_MISS = 0.1
# The encoder reads the passages that pass the gate, and one in this many of the others.
SAMPLED = 12
P = dict(cw=10, ce=10, cm=10, cr=10, dm=1, de=1, dr=1, dw=1)


@dataclass(frozen=True)
class Case:
    """A passage with a label for each item that it is about; None where that is not known.

    A reply has instead the status that it gives after each frame of question.
    """

    text: str
    role: str = PATIENT
    items: dict[str, str | None] = field(default_factory=dict)
    replies: dict[str, str] = field(default_factory=dict)


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            case = Case(**srsly.json_loads(line.decode("utf-8-sig")))
            is_valid = (
                case.text.strip()
                and case.role in (PATIENT, CLINICIAN)
                and set(case.items) <= set(ITEM_NAMES)
                and set(case.replies) <= set(FRAMES)
                and {*case.items.values(), *case.replies.values()} <= {*LABELS, None}
            )
        except (ValueError, TypeError, AttributeError):
            is_valid = False
        if not is_valid:
            cause = "a case is a JSON object with text, a role, and known items and labels"
            raise InputError(path, cause, number)
        cases.append(case)
    return cases


class EachItem:
    """A logistic regression for each column of the targets, which skips those below zero."""

    def __init__(self, strength: float) -> None:
        self.strength = strength

    def fit(self, inputs: Any, targets: np.ndarray, sample_weight: None = None) -> None:
        fitted = [
            LogisticRegression(
                C=self.strength, solver="liblinear", dual=True, tol=0.1, random_state=0
            ).fit(inputs[column >= 0], column[column >= 0])
            for column in targets.T
        ]
        self.coef_ = np.vstack([model.coef_ for model in fitted])
        self.intercept_ = np.hstack([model.intercept_ for model in fitted])


def _fit_classifier(
    features: tuple[Bags, np.ndarray], labels: list[Any], *, strength: float, max_keys: int, d=1
) -> Classifier:
    estimator = LogisticRegression(C=strength, max_iter=300, tol=3e-4)
    model = LinearModel.fit(
        estimator, features[0], features[1] * d, np.array(labels), max_keys=max_keys
    )
    model.dense_weights[:] *= d
    return Classifier(estimator.classes_.tolist(), model)


def _passages(nlp: Language, lexicon: PhraseLexicon, cases: Sequence[Case]) -> Passages:
    doc = make_doc(nlp, Conversation("cases", [Turn(None, case.text) for case in cases]))
    found = sentences(doc)
    ranges = [found.of_turn(turn) for turn in range(len(cases))]
    features = find_featurizer(nlp).featurize(doc)
    return Passages(features, lexicon, found, ranges, turns_are_encoded=False)


def _relevance_targets(cases: Sequence[Case]) -> np.ndarray:
    targets = np.zeros((len(cases), len(ITEM_NAMES)), dtype=int)
    for row, case in enumerate(cases):
        for item, label in case.items.items():
            targets[row, ITEM_NAMES.index(item)] = 1 if label else -1
    return targets


def fit_detector(nlp: Language, lexicon: PhraseLexicon, cases: Sequence[Case]) -> Detector:
    statements = [case for case in cases if not case.replies]
    targets = _relevance_targets(statements)
    if not ((targets == 1).any(axis=0) & (targets == 0).any(axis=0)).all():
        raise TalkturnError("The PHQ-9 cases need passages for each of the nine items.")
    passages = _passages(nlp, lexicon, statements)
    dense = detector.word_features(passages)
    by_words = LinearModel.fit(EachItem(P["cw"]), passages.ngrams, dense, targets, max_keys=8000)
    chances = detector.sigmoid(by_words.scores(passages.ngrams, dense))

    by_encoder = None
    if passages.features.encoder:
        chosen = (chances.max(axis=1) > detector.GATE) | (targets == 1).any(axis=1)
        chosen[::SAMPLED] = True
        rows = np.flatnonzero(chosen).tolist()
        features = detector.encoded_features(passages, rows)
        by_encoder = LinearModel.fit(EachItem(P["ce"]), *features, targets[rows], max_keys=5000)

    classifiers = {}
    mentioned = ((targets == 1) | (targets == 0) & (chances > NEAR_MISS)) & (
        passages.words.lengths[:, None] > 0
    )
    for role in (PATIENT, CLINICIAN):
        mentions = [
            (row, item)
            for row, item in np.argwhere(mentioned).tolist()
            if statements[row].role == role
        ]
        labels = [statements[row].items.get(ITEM_NAMES[item], OTHER) for row, item in mentions]
        _require_two(labels, f"the {role}'s passages")
        features = detector.mention_features(by_words, passages, mentions)
        classifiers[role] = _fit_classifier(
            features, labels, strength=P["cm"], max_keys=8000, d=P["dm"]
        )

    replies = [case for case in cases if case.replies]
    passages = _passages(nlp, lexicon, replies)
    for frame in FRAMES:
        rows = [row for row, case in enumerate(replies) if frame in case.replies]
        labels = [replies[row].replies[frame] for row in rows]
        _require_two(labels, f"replies to '{frame}'")
        features = detector.reply_features(passages, rows)
        classifiers[frame] = _fit_classifier(
            features, labels, strength=P["cr"], max_keys=2500, d=P["dr"]
        )
    return Detector(by_words, by_encoder, classifiers)


def _require_two(labels: Sequence[str | None], what: str) -> None:
    if len(set(labels)) < 2:
        raise TalkturnError(f"The PHQ-9 cases need two labels or more among {what}.")
