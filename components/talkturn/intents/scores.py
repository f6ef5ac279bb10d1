"""How well clusters match known intents."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from talkturn.learning.scores import label_scores


class IntentScore(NamedTuple):
    """Precision and F1 are None for an intent that leads no cluster."""

    intent: str
    messages: int
    precision: float | None
    recall: float
    f1: float | None


def commonest(counts: Counter[str]) -> str:
    """A tie goes to the first in the alphabet, so that the rows' order does not count."""
    return max(sorted(counts), key=counts.__getitem__)


def majority_intents(clusters: Sequence[int], intents: Sequence[str]) -> dict[int, str]:
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for cluster, intent in zip(clusters, intents, strict=True):
        votes[cluster][intent] += 1
    return {cluster: commonest(tally) for cluster, tally in votes.items()}


def majority_scores(clusters: Sequence[int], intents: Sequence[str]) -> list[IntentScore]:
    """Give each message its cluster's majority intent, and score that (the paper's Table 5)."""
    majority = majority_intents(clusters, intents)
    pairs = [(intent, majority[cluster]) for cluster, intent in zip(clusters, intents, strict=True)]
    return [
        IntentScore(intent, s["n"], s["p"], s["r"], None if s["p"] is None else s["f"])
        for intent, s in label_scores(pairs)["per_type"].items()
    ]


def clustering_accuracy(clusters: Sequence[Hashable], intents: Sequence[str]) -> float:
    """The share of messages that are right under the best one-to-one match."""
    from scipy.optimize import linear_sum_assignment

    rows = np.unique([str(cluster) for cluster in clusters], return_inverse=True)[1]
    columns = np.unique(intents, return_inverse=True)[1]
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(intents))
