"""The words, or words and pairs, that a model knows. It holds hashes, never words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from talkturn.features.ngrams import KeyRows
from talkturn.learning.estimators import Sample
from talkturn.learning.inputs import Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def _hashed(inputs: Rows, pairs: bool) -> KeyRows:
    if pairs:
        return inputs.features.ngrams
    words = inputs.features.words.words_of(inputs.features.tokens)
    return KeyRows(words.keys.astype(np.uint32), words.rows, words.count)


@dataclass(frozen=True)
class Terms:
    keys: np.ndarray
    pairs: bool

    @classmethod
    def fit(cls, samples: Sequence[Sample], *, pairs: bool = False, min_count: int = 1) -> Self:
        """Terms of one conversation alone, where names mostly are, are left out."""
        by_source: dict[str, list[np.ndarray]] = {}
        for sample in samples:
            by_source.setdefault(sample.source, []).append(_hashed(sample.inputs, pairs).keys)
        used = [np.concatenate(parts) for parts in by_source.values()]
        keys, counts = np.unique(np.concatenate(used), return_counts=True)
        _, sources = np.unique(np.concatenate([np.unique(k) for k in used]), return_counts=True)
        return cls(keys[(counts >= min_count) & (sources >= min(2, len(used)))], pairs)

    def numbered(self, inputs: Rows) -> KeyRows:
        """Each turn's terms, numbered from 1. An unknown term is 0."""
        terms = _hashed(inputs, self.pairs)
        numbers = np.searchsorted(self.keys, terms.keys)
        known = np.append(self.keys, np.int64(-1))[numbers] == terms.keys
        return KeyRows((numbers + 1) * known, terms.rows, terms.count)

    def counts(self, inputs: Rows) -> "csr_matrix":
        """Turns by term numbers. Unknown terms are not counted."""
        from scipy.sparse import csr_matrix

        terms = self.numbered(inputs)
        terms = terms.where(terms.keys > 0)
        cells = (np.ones(len(terms.keys)), (terms.rows, terms.keys))
        return csr_matrix(cells, (terms.count, len(self.keys) + 1))
