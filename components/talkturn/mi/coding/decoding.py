"""Choosing the labels of turns and of their utterances together, so that they agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from talkturn.learning.inputs import Batch
from talkturn.mi.coding.behaviours import TURN_CODES

# An utterance may take a behaviour with this share of its likeliest one's probability.
CLOSE = 0.5


class Choices(NamedTuple):
    code_probs: np.ndarray
    codes: np.ndarray
    behaviours: np.ndarray
    mains: np.ndarray  # Each turn's main utterance.


def code_table(behaviours: Sequence[str], codes: Sequence[str]) -> np.ndarray:
    """Behaviours by codes: whether the one gives its turn the other."""
    names = [
        TURN_CODES[name][0] if name in TURN_CODES and name not in codes else name
        for name in behaviours
    ]
    return np.equal.outer(np.array(names, dtype=object), np.array(codes, dtype=object))


def first_maxima(values: np.ndarray, batch: Batch) -> np.ndarray:
    """For each turn, its row with the highest value."""
    return np.lexsort((-values, batch.turn_numbers))[batch.turn_starts]


def agree(
    batch: Batch,
    probs: np.ndarray,
    shares: np.ndarray,
    table: np.ndarray,
    turn_probs: np.ndarray | None,
) -> Choices:
    """A turn takes the likeliest code that one of its utterances has, or comes close to having.

    `turn_probs`, learned from codes of whole turns, have as much say as the utterances. AnnoMI has
    no code for affirming or confronting, so they must not overrule a clear behaviour.
    """
    by_code = np.array([probs[:, column].sum(axis=1) for column in table.T]).T
    code_probs = np.add.reduceat(shares[:, None] * by_code, batch.turn_starts)
    if turn_probs is not None:
        code_probs += turn_probs * (code_probs > 0)
    code_probs /= code_probs.sum(axis=1, keepdims=True).clip(min=1e-30)
    is_close = probs >= CLOSE * probs.max(axis=1, keepdims=True)
    possible = np.logical_or.reduceat(is_close, batch.turn_starts) @ table
    codes = (code_probs * possible).argmax(axis=1)
    choices, fitting = probs.argmax(axis=1), probs * is_close * table.T[codes[batch.turn_numbers]]
    agrees, nearness = fitting.argmax(axis=1) == choices, fitting.sum(axis=1)
    mains = first_maxima(np.where(agrees & (nearness > 0), 1 + shares * nearness, nearness), batch)
    changed = mains[nearness[mains] > 0]
    choices[changed] = fitting[changed].argmax(axis=1)
    return Choices(code_probs, codes, choices, mains)


def subcode_table(behaviours: Sequence[str], subcodes: Sequence[str]) -> np.ndarray:
    """Behaviours by subcodes: whether the main utterance's allows the turn's."""
    allowed = [TURN_CODES[name][1] if name in TURN_CODES else subcodes for name in behaviours]
    return np.array([[subcode in each for subcode in subcodes] for each in allowed])
