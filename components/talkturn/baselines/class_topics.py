"""The nearest that scikit-learn comes to DiscLDA (Lacoste-Julien et al. 2008)."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import NMF
from sklearn.preprocessing import normalize

UNSEEN = 0.1  # Added to each word's count in each topic, as LDA's beta is.


class ClassTopics(TransformerMixin, BaseEstimator):
    """Topic shares, where a training turn may use only its own label's topics and the shared ones.

    That is DiscLDA's fixed transformation. NMF with this loss fits the topics by likelihood, and
    its updates multiply, so that a share which starts at zero stays there.
    """

    def __init__(self, per_label: int = 4, shared: int = 10, iterations: int = 30) -> None:
        self.per_label, self.shared, self.iterations = per_label, shared, iterations

    def fit(self, counts: Any, labels: np.ndarray) -> Self:
        own = np.repeat(labels[:, None] == np.unique(labels), self.per_label, axis=1)
        allowed = np.hstack([own, np.ones((len(labels), self.shared))])
        topics = np.random.default_rng(0).uniform(0.5, 1, (allowed.shape[1], counts.shape[1]))
        self.nmf_ = NMF(
            len(topics), init="custom", solver="mu", beta_loss=1, max_iter=self.iterations, tol=0
        )
        shares = self.nmf_.fit_transform(counts, W=allowed, H=topics)
        word_counts = self.nmf_.components_ * shares.sum(axis=0)[:, None]
        self.nmf_.components_ = normalize(word_counts + UNSEEN, norm="l1")
        return self

    def transform(self, counts: Any) -> np.ndarray:
        if not counts.nnz:
            return np.zeros((counts.shape[0], len(self.nmf_.components_)))
        return normalize(self.nmf_.transform(counts), norm="l1")
