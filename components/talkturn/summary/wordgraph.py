"""Slices, word graphs and TextRank informativeness (Gaur et al. 2021, equation 3)."""

import numpy as np

from talkturn.features.ngrams import KeyRows

SLICE_PAIRS = 7
DAMPING = 0.78
# What is left of the starting values after this many rounds is under 1%.
ROUNDS = 20


def slice_numbers(count: int, *, size: int = SLICE_PAIRS) -> np.ndarray:
    """The slice of each of `count` pairs, as even as can be: 20 gives 7, 7 and 6."""
    slices = -(-count // size)
    return np.arange(count) * slices // max(count, 1)


def textrank(sources: np.ndarray, targets: np.ndarray, count: int) -> np.ndarray:
    """The importance of each of `count` vertices. An edge that is given twice counts twice."""
    shares = DAMPING / np.bincount(sources, minlength=count)[sources]
    scores: np.ndarray = np.ones(count)
    for _ in range(ROUNDS):
        scores = 1 - DAMPING + np.bincount(targets, scores[sources] * shares, minlength=count)
    return scores


def importance(types: KeyRows, slices: np.ndarray) -> np.ndarray:
    """The TextRank of each word in the graph of its slice.

    `types` numbers the distinct words of each row, and `slices` each row's slice. A slice's
    graph has a vertex for each distinct word, and an edge from each word to the next.
    """
    found, vertices = np.unique(
        slices[types.rows] * len(types.keys) + types.keys, return_inverse=True
    )
    linked = types.rows[1:] == types.rows[:-1]
    return textrank(vertices[:-1][linked], vertices[1:][linked], len(found))[vertices]
