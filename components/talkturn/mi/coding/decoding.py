"""Choosing the labels of turns and of their utterances together, so that they agree."""

from collections.abc import Sequence

import numpy as np

from talkturn.learning.inputs import Batch
from talkturn.mi.coding.behaviours import TURN_CODES

# The say that the scores learned from codes of whole turns have, beside those of the utterances.
TURN_SHARE = 0.5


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
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each turn's probabilities, each utterance's behaviour, and each turn's main utterance.

    A turn takes its likeliest code. If none of its utterances has that code, the one that comes
    nearest is given it.
    """
    by_code = np.array([probs[:, column].sum(axis=1) for column in table.T]).T
    code_probs = np.add.reduceat(shares[:, None] * by_code, batch.turn_starts)
    if turn_probs is not None:
        code_probs += TURN_SHARE * turn_probs * (code_probs > 0) / (1 - TURN_SHARE)
    code_probs /= code_probs.sum(axis=1, keepdims=True).clip(min=1e-30)
    fits = table.T[code_probs.argmax(axis=1)[batch.turn_numbers]]
    choices, fitting = probs.argmax(axis=1), probs * fits
    agrees = fitting.argmax(axis=1) == choices
    nearness = fitting.sum(axis=1)
    mains = first_maxima(np.where(agrees, 1 + shares * nearness, nearness), batch)
    choices[mains] = fitting[mains].argmax(axis=1)
    return code_probs, choices, mains


def subcode_table(behaviours: Sequence[str], subcodes: Sequence[str]) -> np.ndarray:
    """Behaviours by subcodes: whether the main utterance's allows the turn's."""
    allowed = [TURN_CODES[name][1] if name in TURN_CODES else subcodes for name in behaviours]
    return np.array([[subcode in each for subcode in subcodes] for each in allowed])
