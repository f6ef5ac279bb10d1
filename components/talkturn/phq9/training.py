"""Fitting the detector to labelled turns."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.language import Language

from talkturn.dialogue import NOTHING, read
from talkturn.errors import TalkturnError
from talkturn.features import find_featurizer
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel
from talkturn.phq9.cases import Case
from talkturn.phq9.detector import (
    WORTH_READING,
    Classifier,
    Detector,
    Setting,
    calibration_features,
    featurize_replies,
)
from talkturn.phq9.items import FRAMES, ITEM_NAMES, OTHER, PRESENT, REPLY_FRAMES, SUICIDE, UNCLEAR
from talkturn.phq9.lexicon import SYMPTOM, Lexicon
from talkturn.phq9.mentions import FLAG, Mention, featurize_mentions
from talkturn.phq9.network import fit_network
from talkturn.phq9.passages import Passages, passage_ngrams
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, Turn, make_doc

CASES_IN_A_DOC = 500
# One group of cases in this many is held out to calibrate, before the last fit takes them all.
HELD_OUT = 3
# A passage that scores below this by its words, for every item, is an easy negative.
EASY_SCORE = -4
# A reply's polarity is read after one of these.
QUESTIONS = dict(zip(REPLY_FRAMES, ("Do you have that?", "Is it okay?", "How is it?"), strict=True))


@dataclass
class Batch:
    """`labels` by row and item: none if the row is not about the item, and None if unknown."""

    passages: Passages
    labels: dict[tuple[int, int], str | None]
    roles: list[str]
    held_out: np.ndarray
    in_reply: list[bool]

    @property
    def targets(self) -> np.ndarray:
        targets = np.zeros((len(self.passages), len(ITEM_NAMES)), dtype=int)
        for place, label in self.labels.items():
            targets[place] = 1 if label else -1
        return targets


class EachItem:
    """A logistic regression for each column of the targets, which skips those below zero."""

    def fit(self, inputs: Any, targets: np.ndarray, sample_weight: None = None) -> None:
        settings = {"C": 20, "solver": "liblinear", "dual": True, "tol": 0.1, "random_state": 0}
        models = [
            LogisticRegression(**settings).fit(inputs[column >= 0], column[column >= 0])
            for column in targets.T
        ]
        self.coef_ = np.vstack([model.coef_ for model in models])
        self.intercept_ = np.hstack([model.intercept_ for model in models])


def _passages(nlp: Language, lexicon: Lexicon, turns: list[Turn]) -> Passages:
    doc = make_doc(nlp, Conversation("cases", turns))
    return Passages(read(doc), find_featurizer(nlp).featurize(doc), lexicon)


def _labels(passages: Passages, turn: int, case: Case) -> Iterator[tuple[tuple[int, int], Any]]:
    """A mark that spans passages goes to those with the item's phrases. The rest are unknown."""
    for start, end, name, label in sorted(case.all_marks, key=lambda mark: mark[0] - mark[1]):
        item, words = ITEM_NAMES.index(name), passages.words.between(turn, start, end)
        rows = range(passages.of_word(words[0]), passages.of_word(words[-1]) + 1) if words else []
        likely = [row for row in rows if passages.asks(row) == (label in FRAMES)] or list(rows)
        if len(likely) > 1:
            likely = [row for row in likely if (row, item) in passages.matches]
        yield from (((row, item), label if row in likely else None) for row in rows)


def make_batches(nlp: Language, lexicon: Lexicon, cases: Sequence[Case]) -> Iterator[Batch]:
    for start in range(0, len(cases), CASES_IN_A_DOC):
        part = cases[start : start + CASES_IN_A_DOC]
        passages = _passages(nlp, lexicon, [Turn(None, case.text) for case in part])
        labels = dict(pair for at, case in enumerate(part) for pair in _labels(passages, at, case))
        groups = np.array([zlib.crc32((case.group or case.text).encode()) for case in part])
        roles = [part[turn].role for turn in passages.turns]
        in_reply = [part[turn].in_reply for turn in passages.turns]
        yield Batch(passages, labels, roles, groups[passages.turns] % HELD_OUT == 0, in_reply)


def _fit_relevance(batches: Sequence[Batch], used: np.ndarray) -> Detector:
    targets = np.vstack([batch.targets for batch in batches])
    if not ((targets[used] == 1).any(axis=0) & (targets[used] == 0).any(axis=0)).all():
        raise TalkturnError("The PHQ-9 cases need several passages for each of the nine items.")
    ngrams = passage_ngrams([batch.passages for batch in batches]).take(used)
    flags = np.vstack([batch.passages.flags for batch in batches])[used]
    vectors = np.vstack([batch.passages.vectors for batch in batches])[used]
    dense, targets = np.vstack([batch.passages.dense for batch in batches])[used], targets[used]
    by_words = LinearModel.fit(EachItem(), ngrams, flags * FLAG, targets, max_keys=50_000)
    seems_relevant = by_words.scores(ngrams, flags * FLAG).max(axis=1) > EASY_SCORE
    return Detector(
        by_words,
        fit_network(dense, targets, ~(seems_relevant | flags.any(axis=1) | (targets == 1).any(1))),
        np.array([vectors[column == 1].mean(axis=0) for column in targets.T])
        - vectors.mean(axis=0),
    )


