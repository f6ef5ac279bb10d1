"""Writing the labels of a batch's turns on its Docs."""

from typing import Any

import numpy as np

from talkturn.learning.inputs import Batch
from talkturn.learning.label_set import LabelSet
from talkturn.transcript import set_column, set_probs, turn_count


def by_doc(batch: Batch, values: Any, empty: Any = None) -> list[list[Any]]:
    """From a value for each of the batch's turns, each Doc's column."""
    columns = [[empty] * turn_count(doc) for doc in batch.docs]
    if len(batch):
        starts = batch.turn_starts
        places = zip(batch.owners[starts].tolist(), batch.turns[starts].tolist(), strict=True)
        for (owner, turn), value in zip(places, values, strict=True):
            columns[batch.doc_numbers[owner]][turn] = value
    return columns


def set_turn_labels(
    batch: Batch, column: str, label_set: LabelSet, probs: np.ndarray, choices: np.ndarray
) -> None:
    """Sets `column`, `column_confidence` and `column_probs`."""
    labels, confidences = label_set.chosen(probs, choices)
    labels, confidences = [*labels, None], [*confidences, None]
    probs = np.vstack([probs, np.zeros(probs.shape[1])])
    for doc, rows in zip(batch.docs, by_doc(batch, range(len(choices)), -1), strict=True):
        set_probs(doc, column, label_set.labels, probs[rows])
        set_column(doc, column, [labels[row] for row in rows])
        set_column(doc, f"{column}_confidence", [confidences[row] for row in rows])
