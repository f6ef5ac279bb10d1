"""Rows of words as arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, repeat

import numpy as np
from spacy.strings import hash_string
from spacy.vectors import Vectors

from talkturn.features.ngrams import KeyRows
from talkturn.features.turn_features import unit_length
from talkturn.summary.words import CACHED_WORDS, is_content


@lru_cache(CACHED_WORDS)
def _hash(word: str) -> int:
    return hash_string("0" if word[:1].isdigit() else word)


class WordTable:
    """`ids` holds, for each word of each row, its place in `types`, the distinct words."""

    def __init__(self, rows: Sequence[list[str]]) -> None:
        words = list(chain.from_iterable(rows))
        self._places = place = {word: number for number, word in enumerate(dict.fromkeys(words))}
        self.types = list(place)
        self.lengths = np.array([len(row) for row in rows], dtype=np.int64)
        ids = np.fromiter(map(place.__getitem__, words), dtype=np.int64, count=len(words))
        self.ids = KeyRows(ids, np.repeat(np.arange(len(rows)), self.lengths), len(rows))

    @cached_property
    def _type_hashes(self) -> list[int]:
        return list(map(_hash, self.types))

    @cached_property
    def hashes(self) -> KeyRows:
        """spaCy's hashes of the words. All figures have the same one."""
        hashes = np.array(self._type_hashes, dtype=np.uint64)
        return KeyRows(hashes[self.ids.keys], self.ids.rows, self.ids.count)

    @cached_property
    def content(self) -> np.ndarray:
        return self.flags(is_content)

    def flags(self, test: Callable[[str], bool]) -> np.ndarray:
        """Whether each word passes the test."""
        return np.fromiter(map(test, self.types), bool, len(self.types))[self.ids.keys]

    def row_any(self, words: frozenset[str]) -> np.ndarray:
        """Whether each row holds one of the words."""
        wanted = np.zeros(len(self.types), dtype=bool)
        wanted[[self._places[word] for word in words if word in self._places]] = True
        return self.row_sums(wanted[self.ids.keys]) > 0

    def row_sums(self, values: np.ndarray) -> np.ndarray:
        """Add up, for each row, a value for each word."""
        return np.bincount(self.ids.rows, values, minlength=self.ids.count)

    def row_means(self, values: np.ndarray) -> np.ndarray:
        return self.row_sums(values) / np.maximum(self.lengths, 1)

    def mean_vectors(self, vectors: Vectors) -> np.ndarray:
        """The unit vectors of each row's content words, added up and shared among all its words."""
        found = np.array(list(map(vectors.key2row.get, self._type_hashes, repeat(-1))))
        words = self.ids.where(self.content & (found >= 0)[self.ids.keys])
        rows, places = np.unique(found[words.keys], return_inverse=True)
        units = unit_length(vectors.data[rows].astype(np.float32))
        return words.sum(units[places]) / np.maximum(self.lengths, 1)[:, None]
