"""From the clusters of each role to a router, and to a result for every wording."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from talkturn.intents.model import IntentModel
from talkturn.intents.results import Cluster
from talkturn.intents.role_model import RoleModel
from talkturn.intents.router import Router, weigh
from talkturn.intents.sampling import Wording
from talkturn.intents.space import Observed


class _Route(NamedTuple):
    """A label's route has no cluster of its own."""

    role: str | None
    intent: str
    cluster: int | None


def fit_router(
    groups: Sequence[RoleModel], clusters: Sequence[Cluster]
) -> tuple[Router, np.ndarray]:
    """A route for each label of each role, and for each cluster that holds no label.

    With the router come the numbers of its routes that rest on a single message.
    """
    routes = []
    sizes: Counter[_Route] = Counter()
    members: dict[_Route, Counter[int]] = defaultdict(Counter)
    for group in groups:
        labels, own = group.spread_labels(), _own(group, clusters)
        for index in group.copies.tolist():
            cluster, label = own[group.labels[index]], labels[index]
            routes.append(_Route(group.role, label or cluster.name, None if label else cluster.id))
            members[routes[-1]][cluster.id] += 1
            sizes[routes[-1]] += len(group.sample[index].rows)
    homes = {route: tally.most_common(1)[0][0] for route, tally in members.items()}
    numbers = {route: number for number, route in enumerate(sorted(homes, key=homes.__getitem__))}
    router = Router.fit(
        np.vstack([group.vectors[group.copies] for group in groups]),
        np.array([numbers[route] for route in routes]),
        roles=[route.role for route in numbers],
        intents=[route.intent for route in numbers],
        clusters=[homes[route] for route in numbers],
    )
    return router, np.flatnonzero([sizes[route] == 1 for route in numbers])


def place(
    wordings: Sequence[Wording],
    observed: Observed,
    group: RoleModel,
    clusters: Sequence[Cluster],
    model: IntentModel,
) -> list[dict[str, Any]]:
    """A result for each of a role's wordings: those of its sample, or any others."""
    own, shares = _own(group, clusters), group.topic_shares(wordings)
    names, vectors = [cluster.name for cluster in own], model.space.embed(observed)
    scores = vectors @ group.centroids.T if shares is None else shares
    labels = group.labels if wordings is group.sample else scores.argmax(axis=1)
    # A person's labels may cut across clusters. Without them, an intent is a cluster's name.
    is_labelled = any(wording.label for wording in group.sample)
    intents = None if is_labelled else [names[label] for label in labels]
    results = model.router.route(vectors, [group.role] * len(wordings), intents)
    similarities = model.territory.similarities(model.space.uncentred(observed))
    for index, (result, label) in enumerate(zip(results, labels, strict=True)):
        result.update(cluster=own[label].id, similarity=similarities[index])
        result["outlier"] = similarities[index] < model.territory.floor
        if shares is not None:
            result.update(intent=names[label], **weigh(shares[index], label, names))
    return results


def _own(group: RoleModel, clusters: Sequence[Cluster]) -> list[Cluster]:
    return [cluster for cluster in clusters if cluster.role == group.role]
