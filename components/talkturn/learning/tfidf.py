"""Tf-idf over hashed n-grams. It holds hashes, never words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from talkturn.features.ngrams import KeyRows

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def shared_ngrams(conversations: Sequence[KeyRows], sources: Sequence[str]) -> KeyRows:
    """Every row's n-grams, less those of one source alone, where names mostly are."""
    ngrams = KeyRows.stack(conversations)
    numbers = np.unique(sources, return_inverse=True)[1]
    row_sources = np.repeat(numbers, [each.count for each in conversations])
    pairs = np.unique(row_sources[ngrams.rows] << 32 | ngrams.keys)
    keys, counts = np.unique(pairs.astype(np.uint32), return_counts=True)
    return ngrams.where(np.isin(ngrams.keys, keys[counts > 1]))


@dataclass(frozen=True)
class Tfidf:
    keys: np.ndarray
    idf: np.ndarray

    @classmethod
    def fit(cls, ngrams: KeyRows, *, min_rows: int = 2, max_keys: int = 20_000) -> Self:
        """Keep the commonest n-grams, of those that stand in `min_rows` rows or more."""
        keys, counts = np.unique(ngrams.keys, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:max_keys]
        kept = np.sort(commonest[counts[commonest] >= min_rows])
        idf = np.log((1 + ngrams.count) / (1 + counts[kept])) + 1
        return cls(keys[kept], idf.astype(np.float16))

    def weigh(self, ngrams: KeyRows) -> tuple[KeyRows, np.ndarray]:
        """The known n-grams as column numbers, and their weights: each row has length 1."""
        order = ngrams.keys.argsort()  # Sorting and searching takes a third of searching alone.
        columns = np.empty_like(order)
        columns[order] = self.keys.searchsorted(ngrams.keys[order])
        known = columns < len(self.keys)
        known[known] = self.keys[columns[known]] == ngrams.keys[known]
        found = KeyRows(columns, ngrams.rows, ngrams.count).where(known)
        weights = self.idf[found.keys].astype(np.float32)
        norms = np.sqrt(np.bincount(found.rows, weights**2, minlength=found.count))
        return found, (weights / norms[found.rows]).astype(np.float32)

    def project(self, ngrams: KeyRows, table: np.ndarray) -> np.ndarray:
        """`self.matrix(ngrams) @ table`, without importing SciPy."""
        found, weights = self.weigh(ngrams)
        lines = table.take(found.keys, axis=0).astype(np.float32, copy=False)
        return found.sum(lines * weights[:, None])

    def matrix(self, ngrams: KeyRows) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        found, weights = self.weigh(ngrams)
        return csr_matrix((weights, (found.rows, found.keys)), (found.count, len(self.keys)))
