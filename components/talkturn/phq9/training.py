"""Fitting the detector to labelled passages."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.language import Language

from talkturn.errors import TalkturnError
from talkturn.features import find_featurizer
from talkturn.learning.linear import LinearModel, sigmoid
from talkturn.phq9 import detector
from talkturn.phq9.cases import Case
from talkturn.phq9.classifier import Classifier
from talkturn.phq9.detector import Detector
from talkturn.phq9.items import FRAMES, ITEM_NAMES, OTHER
from talkturn.phq9.lexicon import PhraseLexicon
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, Turn, make_doc
from talkturn.transcript.exchanges import sentences

# The encoder reads the passages that pass the gate, and one in this many of the others.
SAMPLED = 10


class EachItem:
    """A logistic regression for each column of the targets, which skips those below zero."""

    def fit(self, inputs: Any, targets: np.ndarray, sample_weight: None = None) -> None:
        settings = {"C": 10, "solver": "liblinear", "dual": True, "tol": 0.1, "random_state": 0}
        models = [
            LogisticRegression(**settings).fit(inputs[column >= 0], column[column >= 0])
            for column in targets.T
        ]
        self.coef_ = np.vstack([model.coef_ for model in models])
        self.intercept_ = np.hstack([model.intercept_ for model in models])


def _passages(nlp: Language, lexicon: PhraseLexicon, cases: Sequence[Case]) -> Passages:
    doc = make_doc(nlp, Conversation("cases", [Turn(None, case.text) for case in cases]))
    found = sentences(doc)
    ranges = [found.of_turn(turn) for turn in range(len(cases))]
    features = find_featurizer(nlp).featurize(doc)
    return Passages(doc, features, lexicon, found, ranges, turns_are_encoded=False)


def _relevance_targets(cases: Sequence[Case]) -> np.ndarray:
    targets = np.zeros((len(cases), len(ITEM_NAMES)), dtype=int)
    for row, case in enumerate(cases):
        for item, label in case.items.items():
            targets[row, ITEM_NAMES.index(item)] = 1 if label else -1
    return targets


def _fit_relevance(
    passages: Passages, targets: np.ndarray
) -> tuple[LinearModel, LinearModel | None]:
    """The model of words, and that of the encoder if there is one."""
    if not ((targets == 1).any(axis=0) & (targets == 0).any(axis=0)).all():
        raise TalkturnError("The PHQ-9 cases need passages for each of the nine items.")
    dense = detector.word_features(passages)
    by_words = LinearModel.fit(EachItem(), passages.ngrams, dense, targets, max_keys=8000)
    if passages.features.encoder is None:
        return by_words, None
    chances = sigmoid(by_words.scores(passages.ngrams, dense))
    chosen = (chances.max(axis=1) > detector.GATE) | (targets == 1).any(axis=1)
    chosen[::SAMPLED] = True
    rows = np.flatnonzero(chosen).tolist()
    features = detector.encoded_features(passages, rows)
    return by_words, LinearModel.fit(EachItem(), *features, targets[rows], max_keys=5000)


def _fit_claims(
    passages: Passages, cases: Sequence[Case], by_words: LinearModel
) -> Iterator[tuple[str, Classifier]]:
    """A lexicon phrase in a passage that is not about its item teaches what does not count."""
    labels = dict.fromkeys(passages.matches, OTHER)
    for row, case in enumerate(cases):
        for item, label in case.items.items():
            labels.pop((row, ITEM_NAMES.index(item)), None)
            if label and len(passages.word_tokens(row)):
                labels[row, ITEM_NAMES.index(item)] = label
    for role in (PATIENT, CLINICIAN):
        mentions = sorted(place for place in labels if cases[place[0]].role == role)
        said = [labels[place] for place in mentions]
        _require_two(said, f"the {role}'s passages")
        features = detector.mention_features(by_words, passages, mentions)
        yield role, Classifier.fit(*features, said, max_keys=6000)


def _fit_replies(passages: Passages, cases: Sequence[Case]) -> Iterator[tuple[str, Classifier]]:
    for frame in FRAMES:
        rows = [row for row, case in enumerate(cases) if frame in case.replies]
        labels = [cases[row].replies[frame] for row in rows]
        _require_two(labels, f"replies to '{frame}'")
        features = detector.reply_features(passages, rows)
        yield frame, Classifier.fit(*features, labels, max_keys=3000)


def fit_detector(nlp: Language, lexicon: PhraseLexicon, cases: Sequence[Case]) -> Detector:
    statements = [case for case in cases if not case.replies]
    replies = [case for case in cases if case.replies]
    passages = _passages(nlp, lexicon, statements)
    by_words, by_encoder = _fit_relevance(passages, _relevance_targets(statements))
    classifiers = dict(_fit_claims(passages, statements, by_words))
    classifiers.update(_fit_replies(_passages(nlp, lexicon, replies), replies))
    return Detector(by_words, by_encoder, classifiers)


def _require_two(labels: Sequence[str | None], what: str) -> None:
    if len(set(labels)) < 2:
        raise TalkturnError(f"The PHQ-9 cases need two labels or more among {what}.")
