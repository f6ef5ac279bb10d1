"""The component behind the topic tagger and the MI coder: a label for each turn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.features import TurnFeatures, find_featurizer, turn_features
from talkturn.learning.examples import conversation_of, stripped_copy
from talkturn.learning.inputs import UNLABELLED, Sample, TurnClassifier, TurnInputs
from talkturn.learning.label_model import LabelModel, assign_folds
from talkturn.transcript import get_column, make_doc, set_column, set_probs

STRIPPED_WEIGHT = 0.4


@dataclass
class Lesson:
    """A training conversation's gold Doc and inputs, as written and perhaps as recognised."""

    reference: Doc
    versions: list[TurnInputs]
    source: str
    weight: float = 1.0

    def samples(self, column: str, labels: list[str]) -> list[Sample]:
        index = {label: number for number, label in enumerate(labels)}
        gold = get_column(self.reference, column)
        targets = np.array([index.get(label, UNLABELLED) for label in gold])
        weights = (self.weight, self.weight * STRIPPED_WEIGHT)
        pairs = zip(self.versions, weights, strict=False)
        return [Sample(inputs, targets, weight, self.source) for inputs, weight in pairs]


def labels_in(lessons: Iterable[Lesson], column: str) -> list[str]:
    gold = (get_column(lesson.reference, column) for lesson in lessons)
    return sorted({label for labels in gold for label in labels if label is not None})


class TurnLabeller(ConversationPipe):
    """Sets `column`, `column_confidence` and `column_probs`."""

    column: str

    def __init__(self, name: str, *, classifier: TurnClassifier, balance: float) -> None:
        super().__init__(name)
        self.classifier, self.balance = classifier, balance
        self.model: LabelModel | None = None
        # After fitting, and never saved: each gold Doc with its out-of-fold probabilities.
        self.held_out: list[tuple[Doc, np.ndarray]] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.model.labels) if self.model else ()

    def groups(self, roles: list[str | None], texts: list[str]) -> list[str]:
        """Which set of labels each turn may take."""
        return [""] * len(roles)

    def inputs(self, doc: Doc, features: TurnFeatures) -> TurnInputs:
        roles = get_column(doc, "role")
        return TurnInputs(features, roles, np.array(self.groups(roles, features.texts), dtype=str))

    def annotate(self, doc: Doc) -> None:
        if self.model is None:
            raise self.unfitted()
        self.set_annotations(doc, self.model.probs(self.inputs(doc, turn_features(doc))))

    def set_annotations(self, doc: Doc, probs: np.ndarray) -> None:
        assert self.model is not None
        labels, confidences = self.model.best(probs)
        set_probs(doc, self.column, self.model.labels, probs)
        set_column(doc, self.column, labels)
        set_column(doc, f"{self.column}_confidence", confidences)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        folds: int = 3,
        stripped_every: int = 1,
        extra: Any = None,
        extra_weight: float = 1.0,
    ) -> None:
        """Fit on the examples' gold column, and calibrate on `folds` folds of conversations.

        One conversation in `stripped_every` is also learned without capitals or punctuation, as
        speech recognisers write; 0 turns that off. `extra` is a corpus reader whose examples
        train but, being unlike real talk, are never held out to calibrate on.
        """
        if nlp is None:
            raise TalkturnError(f"Fit '{self.name}' through nlp.initialize().")
        lessons = self._lessons(nlp, get_examples(), stripped_every)
        if not lessons:
            raise TalkturnError(f"No training turn has a '{self.column}' for '{self.name}'.")
        extras = self._lessons(nlp, extra(nlp), 0) if extra else []
        self.fit(lessons, [replace(lesson, weight=extra_weight) for lesson in extras], folds)

    def _lessons(
        self, nlp: Language, examples: Iterable[Example], stripped_every: int
    ) -> list[Lesson]:
        featurizer = find_featurizer(nlp)
        lessons: list[Lesson] = []
        for example in examples:
            if any(label is not None for label in get_column(example.reference, self.column)):
                versions = [conversation_of(example.reference)]
                if stripped_every and len(lessons) % stripped_every == 0:
                    versions.append(stripped_copy(versions[0]))
                docs = [make_doc(nlp, version) for version in versions]
                inputs = [self.inputs(doc, featurizer.featurize(doc)) for doc in docs]
                source = example.reference._.source or str(len(lessons))
                lessons.append(Lesson(example.reference, inputs, source))
        return lessons

    def fit(self, lessons: list[Lesson], extras: list[Lesson], folds: int) -> None:
        labels = labels_in([*lessons, *extras], self.column)

        def fit_on(chosen: Iterable[Lesson], *, fold: bool) -> LabelModel:
            used = [s for each in (*chosen, *extras) for s in each.samples(self.column, labels)]
            return LabelModel.fit(self.classifier, used, labels, balance=self.balance, fold=fold)

        self.model, self.held_out = fit_on(lessons, fold=False), []
        groups = [lesson.source for lesson in lessons]
        if min(folds, len(set(groups))) < 2:
            return
        written = [lesson.samples(self.column, labels)[0] for lesson in lessons]
        fold_of = assign_folds(groups, [(s.targets != UNLABELLED).sum() for s in written], folds)
        models = {f: fit_on(compress(lessons, fold_of != f), fold=True) for f in set(fold_of)}
        scores = [models[f].scores(s.inputs) for f, s in zip(fold_of, written, strict=True)]
        targets = np.concatenate([sample.targets for sample in written])
        self.model = self.model.calibrated(np.vstack(scores), targets)
        for lesson, rows in zip(lessons, scores, strict=True):
            self.held_out.append((lesson.reference, self.model.to_probs(rows)))

    def get_state(self) -> dict[str, Any]:
        return {"model": self.model.get_state()} if self.model else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self.model = LabelModel.from_state(self.classifier, state["model"])
