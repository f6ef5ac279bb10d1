"""Retrofitting word vectors to a lexicon (Faruqui et al. 2015)."""

from collections.abc import Sequence

import numpy as np


def retrofit(
    vectors: np.ndarray, groups: Sequence[Sequence[int]], *, iterations: int = 10
) -> np.ndarray:
    """Draw each row towards the other rows of its groups, and keep it near where it was.

    A row becomes the mean of its own first value and the mean of its neighbours, which is the
    paper's update with alpha = 1 and beta = 1 / degree. A row in no group is unchanged.
    """
    members = np.zeros((len(groups), len(vectors)), dtype=np.float32)
    for number, rows in enumerate(groups):
        members[number, list(rows)] = 1
    memberships = members.sum(axis=0)[:, None]
    degrees = members.T @ members.sum(axis=1, keepdims=True) - memberships
    fitted = vectors = vectors.astype(np.float32)
    for _ in range(iterations):
        neighbours = members.T @ (members @ fitted) - memberships * fitted
        fitted = np.where(degrees > 0, (vectors + neighbours / np.maximum(degrees, 1)) / 2, vectors)
    return fitted
