"""Logistic regression on hashed clues and a vector.

Unlike tf-idf, it does not favour rare clues or fade them in a long passage: one "not" must count.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from spacy.strings import hash_string

from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import softmax

# What a clue that does not begin with "+" counts for, and a unit vector, beside one that does.
WORD_CLUE, VECTOR = 0.4, 2


def hash_clues(rows: Iterable[Iterable[str]]) -> KeyRows:
    """The lowest bit of a key says whether the clue counts in full."""
    keys = [sorted({hash_string(c) >> 33 << 1 | (c[0] == "+") for c in row}) for row in rows]
    flat = np.array([key for row in keys for key in row], dtype=np.uint32)
    return KeyRows(flat, np.repeat(np.arange(len(keys)), [len(row) for row in keys]), len(keys))


def _columns(clues: KeyRows, keys: np.ndarray) -> KeyRows:
    columns = np.searchsorted(keys, clues.keys) % len(keys)
    return KeyRows(columns, clues.rows, clues.count).where(keys[columns] == clues.keys)


@dataclass(frozen=True)
class Classifier:
    labels: Sequence[str]
    keys: np.ndarray
    clue_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls, clues: KeyRows, dense: np.ndarray, labels: Sequence[str], *, max_keys: int
    ) -> Self:
        from scipy.sparse import csr_matrix, hstack
        from sklearn.linear_model import LogisticRegression

        keys, counts = np.unique(clues.keys, return_counts=True)
        keys = np.sort(keys[np.argsort(-counts, kind="stable")[:max_keys]])
        values = np.where(keys & 1, 1, WORD_CLUE).astype(np.float32)
        found = _columns(clues, keys)
        sparse = csr_matrix((values[found.keys], (found.rows, found.keys)), (len(dense), len(keys)))
        inputs = hstack([sparse, csr_matrix(dense * VECTOR, dtype=np.float32)], format="csr")
        model = LogisticRegression(C=1, max_iter=500, tol=3e-4).fit(inputs, labels)
        weights, bias = model.coef_.T, model.intercept_
        if len(model.classes_) == 2:
            weights, bias = np.hstack([0 * weights, weights]), np.append(0, bias)
        clue_weights = (weights[: len(keys)] * values[:, None]).astype(np.float16)
        return cls(
            model.classes_.tolist(),
            keys,
            clue_weights,
            (weights[len(keys) :] * VECTOR).astype(np.float16),
            bias,
        )

    def __call__(self, clues: KeyRows, dense: np.ndarray) -> list[dict[str, float]]:
        found = _columns(clues, self.keys)
        scores = found.sum(self.clue_weights[found.keys]) + dense @ self.dense_weights + self.bias
        return [dict(zip(self.labels, row, strict=True)) for row in softmax(scores).tolist()]
