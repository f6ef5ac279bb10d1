"""Messages as unit vectors: the encoder's, static word vectors, and hashed words, side by side."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from spacy.strings import hash_string
from spacy.vectors import Vectors

from talkturn.features.encoder import Encoder
from talkturn.features.ngrams import KeyRows
from talkturn.features.turn_features import unit_length
from talkturn.intents.masking import DRUG, STAND_IN
from talkturn.intents.words import split_words

IDF_BUCKETS, LEXICAL_WIDTH = 2**16, 1024
PREFIX_LETTERS = 5  # Words are hashed by their first letters, which most misspellings keep.
# Of the encoder's vector, the static vectors and the hashed words; then of word pairs among those.
WEIGHTS_WITH_ENCODER = (1.0, 0.4, 0.5, 1.0)
WEIGHTS_WITHOUT = (0.0, 0.7, 1.0, 0.5)


@dataclass(frozen=True)
class Observed:
    """What the pretrained models and the hashing make of some messages."""

    encoded: np.ndarray
    grams: KeyRows
    is_word: np.ndarray
    word_vectors: np.ndarray

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.encoded for part in parts]),
            KeyRows.stack([part.grams for part in parts]),
            np.concatenate([part.is_word for part in parts]),
            np.concatenate([part.word_vectors for part in parts]),
        )


def observe(texts: Sequence[str], vectors: Vectors, encoder: Encoder | None) -> Observed:
    texts = [text.replace(DRUG, STAND_IN) for text in texts]
    keys, rows, is_word, vector_rows = [], [], [], []
    for row, text in enumerate(texts):
        words = split_words(text)
        prefixes = [word[:PREFIX_LETTERS] for word in words]
        grams = [*prefixes, *map(" ".join, pairwise(prefixes))]
        keys += [zlib.crc32(gram.encode()) for gram in grams]
        rows += [row] * len(grams)
        is_word += [True] * len(words) + [False] * (len(grams) - len(words))
        vector_rows += [vectors.key2row.get(hash_string(word), -1) for word in words]
    found = np.array(vector_rows, dtype=int)
    word_vectors = np.zeros((len(found), vectors.shape[1]), np.float32)
    word_vectors[found >= 0] = unit_length(vectors.data[found[found >= 0]].astype(np.float32))
    return Observed(
        encoder.encode(texts) if encoder else np.zeros((len(texts), 0), np.float32),
        KeyRows(np.array(keys, np.int64), np.array(rows, np.int64), len(texts)),
        np.array(is_word, bool),
        word_vectors,
    )


@dataclass(frozen=True)
class Space:
    """It holds averages and counts of hashes, never words."""

    idf: np.ndarray
    means: Sequence[np.ndarray]

    @classmethod
    def fit(cls, observed: Observed) -> Self:
        grams = observed.grams
        present = np.unique(grams.rows * IDF_BUCKETS + grams.keys % IDF_BUCKETS) % IDF_BUCKETS
        counts = np.bincount(present, minlength=IDF_BUCKETS)
        # Zero marks what stands in one message at most, and so leaves no trace of it.
        idf = np.where(counts > 1, np.log((1 + grams.count) / (1 + counts)) + 1, 0)
        idf = idf.astype(np.float16)
        # A lone message must not be stored as the mean, nor near copies become the origin.
        share = (grams.count > 1) / (grams.count + 1)
        return cls(idf, [block.sum(axis=0) * share for block in _blocks(observed, idf)])

    def fits(self, observed: Observed) -> bool:
        widths = [observed.encoded.shape[1], observed.word_vectors.shape[1]]
        return widths == [len(mean) for mean in self.means[:2]]

    def embed(self, observed: Observed) -> np.ndarray:
        parts = zip(_blocks(observed, self.idf), self.means, _weights(observed), strict=False)
        centred = [weight * unit_length(block - mean) for block, mean, weight in parts]
        return unit_length(np.hstack(centred))

    def uncentred(self, observed: Observed) -> np.ndarray:
        """Centring sets clusters apart, but hides what they share, which a stray message lacks."""
        encoded, static, _ = _blocks(observed, self.idf)
        return unit_length(np.hstack([encoded, _weights(observed)[1] * static]))


def _weights(observed: Observed) -> tuple[float, ...]:
    return WEIGHTS_WITH_ENCODER if observed.encoded.shape[1] else WEIGHTS_WITHOUT


def _blocks(observed: Observed, idf: np.ndarray) -> list[np.ndarray]:
    grams, is_word = observed.grams, observed.is_word
    weights = idf[grams.keys % IDF_BUCKETS].astype(np.float32)
    word_weights = np.where(weights > 0, weights, max(1, idf.max()))[is_word]
    static = grams.where(is_word).sum(observed.word_vectors * word_weights[:, None])
    signs = (grams.keys >> 31) * 2 - 1
    lexical = np.zeros((grams.count, LEXICAL_WIDTH), np.float32)
    values = weights * signs * np.where(is_word, 1, _weights(observed)[3])
    np.add.at(lexical, (grams.rows, (grams.keys >> 16) % LEXICAL_WIDTH), values.astype(np.float32))
    return [observed.encoded, unit_length(static), unit_length(lexical)]
