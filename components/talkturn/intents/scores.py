"""How well clusters match known intents."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np


class IntentScore(NamedTuple):
    """Precision and F1 are None for an intent that leads no cluster."""

    intent: str
    messages: int
    precision: float | None
    recall: float
    f1: float | None


def majority_intents(clusters: Sequence[int], intents: Sequence[str]) -> dict[int, str]:
    """The commonest intent of each cluster. A tie goes to the first in the alphabet."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for cluster, intent in zip(clusters, intents, strict=True):
        votes[cluster][intent] += 1
    return {cluster: max(sorted(tally), key=tally.__getitem__) for cluster, tally in votes.items()}


def majority_scores(clusters: Sequence[int], intents: Sequence[str]) -> list[IntentScore]:
    """Give each message its cluster's majority intent, and score that (the paper's Table 5)."""
    majority = majority_intents(clusters, intents)
    predicted = [majority[cluster] for cluster in clusters]
    given = Counter(predicted)
    right = Counter(true for true, guess in zip(intents, predicted, strict=True) if true == guess)
    return [
        IntentScore(
            intent,
            count,
            right[intent] / given[intent] if given[intent] else None,
            right[intent] / count,
            2 * right[intent] / (given[intent] + count) if given[intent] else None,
        )
        for intent, count in sorted(Counter(intents).items())
    ]


def clustering_accuracy(clusters: Sequence[Hashable], intents: Sequence[str]) -> float:
    """The share of messages that are right under the best one-to-one match."""
    from scipy.optimize import linear_sum_assignment

    rows = np.unique([str(cluster) for cluster in clusters], return_inverse=True)[1]
    columns = np.unique(intents, return_inverse=True)[1]
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(intents))