def _fit_classifier(
    features: Sequence[tuple[KeyRows, np.ndarray]], labels: Sequence[str], what: str, c: float = 12
) -> Classifier:
    if len(set(labels)) < 2:
        raise TalkturnError(f"The PHQ-9 cases need two labels or more among {what}.")
    ngrams, dense = zip(*features, strict=True)
    estimator = LogisticRegression(C=c, max_iter=300, tol=3e-4)
    inputs = KeyRows.stack(ngrams), np.vstack(dense, dtype=np.float32), np.array(labels)
    model = LinearModel.fit(estimator, *inputs, max_keys=20_000)
    return Classifier(estimator.classes_.tolist(), model)


def _labelled_mentions(
    detector: Detector, batch: Batch, rows: np.ndarray, *, all_labelled: bool
) -> list[tuple[Mention, str, float]]:
    """With their labels and relevance. Those that only seem relevant teach what does not count."""
    passages, targets, assertions = (
        batch.passages,
        batch.targets,
        batch.passages.dialogue.assertions,
    )
    [relevance] = detector.relevance([passages])
    wanted = (relevance >= WORTH_READING) & (targets >= 0)
    wanted |= all_labelled & (targets == 1)
    found = []
    for mention in detector.mentions(passages, wanted & rows[:, None]):
        label = batch.labels.get(mention[:2]) or OTHER
        # In "I won't kill myself, I just want to die", only the second is what the label means.
        has_several = mention.kind == SYMPTOM and len(passages.matches[mention[:2]]) > 1
        if label == PRESENT and has_several and assertions.of(mention.words).negated:
            continue
        found.append((mention, label, float(relevance[mention[:2]])))
    return found


def fit_statements(batches: Sequence[Batch], *, hold_out: bool) -> Detector:
    used = [~(batch.held_out & hold_out) for batch in batches]
    detector = _fit_relevance(batches, np.concatenate(used))
    found = [
        _labelled_mentions(detector, batch, rows, all_labelled=True)
        for batch, rows in zip(batches, used, strict=True)
    ]
    for role in (PATIENT, CLINICIAN):
        features, labels = [], []
        for batch, labelled in zip(batches, found, strict=True):
            if own := [each for each in labelled if batch.roles[each[0].row] == role]:
                features.append(featurize_mentions(batch.passages, [each[0] for each in own]))
                labels += [label for _, label, _ in own]
        # Patients' wording varies most, and its labels are the noisiest.
        c = 4 if role == PATIENT else 12
        detector.classifiers[role] = _fit_classifier(features, labels, f"the {role}'s passages", c)
    return detector


def _fit_scaling(detector: Detector, batches: Sequence[Batch]) -> list[list[float]]:
    """Platt scaling of the probability of `present`, on cases that `detector` has not seen."""
    seen: list[list[tuple[list[float], bool]]] = [[], []]
    for batch in batches:
        rows = batch.held_out & (np.array(batch.roles) == PATIENT)
        labelled = _labelled_mentions(detector, batch, rows, all_labelled=False)
        probs = detector.read(PATIENT, batch.passages, [each[0] for each in labelled])
        for (mention, label, relevance), each in zip(labelled, probs, strict=True):
            if label != UNCLEAR:
                row, prob = mention.row, relevance * each.get(PRESENT, 0)
                setting = Setting(batch.in_reply[row], batch.passages.is_whole_turn(row))
                features = calibration_features(mention, prob, setting)
                seen[mention.item != SUICIDE].append((features, label == PRESENT))
    scaling = []
    for pairs in seen:
        if len({is_present for _, is_present in pairs}) < 2:
            scaling.append([1.0, *[0.0] * 6])
        else:
            model = LogisticRegression(fit_intercept=False).fit(*zip(*pairs, strict=True))
            scaling.append(model.coef_[0].tolist())
    return scaling


def fit_replies(nlp: Language, lexicon: Lexicon, cases: Sequence[Case]) -> dict[str, Classifier]:
    classifiers = {}
    for frame, question in QUESTIONS.items():
        own = [case for case in cases if frame in case.replies]
        turns = [turn for case in own for turn in (Turn("A", question), Turn("B", case.text))]
        passages = _passages(nlp, lexicon, turns)
        rows, polarities = [], []
        for turn in range(0, len(turns), 2):
            answer = passages.dialogue.answer(turn, 0, len(question))
            rows.append(
                passages.of_place(answer.place) if answer else passages.of_turn(turn + 1)[0]
            )
            polarities.append(answer.exchange.polarity if answer else NOTHING)
        features = [featurize_replies(passages, rows, polarities)] if rows else []
        labels = [case.replies[frame] for case in own]
        classifiers[frame] = _fit_classifier(features, labels, f"replies to '{frame}'")
    return classifiers


def fit_detector(nlp: Language, lexicon: Lexicon, cases: Sequence[Case]) -> Detector:
    batches = list(make_batches(nlp, lexicon, [case for case in cases if not case.replies]))
    if not batches:
        raise TalkturnError("The PHQ-9 cases need several passages for each of the nine items.")
    scaling = _fit_scaling(fit_statements(batches, hold_out=True), batches)
    detector = fit_statements(batches, hold_out=False)
    detector.classifiers.update(fit_replies(nlp, lexicon, cases))
    return replace(detector, scaling=scaling)
