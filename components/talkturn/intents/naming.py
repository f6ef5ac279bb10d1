"""Describing clusters: terms, exemplars, and a name."""

import hashlib
from collections.abc import Sequence

import numpy as np

from talkturn.intents.masking import DRUG
from talkturn.intents.results import UNKNOWN, Cluster, Message, intent_key
from talkturn.intents.role_model import RoleModel
from talkturn.intents.scores import majority_intents
from talkturn.intents.terms import (
    cluster_phrases,
    name_from,
    proper_nouns,
    without_overlap,
)
from talkturn.typed_labels import public_words


def describe_clusters(models: Sequence[RoleModel], messages: Sequence[Message]) -> list[Cluster]:
    """A cluster takes its majority label as its name if it has one, and else its terms."""
    sampled = (messages[wording.rows[0]].text for model in models for wording in model.sample)
    public = (public_words() | {DRUG}) - proper_nouns(sampled)
    taken = {UNKNOWN, *(intent_key(message.label) for message in messages if message.label)}
    clusters: list[Cluster] = []
    for model in models:
        texts = [wording.text for wording in model.sample]
        majority = _majority_labels(model, messages)
        for number, phrases in enumerate(cluster_phrases(texts, model.labels, model.count)):
            name = name_from(phrases, public)
            if not name or name in taken:  # Clusters that share a name are one intent.
                name = f"{name} ({len(clusters)})" if name else f"cluster {len(clusters)}"
            taken.add(name)
            members = "\n".join(texts[index] for index in np.flatnonzero(model.labels == number))
            cluster = Cluster(
                id=len(clusters),
                role=model.role,
                name=majority.get(number, name),
                terms=without_overlap(phrases),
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
