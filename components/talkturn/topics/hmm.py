"""The speaker-specific hidden Markov model of Park et al. 2019, over a classifier's output."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from talkturn.learning.label_set import UNLABELLED

SMALLEST_PROBABILITY = 1e-30
# A label's counts are topped up with this many moves like everybody's, which rare labels need.
SHARED_MOVES = 20


def viterbi(
    first: np.ndarray, transitions: np.ndarray, kinds: np.ndarray, emissions: np.ndarray
) -> np.ndarray:
    """The path with the highest sum of log scores. Step t moves by `transitions[kinds[t]]`."""
    if not len(emissions):
        return np.zeros(0, dtype=int)
    best = np.empty_like(emissions)
    best[0] = first + emissions[0]
    moves = [transitions[kind] for kind in kinds.tolist()]
    for step in range(1, len(emissions)):
        best[step] = (best[step - 1, :, None] + moves[step]).max(axis=0) + emissions[step]
    path = [best[-1].argmax()]
    for step in range(len(emissions) - 1, 0, -1):
        path.append((best[step - 1] + moves[step][:, path[-1]]).argmax())
    return np.array(path[::-1])


@dataclass(frozen=True)
class Hmm:
    """Log-probabilities. `transitions[1]` leads into a clinician's turn, `[0]` into any other."""

    first: np.ndarray
    transitions: np.ndarray
    priors: np.ndarray

    @classmethod
    def fit(cls, visits: Iterable[tuple[np.ndarray, np.ndarray]], label_count: int) -> Self:
        """Each visit is its label indexes, and whether a clinician speaks each turn."""
        first, totals = np.ones(label_count), np.ones(label_count)
        moves = np.zeros((2, label_count, label_count))
        for labels, is_clinician in visits:
            known = labels != UNLABELLED
            np.add.at(first, labels[:1][known[:1]], 1)
            np.add.at(totals, labels[known], 1)
            pairs = known[:-1] & known[1:]
            steps = (is_clinician[1:][pairs].astype(int), labels[:-1][pairs], labels[1:][pairs])
            np.add.at(moves, steps, 1)
        for counts in moves:
            stay = (counts.trace() + 1) / (counts.sum() + 2)
            arrivals = counts.sum(axis=0) - counts.diagonal() + 1
            usual = stay * np.eye(label_count) + (1 - stay) * arrivals / arrivals.sum()
            counts += SHARED_MOVES * usual
        return cls(*(np.log(c / c.sum(axis=-1, keepdims=True)) for c in (first, moves, totals)))

    def decode(
        self, probs: np.ndarray, is_clinician: np.ndarray, *, weight: float, prior_power: float
    ) -> np.ndarray:
        """`weight` scales the transitions; 0 keeps each turn's own best label.

        Posteriors are divided by the priors to `prior_power`. The paper has both settings at 1.
        """
        emissions = np.log(probs.clip(min=SMALLEST_PROBABILITY)) - prior_power * self.priors
        kinds = is_clinician.astype(int)
        return viterbi(weight * self.first, weight * self.transitions, kinds, emissions)
