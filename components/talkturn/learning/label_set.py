"""One thing to be predicted: its labels, who may take each, and its calibration."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from talkturn.learning.linear import softmax

UNLABELLED = -1
PRIOR_COUNT = 10  # Added to each label's count, so that a label seen once is not pushed hard.
LABEL_SMOOTHING = 0.02
Labels = Sequence[str | None]


@dataclass(frozen=True)
class LabelSet:
    """Rows of one group, such as a role, may take the labels that the group had in training."""

    labels: list[str]
    # For each group: what is added to the scores. It is -inf for labels that the group never had.
    offsets: dict[str, np.ndarray]
    temperature: float = 1.0

    @classmethod
    def count(
        cls, gold: Labels, groups: Sequence[str], *, balance: float, labels: Sequence[str] = ()
    ) -> Self:
        """`balance` favours rare labels: 0 not at all, 1 as if all were equally common."""
        found = cls(list(labels) or sorted({label for label in gold if label is not None}), {})
        targets, names = found.targets(gold), np.array(groups, dtype=str)
        for group in np.unique(names[targets != UNLABELLED]).tolist():
            seen = targets[(names == group) & (targets != UNLABELLED)]
            counts = np.bincount(seen, minlength=len(found.labels))
            found.offsets[group] = np.where(
                counts, -balance * np.log(counts + PRIOR_COUNT), -np.inf
            )
        return found

    def targets(self, gold: Labels) -> np.ndarray:
        index: dict[str | None, int] = {label: number for number, label in enumerate(self.labels)}
        return np.array([index.get(label, UNLABELLED) for label in gold], dtype=int)

    def adjust(self, scores: np.ndarray, groups: Iterable[str | None]) -> np.ndarray:
        """Before calibration. A row of an unknown group has -inf throughout."""
        index: dict[str | None, int] = {group: row for row, group in enumerate(self.offsets)}
        table = np.array([*self.offsets.values(), np.full(len(self.labels), -np.inf)])
        return scores + table[[index.get(group, -1) for group in groups]]

    def probs(self, adjusted: np.ndarray) -> np.ndarray:
        """A row that can have no label has zeros."""
        known = np.isfinite(adjusted).any(axis=1)
        probs = np.zeros(adjusted.shape)
        probs[known] = softmax(adjusted[known] / self.temperature)
        return probs

    def best(self, probs: np.ndarray) -> tuple[list[str | None], list[float | None]]:
        """Each row's likeliest label, and its probability."""
        return self.chosen(probs, probs.argmax(axis=1))

    def chosen(
        self, probs: np.ndarray, choices: np.ndarray
    ) -> tuple[list[str | None], list[float | None]]:
        shares = probs[np.arange(len(probs)), choices]
        pairs = zip(choices.tolist(), shares.tolist(), strict=True)
        labels = [self.labels[index] if share else None for index, share in pairs]
        rounded = zip(labels, shares.round(4).tolist(), strict=True)
        return labels, [None if label is None else share for label, share in rounded]


def cross_entropy(scores: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """The smoothed loss summed over labelled rows, and its gradient. Labels are the last axis."""
    labelled = (targets != UNLABELLED)[:, None]
    truth = (1 - LABEL_SMOOTHING) * (targets[:, None] == np.arange(scores.shape[-1]))
    truth = (truth + LABEL_SMOOTHING / scores.shape[-1]) * labelled
    probs = softmax(scores)
    return -float((truth * np.log(probs + 1e-12)).sum()), probs * labelled - truth
