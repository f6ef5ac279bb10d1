"""Hashed words and word pairs of many stretches of text at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from thinc.api import NumpyOps

_MIX = np.uint64(0x9E3779B97F4A7C15)
_OPENING, _CLOSING = np.uint64(0x51ED270B7A1C3F45), np.uint64(0x2545F4914F6CDD1D)
_HALF = np.uint64(32)
_OPS: Any = NumpyOps()


@dataclass(frozen=True, slots=True)
class KeyRows:
    """Keys in rows of unequal length: `keys[i]` is in row `rows[i]`, and `rows` is sorted."""

    keys: np.ndarray
    rows: np.ndarray
    count: int

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(part.count for part in parts)])
        rows = [part.rows + start for part, start in zip(parts, starts, strict=False)]
        keys = np.concatenate([part.keys for part in parts])
        return cls(keys, np.concatenate(rows), int(starts[-1]))

    @property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=self.count)

    def where(self, keep: np.ndarray) -> "KeyRows":
        kept = keep.nonzero()[0]
        return KeyRows(self.keys[kept], self.rows[kept], self.count)

    def take(self, rows: np.ndarray) -> "KeyRows":
        """Only the rows where the mask `rows` is true, numbered anew."""
        kept = rows[self.rows].nonzero()[0]
        return KeyRows(self.keys[kept], (rows.cumsum() - 1)[self.rows[kept]], int(rows.sum()))

    def sum(self, values: np.ndarray) -> np.ndarray:
        """Add up, for each row, the lines of `values`, which has a line for each key."""
        if not values.size:
            return np.zeros((self.count, values.shape[1]), dtype=np.float32)
        # Thinc's loop is up to 15 times as fast as np.add.reduceat.
        lines = values.astype(np.float32, order="C", copy=not values.flags.writeable)
        return _OPS.reduce_sum(lines, self.lengths.astype(np.int32))


def token_ranges(firsts: Sequence[int], ends: Sequence[int]) -> KeyRows:
    """The token indexes of each range, as keys."""
    starts = np.asarray(firsts, dtype=np.int64)
    lengths = np.asarray(ends, dtype=np.int64) - starts
    rows = np.repeat(np.arange(len(starts)), lengths)
    return KeyRows(
        np.arange(len(rows)) + (starts - lengths.cumsum() + lengths)[rows], rows, len(starts)
    )


def combine(first: np.ndarray | np.uint64, second: np.ndarray | np.uint64) -> np.ndarray:
    """The 64-bit hash of two hashes, in order."""
    return (np.asarray(first).reshape(-1) * _MIX) ^ second


def _run_ends(values: np.ndarray) -> np.ndarray:
    """Whether each value is the last of a run of equal ones."""
    ends = np.ones(len(values), dtype=bool)
    np.not_equal(values[:-1], values[1:], out=ends[:-1])
    return ends


def hash_ngrams(words: KeyRows) -> KeyRows:
    """Each row's distinct words, word pairs, and opening and closing words, as 32-bit keys."""
    keys, rows = words.keys, words.rows
    closes = _run_ends(rows).nonzero()[0]
    before = np.concatenate([[_OPENING], keys])
    before[closes + 1] = _OPENING
    pairs = combine(before[:-1], keys)
    grams = np.concatenate([keys, pairs, combine(keys[closes], _CLOSING)]) * _MIX >> _HALF
    gram_rows = np.concatenate([rows, rows, rows[closes]]).astype(np.uint64)
    packed = np.sort(gram_rows << _HALF | grams)
    packed = packed[_run_ends(packed)]
    return KeyRows(packed.astype(np.uint32), (packed >> _HALF).astype(np.int64), words.count)
