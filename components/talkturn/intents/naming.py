"""Describing clusters: terms, exemplars, and a name."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from talkturn.intents.results import Cluster, Message
from talkturn.intents.role_model import RoleModel
from talkturn.intents.scores import majority_intents
from talkturn.intents.terms import cluster_terms, name_from, proper_nouns


def describe_clusters(
    models: Sequence[RoleModel], messages: Sequence[Message], is_common: Callable[[str], bool]
) -> list[Cluster]:
    """A cluster takes its majority label as its name if it has one, and else its terms."""
    sampled = (messages[wording.rows[0]].text for model in models for wording in model.sample)
    private = proper_nouns(sampled)
    taken = {message.label for message in messages}
    clusters: list[Cluster] = []
    for model in models:
        texts = [wording.text for wording in model.sample]
        majority = _majority_labels(model, messages)
        for number, terms in enumerate(cluster_terms(texts, model.labels, model.count)):
            name = name_from(terms, lambda word: word not in private and is_common(word))
            if not name or name in taken:  # Clusters that share a name are one intent.
                name = f"{name} ({len(clusters)})" if name else f"cluster {len(clusters)}"
            taken.add(name)
            members = "\n".join(texts[index] for index in np.flatnonzero(model.labels == number))
            cluster = Cluster(
                id=len(clusters),
                role=model.role,
                name=majority.get(number, name),
                terms=terms,
                exemplars=[messages[wording.rows[0]].text for wording in model.exemplars(number)],
                # The letter keeps a spreadsheet from reading it as a number.
                key=f"k{hashlib.sha256(members.encode()).hexdigest()[:8]}",
            )
            clusters.append(cluster)
    return clusters


def _majority_labels(model: RoleModel, messages: Sequence[Message]) -> dict[int, str]:
    labelled = [
        (cluster, label)
        for cluster, wording in zip(model.labels.tolist(), model.sample, strict=True)
        for row in wording.rows
        if (label := messages[row].label)
    ]
    return majority_intents([pair[0] for pair in labelled], [pair[1] for pair in labelled])
