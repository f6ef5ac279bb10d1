"""Routing by the nearest centroid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from talkturn.features.turn_features import unit_length
from talkturn.learning.linear import softmax

UNKNOWN = "unknown"
SECONDARY_THRESHOLD = 0.20  # The paper's.
# The share of the training messages that would be too far from every centroid to route.
UNKNOWN_SHARE = 0.05
FLOOR_LIMITS = (0.1, 0.5)
TEMPERATURES = (0.04, 0.05, 0.06, 0.08, 0.1, 0.13)


def centroids_of(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    return unit_length(_sums(vectors, labels, count))


def _sums(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    return (np.arange(count)[:, None] == labels).astype(np.float32) @ vectors


def keep_to_role(
    similarities: np.ndarray, roles: Sequence[str | None], centroid_roles: Sequence[str | None]
) -> np.ndarray:
    """Rule out other roles' centroids, for each message whose role has centroids of its own."""
    own = np.array(roles, object)[:, None] == np.array(centroid_roles, object)
    return np.where(own | ~own.any(axis=1, keepdims=True), similarities, -np.inf)


@dataclass
class Router:
    """A centroid, an intent, a role and a cluster for each route. Routes may share an intent."""

    centroids: np.ndarray
    intents: list[str]
    roles: list[str | None]
    clusters: list[int]
    temperature: float
    floor: float

    @classmethod
    def fit(
        cls,
        vectors: np.ndarray,
        routes: np.ndarray,
        *,
        intents: list[str],
        roles: list[str | None],
        clusters: list[int],
    ) -> Self:
        """Set the confidence and the floor as though each message had been left out."""
        sums, rows = _sums(vectors, routes, len(intents)), np.arange(len(routes))
        centroids = unit_length(sums)
        similarities = vectors @ centroids.T
        similarities[rows, routes] = (vectors * unit_length(sums[routes] - vectors)).sum(axis=1)
        similarities = keep_to_role(similarities, [roles[route] for route in routes], roles)
        temperature = max(
            TEMPERATURES, key=lambda t: np.log(softmax(similarities / t)[rows, routes]).sum()
        )
        floor = np.clip(np.quantile(similarities.max(axis=1), UNKNOWN_SHARE), *FLOOR_LIMITS)
        return cls(centroids, intents, roles, clusters, temperature, float(floor))

    def describe(
        self,
        vectors: np.ndarray,
        roles: Sequence[str | None],
        intents: Sequence[str] | None = None,
    ) -> list[dict[str, Any]]:
        """Each message's nearest route, however far it is. `intents` overrules the choice."""
        similarities = keep_to_role(vectors @ self.centroids.T, roles, self.roles)
        names = list(dict.fromkeys(self.intents))
        is_named = np.array(self.intents)[:, None] == names
        probabilities = softmax(similarities / self.temperature) @ is_named
        found = []
        for row, (scores, shares) in enumerate(zip(similarities, probabilities, strict=True)):
            nearest = scores.argmax()
            intent = intents[row] if intents else self.intents[nearest]
            result = {
                "cluster": self.clusters[nearest],
                "confidence": round(float(shares[names.index(intent)]), 4),
                "secondary": secondary_of(shares, names.index(intent), names),
                "similarity": round(float(scores[nearest]), 4),
            }
            found.append(no_intent(intent) | result)
        return found

    def route(
        self, vectors: np.ndarray, roles: Sequence[str | None], *, floor: float | None = None
    ) -> list[dict[str, Any]]:
        """As `describe`, but a message whose similarity is under the floor is unknown."""
        floor = self.floor if floor is None else floor
        return [
            result
            if result["similarity"] >= floor
            else no_intent(UNKNOWN) | {"similarity": result["similarity"]}
            for result in self.describe(vectors, roles)
        ]


def secondary_of(shares: np.ndarray, primary: int, names: Sequence[str]) -> list[str]:
    """The names other than the primary one with a share of 0.20 or more, largest first."""
    large = sorted(np.flatnonzero(shares >= SECONDARY_THRESHOLD), key=lambda index: -shares[index])
    return list(dict.fromkeys(names[index] for index in large if names[index] != names[primary]))


def no_intent(intent: str | None = None, *, removed: str | None = None) -> dict[str, Any]:
    """Every result has these keys."""
    return {
        "cluster": None,
        "intent": intent,
        "confidence": None,
        "secondary": [],
        "similarity": None,
        "removed": removed,
    }
