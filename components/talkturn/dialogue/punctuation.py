"""Sentence ends and questions in unpunctuated speech, as learned from punctuated speech."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from thinc.api import Embed, Linear, Model, NumpyOps, Relu, chain, expand_window, residual

from talkturn.dialogue.arrays import changes
from talkturn.dialogue.words import Words
from talkturn.threads import one_blas_thread

WEIGHTS = Path(__file__).with_name("punctuation.npz")
EMBEDDING, WIDTH, WINDOW, DEPTH = 32, 56, 2, 3
# How many words away the network can see.
REACH = WINDOW * DEPTH
# The rows of the embedding table that stand for no listed word.
GAP, UNKNOWN, FIRST_WORD = 0, 1, 2
BATCH = 4096


def build_network(rows: int, *, dropout: float | None = None) -> Model:
    """For each word, the logits that a sentence opens with it, and that its sentence asks."""

    def convolution(width: int) -> Model:
        return chain(expand_window(WINDOW), Relu(WIDTH, width * (2 * WINDOW + 1), dropout=dropout))

    deeper: Any = [residual(convolution(WIDTH)) for _ in range(DEPTH - 1)]
    return chain(Embed(EMBEDDING, rows), convolution(EMBEDDING), *deeper, Linear(2, WIDTH))


def parameters(network: Model) -> list[tuple[Model, str]]:
    return [(layer, name) for layer in network.walk() for name in layer.param_names]


class Punctuator(NamedTuple):
    """`keys` are the sorted hashes of the words that have a row of their own."""

    keys: np.ndarray
    network: Model

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            network = build_network(FIRST_WORD + len(saved["keys"]))
            for number, (layer, name) in enumerate(parameters(network)):
                layer.set_param(name, saved[f"arr_{number}"].astype(np.float32))
            for layer in network.walk():
                layer.ops = NumpyOps(use_blis=False)  # NumPy's own BLAS is nearly twice as fast.
            return cls(saved["keys"], network)

    def save(self, path: Path) -> None:
        found = [layer.get_param(name) for layer, name in parameters(self.network)]
        np.savez_compressed(path, *(np.asarray(each, np.float16) for each in found), keys=self.keys)

    def rows(self, keys: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words' rows with a gap around each turn, and where each word stands among them."""
        found = np.searchsorted(self.keys, keys) % len(self.keys)
        slots = np.arange(len(keys)) + np.cumsum(changes(turns))
        rows = np.full(slots[-1] + 2, GAP, dtype=np.int32)
        rows[slots] = np.where(self.keys[found] == keys, found + FIRST_WORD, UNKNOWN)
        return rows, slots

    def logits(self, words: Words, wanted: np.ndarray) -> np.ndarray:
        """Two for each word. Those of punctuation, and far from a `wanted` word, are 0."""
        logits = np.zeros((len(words), 2), dtype=np.float32)
        spoken = np.flatnonzero(words.is_word)
        if not wanted[spoken].any():
            return logits
        near = np.convolve(wanted[spoken], np.ones(2 * REACH + 1))[REACH:-REACH]
        read = spoken[near > 0]
        rows, slots = self.rows(words.norm_keys[read], words.turns[read])
        found = []
        with one_blas_thread():
            for at in range(0, len(rows), BATCH):
                batch = self.network.predict(rows[max(at - REACH, 0) : at + BATCH + REACH])
                found.append(batch[min(at, REACH) :][:BATCH])
        logits[read] = np.concatenate(found)[slots]
        return logits


@cache
def bundled_punctuator() -> Punctuator:
    return Punctuator.load(WEIGHTS)
