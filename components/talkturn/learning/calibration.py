"""Folds of conversations, and the temperature that held-out predictions call for."""

from collections.abc import Sequence

import numpy as np

from talkturn.learning.linear import softmax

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
    """The temperature under which the best label's probability best predicts that it is right.

    Rows with no target, or with no possible label, are left out.
    """
    usable = (targets >= 0) & np.isfinite(scores).any(axis=1)
    if not usable.any():
        return 1.0
    scores, right = scores[usable], scores[usable].argmax(axis=1) == targets[usable]

    def brier(temperature: float) -> float:
        return float(((softmax(scores / temperature).max(axis=1) - right) ** 2).mean())

    return float(min(TEMPERATURES, key=brier))
