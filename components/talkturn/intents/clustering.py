"""Clustering unit vectors: a consensus of annealed k-means runs on the neighbour graph."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from talkturn.features.turn_features import unit_length
from talkturn.intents.centroids import centroids_of
from talkturn.intents.graph import degrees, leading_eigenvectors, neighbour_graph, smoothed_axes

RUNS, CONSENSUS_STARTS = 12, 6
TEMPERATURES = np.geomspace(0.16, 0.05, 20, dtype=np.float32)
# 0 leaves the clusters' sizes free, and 1 makes them equal.
EVENNESS = 0.75
CANDIDATE_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 60, 75, 100)
SMALLEST_MEAN_SIZE = 4
SEED_NOISE = 0.03  # In bits: about how much a code length differs between two seeds.


class Neighbourhood:
    """Two or more unit vectors, with what every clustering of them shares."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors, self.graph = vectors, neighbour_graph(vectors)

    @cached_property
    def axes(self) -> np.ndarray:
        return smoothed_axes(self.vectors, self.graph)

    def cluster(self, count: int) -> np.ndarray:
        """A number below `count` for each vector."""
        points = self._layout(*leading_eigenvectors(self.graph, _dimensions(count)))
        runs = [anneal(points, count, seed=seed) for seed in range(RUNS)]
        return consensus(runs, count)

    def choose_count(self) -> int:
        """The fewest clusters that describe the graph about as briefly as any number does."""
        most = max(2, len(self.vectors) // SMALLEST_MEAN_SIZE)
        counts = [count for count in CANDIDATE_COUNTS if count <= most]
        values, vectors = leading_eigenvectors(self.graph, _dimensions(counts[-1]))

        def cost(count: int) -> float:
            kept = _dimensions(count)
            labels = anneal(self._layout(values[:kept], vectors[:, :kept]), count, seed=0)
            return code_length(self.graph, labels)

        costs = {count: cost(count) for count in counts}
        return next(count for count in counts if costs[count] <= min(costs.values()) + SEED_NOISE)

    def _layout(self, values: np.ndarray, eigenvectors: np.ndarray) -> np.ndarray:
        # The graph's spectrum follows long, thin groups; the axes keep far-apart groups apart.
        spectral = unit_length((eigenvectors * values.clip(0))[:, 1:])
        return unit_length(np.hstack([spectral, self.axes])).astype(np.float32)


def _dimensions(count: int) -> int:
    return count + count // 2


def anneal(points: np.ndarray, count: int, *, seed: int) -> np.ndarray:
    """Soft spherical k-means, cooled slowly, that leans toward clusters of even size."""
    centres = _spread_centres(points, count, np.random.default_rng(seed))
    boosts = np.ones(count, np.float32)
    for temperature in TEMPERATURES:
        scores = points @ (centres.T / temperature)
        kernel = np.exp(scores - scores.max(axis=1, keepdims=True))
        for _ in range(3):  # Sinkhorn's scaling, with the constraint on sizes relaxed.
            demand = (1 / (kernel @ boosts)) @ kernel * count / len(points)
            boosts = (demand + 1e-12) ** -EVENNESS
        shares = kernel * boosts
        shares /= shares.sum(axis=1, keepdims=True)
        centres = unit_length(shares.T @ points)
    return shares.argmax(axis=1)


def consensus(runs: list[np.ndarray], count: int) -> np.ndarray:
    """Group the points that the runs most often put together. No cluster is left empty."""
    members = np.hstack([run[:, None] == np.unique(run) for run in runs]).astype(np.float32)
    votes = unit_length(members / np.sqrt(members.sum(axis=0)))
    best, best_fit = runs[0], -np.inf
    for labels in runs[:CONSENSUS_STARTS]:
        for _ in range(3):
            similarities = votes @ centroids_of(votes, labels, count).T
            labels = similarities.argmax(axis=1)
        if (fit := similarities.max(axis=1).sum()) > best_fit:
            best, best_fit = labels, fit
    return best


def fill_empty(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Give each empty cluster the vector that fits its own cluster worst, and its copies."""
    labels = labels.copy()
    for empty in np.setdiff1d(np.arange(count), labels):
        fits = (vectors * centroids_of(vectors, labels, count)[labels]).sum(axis=1)
        if fits.min() < 1 - 1e-5:
            labels[(vectors == vectors[fits.argmin()]).all(axis=1)] = empty
    return labels


def code_length(graph: csr_matrix, labels: np.ndarray) -> float:
    """The map equation (Rosvall and Bergstrom 2008), less the term that no clustering changes."""
    edges, total = graph.tocoo(), graph.sum()
    leaving = edges.data * (labels[edges.row] != labels[edges.col])
    exits = np.bincount(labels[edges.row], leaving) / total
    visits = np.bincount(labels, degrees(graph)) / total
    return _plogp(exits.sum(keepdims=True)) - 2 * _plogp(exits) + _plogp(exits + visits)


def _plogp(shares: np.ndarray) -> float:
    return float((shares * np.log2(np.maximum(shares, 1e-12))).sum())


def _spread_centres(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++. Importing scikit-learn's would take longer than the clustering."""
    chosen = [random.integers(len(points))]
    distances = 1 - points @ points[chosen[0]]
    for _ in range(count - 1):
        odds = distances.clip(1e-9).astype(float) ** 2
        tried = random.choice(len(points), 4, p=odds / odds.sum())
        after = np.minimum(distances, 1 - points[tried] @ points.T)
        best = after.sum(axis=1).argmin()
        chosen.append(tried[best])
        distances = after[best]
    return points[chosen]
