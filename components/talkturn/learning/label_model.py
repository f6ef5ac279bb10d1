"""A classifier with its labels, the labels that each group may take, and its calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from talkturn.learning.inputs import UNLABELLED, Sample, TurnClassifier, TurnInputs
from talkturn.learning.linear import softmax

PRIOR_TURNS = 10  # Added to each label's count, so that a label seen once is not pushed hard.
TEMPERATURES = np.geomspace(0.3, 5, 57)


def assign_folds(groups: Sequence[str], sizes: Sequence[int], folds: int) -> np.ndarray:
    """A fold for each conversation. A group stays together, and folds are of like size."""
    totals: dict[str, int] = {}
    for group, size in zip(groups, sizes, strict=True):
        totals[group] = totals.get(group, 0) + size
    loads, fold_of = np.zeros(folds), {}
    for group in sorted(totals, key=lambda name: -totals[name]):
        fold_of[group] = int(loads.argmin())
        loads[fold_of[group]] += totals[group]
    return np.array([fold_of[group] for group in groups])


def fit_temperature(scores: np.ndarray, targets: np.ndarray) -> float:
    """The temperature under which the best label's probability best predicts that it is right."""
    right = scores.argmax(axis=1) == targets

    def brier(temperature: float) -> float:
        return float(((softmax(scores / temperature).max(axis=1) - right) ** 2).mean())

    return float(min(TEMPERATURES, key=brier))


@dataclass(frozen=True)
class LabelModel:
    classifier: TurnClassifier
    labels: list[str]
    # For each group: what is added to the scores. It is -inf for labels that the group never had.
    offsets: dict[str, np.ndarray]
    temperature: float = 1.0

    @classmethod
    def fit(
        cls,
        classifier: TurnClassifier,
        samples: Sequence[Sample],
        labels: list[str],
        *,
        balance: float,
        fold: bool = False,
    ) -> Self:
        """`balance` favours rare labels: 0 not at all, 1 as if all were equally common."""
        targets = np.concatenate([sample.targets for sample in samples])
        groups = np.concatenate([sample.inputs.groups for sample in samples])
        offsets = {}
        for group in np.unique(groups[targets != UNLABELLED]).tolist():
            seen = targets[(groups == group) & (targets != UNLABELLED)]
            counts = np.bincount(seen, minlength=len(labels))
            offsets[group] = np.where(counts, -balance * np.log(counts + PRIOR_TURNS), -np.inf)
        return cls(classifier.fit(samples, len(labels), fold=fold), labels, offsets)

    def scores(self, inputs: TurnInputs) -> np.ndarray:
        """Before calibration. A turn of an unknown group has -inf throughout."""
        offsets = np.full((len(inputs), len(self.labels)), -np.inf)
        for group, offset in self.offsets.items():
            offsets[inputs.groups == group] = offset
        if not np.isfinite(offsets).any():
            return offsets
        return offsets + self.classifier.log_probs(inputs)

    def to_probs(self, scores: np.ndarray) -> np.ndarray:
        known = np.isfinite(scores).any(axis=1)
        probs = np.zeros(scores.shape)
        probs[known] = softmax(scores[known] / self.temperature)
        return probs

    def probs(self, inputs: TurnInputs) -> np.ndarray:
        """Turns by labels. A turn that can have no label has zeros."""
        return self.to_probs(self.scores(inputs))

    def calibrated(self, held_out_scores: np.ndarray, targets: np.ndarray) -> Self:
        usable = (targets != UNLABELLED) & np.isfinite(held_out_scores).any(axis=1)
        if not usable.any():
            return self
        return replace(self, temperature=fit_temperature(held_out_scores[usable], targets[usable]))

    def best(self, probs: np.ndarray) -> tuple[list[str | None], list[float | None]]:
        """Each turn's likeliest label, and its probability."""
        confidences = probs.max(axis=1).round(4).tolist()
        pairs = zip(probs.argmax(axis=1).tolist(), confidences, strict=True)
        labels = [self.labels[index] if confidence else None for index, confidence in pairs]
        return labels, [confidence or None for confidence in confidences]

    def get_state(self) -> dict[str, Any]:
        return {**vars(self), "classifier": self.classifier.get_state()}

    @classmethod
    def from_state(cls, classifier: TurnClassifier, state: dict[str, Any]) -> Self:
        return cls(**{**state, "classifier": classifier.with_state(state["classifier"])})
