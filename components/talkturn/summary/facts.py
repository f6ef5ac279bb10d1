"""What statements have in common, so that a summary gains nothing by saying it twice."""

from collections.abc import Hashable

import numpy as np

from talkturn.summary.word_table import WordTable
from talkturn.summary.words import CLASSES

# Each fact's weight, and the statements that hold it.
Facts = dict[Hashable, tuple[float, list[int]]]


def distinct_facts(
    table: WordTable, values: np.ndarray, others: Facts
) -> tuple[list[list[int]], list[float], list[float]]:
    """Each statement's facts, the facts' weights, and what else each statement is worth.

    A statement's value is shared among its pairs of neighbouring content words, denied or not. A
    pair that stands in several statements is a fact that counts once, as does each of `others`.
    """
    words, count, size = table.ids.where(table.content), len(values), len(table.types) + 1
    denies = table.row_any(CLASSES["negations"])
    before = np.arange(len(words.keys)) - 1
    opens = (before < 0) | (words.rows[before] != words.rows)
    previous = np.where(opens, size - 1, words.keys[before])
    alone = words.lengths[words.rows] == 1
    keys = ((previous * size + words.keys) * 2 + denies[words.rows]) * count + words.rows
    pairs, rows = np.divmod(np.unique(keys[~opens | alone]), count)
    shares = np.maximum(values, 0)[rows] / np.bincount(rows)[rows]
    _, starts, counts = np.unique(pairs, return_index=True, return_counts=True)
    repeated = counts > 1
    weights = np.minimum.reduceat(shares, starts)[repeated] if len(starts) else np.zeros(0)
    facts = np.repeat(np.arange(len(weights)), counts[repeated])
    rows = rows[np.repeat(repeated, counts)]
    values = values - np.bincount(rows, weights[facts], minlength=count)
    held: list[list[int]] = [[] for _ in values]
    for row, fact in zip(rows.tolist(), facts.tolist(), strict=True):
        held[row].append(fact)
    all_weights = weights.tolist()
    for weight, holders in others.values():
        for row in dict.fromkeys(holders):
            held[row].append(len(all_weights))
        all_weights.append(weight)
    return held, all_weights, values.tolist()
