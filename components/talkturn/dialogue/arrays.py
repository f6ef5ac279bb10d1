"""Neighbours in arrays. On short texts, `np.roll` and `np.diff` cost more than the work."""

import numpy as np


def previous(values: np.ndarray) -> np.ndarray:
    """The value before each, and 0 for the first."""
    shifted = np.zeros(len(values), values.dtype)
    shifted[1:] = values[:-1]
    return shifted


def following(values: np.ndarray, last: int = 0) -> np.ndarray:
    shifted = np.empty(len(values), values.dtype)
    shifted[:-1], shifted[-1:] = values[1:], last
    return shifted


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before it. The first does."""
    differs = np.empty(len(values), dtype=bool)
    differs[:1], differs[1:] = True, values[1:] != values[:-1]
    return differs


def owners(firsts: np.ndarray, size: int) -> np.ndarray:
    """The segment of each of `size` places."""
    return np.arange(len(firsts)).repeat(following(firsts, size) - firsts)
