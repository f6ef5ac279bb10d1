"""From the scores of a turn's utterances to the turn's own."""

from collections.abc import Callable

import numpy as np

from talkturn.learning.inputs import Batch


def shares_of_turn(salience: np.ndarray, batch: Batch) -> np.ndarray:
    """Each row's say in its turn, from its length and its learned salience."""
    weights = np.exp(salience.clip(-8, 8)) * np.sqrt(batch.sizes.clip(min=1), dtype=np.float32)
    return weights / np.add.reduceat(weights, batch.turn_starts, axis=-1)[..., batch.turn_numbers]


def pool(scores: np.ndarray, batch: Batch) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """A weighted mean for each turn, and its backward pass. The last score is the salience."""
    shares = shares_of_turn(scores[..., -1], batch)[..., None]
    pooled = np.add.reduceat(shares * scores, batch.turn_starts, axis=-2)

    def backprop(d_pooled: np.ndarray) -> np.ndarray:
        d_scores = shares * d_pooled[..., batch.turn_numbers, :]
        d_scores[..., -1] += (d_scores * (scores - pooled[..., batch.turn_numbers, :])).sum(axis=-1)
        return d_scores

    return pooled, backprop
