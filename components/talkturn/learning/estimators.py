"""Turn classifiers that are fitted at once and have no gradients, such as the papers' models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Protocol, Self

import numpy as np
from spacy.tokens import Doc

from talkturn.learning.calibration import assign_folds, fit_temperature
from talkturn.learning.gold import GoldRows
from talkturn.learning.inputs import Rows
from talkturn.learning.label_set import UNLABELLED, LabelSet

IMPOSSIBLE = -30.0  # The log-probability of a label that a model has never seen.


@dataclass
class Sample:
    """A conversation to learn from. `targets` are label indexes, or UNLABELLED."""

    inputs: Rows
    targets: np.ndarray
    source: str = ""  # Shared by the copies of one conversation.


class TurnClassifier(Protocol):
    """The `classifier` setting of the topic tagger and the MI coder."""

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        """A fitted copy."""

    def log_probs(self, inputs: Rows) -> np.ndarray:
        """Turns by labels. A row may be off by a constant."""

    def get_state(self) -> Any:
        """Plain values and NumPy arrays."""

    def with_state(self, state: Any) -> Self:
        """A fitted copy."""


@dataclass(frozen=True)
class FittedClassifier:
    classifier: TurnClassifier
    label_set: LabelSet

    @classmethod
    def fit(
        cls,
        classifier: TurnClassifier,
        samples: Sequence[Sample],
        labels: list[str],
        balance: float,
    ) -> Self:
        gold = [[*labels, None][target] for sample in samples for target in sample.targets]
        groups = [group for sample in samples for group in sample.inputs.groups]
        label_set = LabelSet.count(gold, groups, balance=balance, labels=labels)
        return cls(classifier.fit(samples, len(labels)), label_set)

    def scores(self, inputs: Rows) -> np.ndarray:
        """Before calibration."""
        offsets = self.label_set.adjust(np.zeros((len(inputs), 1)), inputs.groups.tolist())
        return (
            offsets + self.classifier.log_probs(inputs) if np.isfinite(offsets).any() else offsets
        )

    def probs(self, inputs: Rows) -> np.ndarray:
        return self.label_set.probs(self.scores(inputs))

    def calibrated(
        self, samples: Sequence[Sample], folds: int, balance: float
    ) -> tuple[Self, list[np.ndarray]]:
        """Also gives each sample's probabilities, from a model that its fold did not train."""
        sizes = [(sample.targets != UNLABELLED).sum() for sample in samples]
        fold_of = assign_folds([sample.source for sample in samples], sizes, folds)
        if len(set(fold_of)) < 2:
            return self, []
        labels = self.label_set.labels
        models = {
            fold: self.fit(
                self.classifier, list(compress(samples, fold_of != fold)), labels, balance
            )
            for fold in set(fold_of)
        }
        scores = [models[fold].scores(s.inputs) for fold, s in zip(fold_of, samples, strict=True)]
        targets = np.concatenate([sample.targets for sample in samples])
        label_set = replace(self.label_set, temperature=fit_temperature(np.vstack(scores), targets))
        return replace(self, label_set=label_set), list(map(label_set.probs, scores))

    def get_state(self) -> dict[str, Any]:
        return {**vars(self.label_set), "classifier": self.classifier.get_state()}

    @classmethod
    def from_state(cls, classifier: TurnClassifier, state: dict[str, Any]) -> Self:
        label_set = LabelSet(state["labels"], state["offsets"], state["temperature"])
        return cls(classifier.with_state(state["classifier"]), label_set)


def make_sample(gold: GoldRows, name: str, label_set: LabelSet) -> Sample:
    labels, groups = gold.sets[name]
    return Sample(
        replace(gold.rows, groups=np.array(groups)), label_set.targets(labels), gold.source
    )


def fit_classifiers(
    classifiers: Mapping[str, TurnClassifier],
    golds: Sequence[GoldRows],
    label_sets: Mapping[str, LabelSet],
    folds: int,
    balance: float,
) -> tuple[dict[str, FittedClassifier], list[tuple[Doc, np.ndarray]]]:
    """A classifier for each label set. The first is calibrated, and gives each gold Doc's
    out-of-fold probabilities.
    """
    fitted: dict[str, FittedClassifier] = {}
    held_out: list[np.ndarray] = []
    for name in filter(label_sets.__contains__, classifiers):
        samples = [make_sample(gold, name, label_sets[name]) for gold in golds]
        model = FittedClassifier.fit(classifiers[name], samples, label_sets[name].labels, balance)
        if not fitted and folds > 1:
            model, held_out = model.calibrated(samples, folds, balance)
        fitted[name] = model
    return fitted, list(zip((gold.reference for gold in golds), held_out, strict=False))
