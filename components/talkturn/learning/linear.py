"""Linear models on n-grams and dense features: scikit-learn fits them, NumPy runs them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from talkturn.features.ngrams import KeyRows
from talkturn.learning.tfidf import Tfidf


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-scores.clip(-30, 30)))


def softmax(scores: np.ndarray) -> np.ndarray:
    exps = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)


def multiply_apart(values: np.ndarray, weights: np.ndarray, ends: Sequence[int]) -> np.ndarray:
    """BLAS rounds differently at different sizes, so products go a conversation at a time."""
    if len(ends) < 2:
        return values @ weights
    return np.concatenate([values[first:end] @ weights for first, end in pairwise([0, *ends])])


@dataclass(frozen=True)
class LinearModel:
    tfidf: Tfidf
    ngram_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls,
        estimator: Any,
        ngrams: KeyRows,
        dense: np.ndarray,
        targets: np.ndarray,
        *,
        sample_weight: np.ndarray | None = None,
        max_keys: int = 20_000,
    ) -> Self:
        """Fit a linear scikit-learn estimator, such as LogisticRegression or Ridge.

        A classifier gives a score for each of its sorted classes, so `softmax` applies.
        """
        from scipy.sparse import csr_matrix, hstack

        tfidf = Tfidf.fit(ngrams, max_keys=max_keys)
        inputs = hstack([tfidf.matrix(ngrams), csr_matrix(dense)], format="csr")
        estimator.fit(inputs, targets, sample_weight=sample_weight)
        weights, bias = np.atleast_2d(estimator.coef_).T, np.atleast_1d(estimator.intercept_)
        if len(getattr(estimator, "classes_", ())) == 2:
            weights, bias = (
                np.hstack([0 * weights, weights]),
                np.concatenate([np.zeros_like(bias), bias]),
            )
        size = len(tfidf.keys)
        return cls(
            tfidf,
            weights[:size].astype(np.float16),
            weights[size:].astype(np.float32),
            bias.astype(np.float32),
        )

    def scores(self, ngrams: KeyRows, dense: np.ndarray, ends: Sequence[int] = ()) -> np.ndarray:
        """`ends` are those of each conversation's rows, if there are several."""
        lexical = self.tfidf.project(ngrams, self._ngram_table)
        return lexical + multiply_apart(dense, self.dense_weights, ends) + self.bias

    @cached_property
    def _ngram_table(self) -> np.ndarray:
        """NumPy is slow to convert half precision."""
        return self.ngram_weights.astype(np.float32)

    def get_state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**{**state, "tfidf": Tfidf(**state["tfidf"])})
