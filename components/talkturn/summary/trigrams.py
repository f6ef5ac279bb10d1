"""Linguistic quality from a trigram model of speech (Gaur et al. 2021, equations 4 and 5)."""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from talkturn.dialogue.arrays import changes, previous
from talkturn.features.ngrams import KeyRows, combine

WEIGHTS = Path(__file__).with_name("trigrams.npz")
# Stupid backoff (Brants et al. 2007): each step down to a shorter history costs this.
BACKOFF_BITS = np.log2(0.4)
UNKNOWN_BITS = -20.0
RAREST = 3


def _histories(words: KeyRows) -> list[np.ndarray]:
    """The hashes of each word alone, with the one before it, and with the two before it."""
    found = [words.keys]
    for _ in range(2):
        before = previous(found[-1]) * ~changes(words.rows)
        found.append(combine(before + np.uint64(len(found)), words.keys))
    return [
        (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)).astype(np.uint32) for keys in found
    ]


class Trigrams(NamedTuple):
    """Sorted hashes of n-grams, and the base-2 log-probability of each one's last word."""

    keys: np.ndarray
    bits: np.ndarray

    @classmethod
    def fit(cls, sentences: KeyRows) -> Self:
        keys, bits = [], []
        opens = changes(sentences.rows)
        contexts = np.full(len(opens), len(opens))
        for grams in _histories(sentences):
            distinct, firsts, inverse, counts = np.unique(grams, True, True, True)
            keys.append(distinct[counts >= RAREST])
            bits.append(np.log2(counts / contexts[firsts])[counts >= RAREST])
            contexts = np.where(opens, opens.sum(), previous(counts[inverse]))
        order = np.argsort(np.concatenate(keys), kind="stable")
        return cls(
            np.concatenate(keys)[order], np.concatenate(bits)[order].clip(max=0).astype(np.float16)
        )

    def log_probabilities(self, words: KeyRows) -> np.ndarray:
        found = np.full(len(words.keys), UNKNOWN_BITS)
        for steps, grams in zip((2, 1, 0), _histories(words), strict=True):
            at = np.searchsorted(self.keys, grams) % len(self.keys)
            found = np.where(self.keys[at] == grams, self.bits[at] + steps * BACKOFF_BITS, found)
        return found


@cache
def bundled_trigrams() -> Trigrams:
    with np.load(WEIGHTS) as saved:
        return Trigrams(saved["keys"], saved["bits"])


def linguistic_quality(words: KeyRows, semantic_scores: np.ndarray) -> np.ndarray:
    """Q = 1 / (1 - LL) for each row, where LL is the mean log-probability of its words.

    A word's semantic score, from 0 to 1, takes that share off its cost, so that a word of the
    PHQ-9 lexicon never makes a sentence look less likely.
    """
    costs = bundled_trigrams().log_probabilities(words) * (1 - semantic_scores)
    return 1 / (1 - np.bincount(words.rows, costs, words.count) / np.maximum(words.lengths, 1))
