"""The clusters of one role's messages, by either method."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from talkturn.intents.centroids import centroids_of
from talkturn.intents.clustering import Neighbourhood, fill_empty
from talkturn.intents.graph import spread_labels
from talkturn.intents.sampling import Wording

if TYPE_CHECKING:
    from talkturn.intents.lda import TopicModel

EMBEDDINGS, LDA = METHODS = ("embeddings", "lda")
EXEMPLARS = 5


class RoleModel:
    """`labels` has a cluster for each wording of the sample. Cluster 0 is the largest."""

    def __init__(
        self, sample: Sequence[Wording], vectors: np.ndarray, count: int | None, method: str
    ) -> None:
        self.sample, self.vectors, self.role = sample, vectors, sample[0].role
        self.topics: TopicModel | None = None
        self.copies = np.repeat(np.arange(len(sample)), [wording.weight for wording in sample])
        found = self._fit_topics(count) if method == LDA else self._fit_embeddings(count)
        sizes = np.bincount(found, [len(wording.rows) for wording in sample])
        self._by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        self.count = len(self._by_size)
        self.labels = (found[:, None] == self._by_size).argmax(axis=1)

    @cached_property
    def _neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.vectors[self.copies])

    def _fit_embeddings(self, count: int | None) -> np.ndarray:
        if len(self.sample) == 1 or count == 1:
            return np.zeros(len(self.sample), int)
        count = min(count or self._neighbourhood.choose_count(), len(self.sample))
        vectors, labels = self._neighbourhood.vectors, self._neighbourhood.cluster(count)
        # One plain k-means step frees the sizes, and brings the clusters in line with routing.
        nearest = (self.vectors @ centroids_of(vectors, labels, count).T).argmax(axis=1)
        return fill_empty(self.vectors, nearest, count)

    def _fit_topics(self, count: int | None) -> np.ndarray:
        from talkturn.intents.lda import PAPER_TOPICS, TopicModel

        count = count or int(np.clip(np.sqrt(len(self.sample) / 2), 1, PAPER_TOPICS))
        self.topics = TopicModel((self.sample[at].text for at in self.copies.tolist()), count)
        return self.topics.shares(wording.text for wording in self.sample).argmax(axis=1)

    def topic_shares(self, wordings: Sequence[Wording]) -> np.ndarray | None:
        """With LDA, wordings by clusters. A topic that leads no message is no cluster."""
        if self.topics is None:
            return None
        return self.topics.shares(wording.text for wording in wordings)[:, self._by_size]

    @cached_property
    def centroids(self) -> np.ndarray:
        return centroids_of(self.vectors[self.copies], self.labels[self.copies], self.count)

    def exemplars(self, cluster: int) -> list[Wording]:
        """Near the centroid and unlike each other: maximal marginal relevance."""
        members = np.flatnonzero(self.labels == cluster)
        vectors = self.vectors[members]
        typical, repeated, chosen = vectors @ self.centroids[cluster], np.zeros(len(members)), []
        for _ in range(min(EXEMPLARS, len(members))):
            best = (typical - 0.4 * repeated).argmax()
            chosen.append(self.sample[members[best]])
            repeated = np.maximum(repeated, vectors @ vectors[best])
            repeated[best] = np.inf
        return chosen

    def spread_labels(self) -> list[str | None]:
        """An intent for each wording whose cluster holds a labelled one."""
        given = [wording.label for wording in self.sample]
        names = sorted({label for label in given if label})
        if not names or len(given) == 1:
            return given
        seeds = np.array([names.index(label) if label else -1 for label in given])
        spread = np.empty_like(seeds)
        spread[self.copies] = spread_labels(self._neighbourhood.graph, seeds[self.copies])
        reached = np.isin(self.labels, self.labels[seeds >= 0]) & (spread >= 0)
        return [names[number] if ok else None for number, ok in zip(spread, reached, strict=True)]
