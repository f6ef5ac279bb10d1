"""Routing by the nearest centroid, and knowing when no centroid is near."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from talkturn.intents.centroids import centroids_of, held_out_similarities
from talkturn.intents.results import no_intent
from talkturn.learning.linear import softmax

SECONDARY_THRESHOLD = 0.20  # The paper's.
TEMPERATURES = (0.04, 0.05, 0.06, 0.08, 0.1, 0.13)
# The share of the training messages that would be too far from every centroid to route.
UNKNOWN_SHARE = 0.05
HIGHEST_FLOOR = 0.65  # Or an export of near copies would make every new wording unknown.


@dataclass
class Router:
    """A centroid, an intent, a role and a cluster for each route. Routes may share an intent."""

    centroids: np.ndarray
    intents: list[str]
    roles: list[str | None]
    clusters: list[int]
    temperature: float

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
        """The temperature is the one under which held-out messages' own routes are likeliest."""
        similarities = held_out_similarities(vectors, routes, len(intents))
        similarities = _keep_to_role(similarities, [roles[route] for route in routes], roles)
        own = np.arange(len(routes)), routes
        temperature = max(TEMPERATURES, key=lambda t: np.log(softmax(similarities / t)[own]).sum())
        centroids = centroids_of(vectors, routes, len(intents))
        return cls(centroids, intents, roles, clusters, temperature)

    def route(
        self, vectors: np.ndarray, roles: Sequence[str | None], intents: Sequence[str] | None = None
    ) -> list[dict[str, Any]]:
        """Each message's nearest route, however far it is. `intents` overrules the choice."""
        # A route of one message keeps no centroid, and is as far as can be from every message.
        cosines = np.where(self.centroids.any(axis=1), vectors @ self.centroids.T, -1)
        similarities = _keep_to_role(cosines, roles, self.roles)
        names = list(dict.fromkeys(self.intents))
        is_named = np.array(self.intents)[:, None] == names
        probabilities = softmax(similarities / self.temperature) @ is_named
        found = []
        for row, nearest in enumerate(similarities.argmax(axis=1)):
            intent = intents[row] if intents else self.intents[nearest]
            weights = weigh(probabilities[row], names.index(intent), names)
            found.append(no_intent(intent) | {"cluster": self.clusters[nearest], **weights})
        return found


@dataclass
class Territory:
    """Where the training messages lay. A message whose similarity is under `floor` is outside."""

    centroids: np.ndarray
    floor: float

    @classmethod
    def fit(cls, vectors: np.ndarray, labels: np.ndarray) -> Self:
        count = labels.max() + 1
        nearest = held_out_similarities(vectors, labels, count).max(axis=1)
        # A lone wording has no other to be set beside.
        floor = np.quantile(nearest, UNKNOWN_SHARE) if len(vectors) > 1 else HIGHEST_FLOOR
        floor = min(floor, HIGHEST_FLOOR) if vectors.any() else 0
        return cls(centroids_of(vectors, labels, count), float(floor))

    def similarities(self, vectors: np.ndarray) -> list[float]:
        return (vectors @ self.centroids.T).max(axis=1).astype(float).round(4).tolist()


def weigh(shares: np.ndarray, primary: int, names: Sequence[str]) -> dict[str, Any]:
    """The primary intent's share, and the others that have 0.20 or more, largest first."""
    large = sorted(
        np.flatnonzero(shares >= SECONDARY_THRESHOLD).tolist(), key=lambda index: -shares[index]
    )
    others = dict.fromkeys(names[index] for index in large if names[index] != names[primary])
    return {"confidence": round(float(shares[primary]), 4), "secondary": list(others)}


def _keep_to_role(
    similarities: np.ndarray, roles: Sequence[str | None], route_roles: Sequence[str | None]
) -> np.ndarray:
    """Rule out other roles' routes, for each message whose role has routes of its own."""
    own = np.array(roles, object)[:, None] == np.array(route_roles, object)
    return np.where(own | ~own.any(axis=1, keepdims=True), similarities, -np.inf)
