"""Centroids of labelled unit vectors."""

import numpy as np

from talkturn.features.turn_features import unit_length


def centroids_of(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    return unit_length(_sums(vectors, labels, count))


def held_out_similarities(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Vectors by centroids, as though each vector had been left out of its own."""
    sums = _sums(vectors, labels, count)
    similarities = vectors @ unit_length(sums).T
    own = (vectors * unit_length(sums[labels] - vectors)).sum(axis=1)
    similarities[np.arange(len(labels)), labels] = own
    return similarities


def _sums(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    return (np.arange(count)[:, None] == labels).astype(np.float32) @ vectors
