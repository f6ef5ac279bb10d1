"""The graph that joins each message to its nearest neighbours."""

import numpy as np
from scipy.sparse import csr_matrix, diags

from talkturn.features.turn_features import unit_length

NEIGHBOURS, BLOCK_ROWS, PRINCIPAL_AXES = 15, 1_000, 128


def neighbour_graph(vectors: np.ndarray) -> csr_matrix:
    """Symmetric weights that fall with a neighbour's rank. It needs two rows or more."""
    count = len(vectors)
    nearest = min(NEIGHBOURS, max(1, count // 4))
    found = []
    for first in range(0, count, BLOCK_ROWS):
        distances = -(vectors[first : first + BLOCK_ROWS] @ vectors.T)
        np.fill_diagonal(distances[:, first:], np.inf)
        closest = np.argpartition(distances, nearest - 1, axis=1)[:, :nearest]
        order = np.take_along_axis(distances, closest, axis=1).argsort(axis=1, kind="stable")
        found.append(np.take_along_axis(closest, order, axis=1))
    weights = np.tile(1 / (4 + np.arange(nearest, dtype=np.float32)), count)
    starts = np.arange(count + 1) * nearest
    graph = csr_matrix((weights, np.concatenate(found).ravel(), starts), (count, count))
    return graph + graph.T


def degrees(graph: csr_matrix) -> np.ndarray:
    return np.asarray(graph.sum(axis=1)).ravel()


def normalised(graph: csr_matrix) -> csr_matrix:
    scale = diags(degrees(graph) ** -0.5)
    return scale @ graph @ scale


def leading_eigenvectors(graph: csr_matrix, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Of the normalised graph, largest first.

    Subspace iteration, unlike ARPACK, always repeats exactly and copes with a graph in pieces.
    """
    matrix, size = normalised(graph), graph.shape[0]
    basis = np.random.default_rng(0).standard_normal((size, min(size, count + 20)), np.float32)
    for _ in range(4):
        for _ in range(10):
            basis = matrix @ basis + np.float32(0.25) * basis  # The shift damps negative values.
        basis = np.linalg.qr(basis)[0]
    values, rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
    return values[::-1][:count], (basis @ rotation)[:, ::-1][:, :count]


def smoothed_axes(vectors: np.ndarray, graph: csr_matrix) -> np.ndarray:
    """The principal components, each message's drawn toward those of its neighbours."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((centred.shape[1], PRINCIPAL_AXES), np.float32)
    for _ in range(2):  # Randomised PCA (Halko et al. 2011).
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    reduced = unit_length(centred @ axes)
    return unit_length(reduced + 2 * (graph @ reduced) / degrees(graph)[:, None])


def spread_labels(graph: csr_matrix, seeds: np.ndarray) -> np.ndarray:
    """Label spreading (Zhou et al. 2004). `seeds` numbers the labels, with -1 for none.

    A message that no label reaches keeps -1.
    """
    start = (seeds[:, None] == np.arange(seeds.max() + 1)).astype(np.float32)
    start /= np.maximum(start.sum(axis=0), 1) ** 0.5  # Much-used labels must not drown the rest.
    matrix, scores = normalised(graph), start
    for _ in range(20):
        scores = 0.8 * (matrix @ scores) + 0.2 * start
    return np.where(seeds >= 0, seeds, np.where(scores.any(axis=1), scores.argmax(axis=1), -1))
