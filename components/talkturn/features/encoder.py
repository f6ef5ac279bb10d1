"""A frozen sentence encoder: all-MiniLM-L6-v2 as int8 ONNX."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from talkturn.errors import InputError
from talkturn.features.encoder_files import MINILM, REVISIONS, find_encoder_files
from talkturn.features.encoding_cache import CACHE_SETTING, EncodingCache
from talkturn.features.fingerprint import digest
from talkturn.features.onnx_model import OnnxModel, States
from talkturn.features.scheduler import Scheduler, thread_count

__all__ = ["MAX_PIECES", "Encoder", "Encoding", "thread_count", "unit_layers"]

MAX_PIECES = 256  # The limit that the model was published with. Longer texts take several windows.
PINNED = {(MINILM, REVISIONS[MINILM]): "6ea94d8f890e7e0e"}
TEXTS_AT_ONCE = 256


def unit_layers(sums: np.ndarray) -> np.ndarray:
    """Bring each row's two halves, which are the two layers, to unit length."""
    layers = sums.reshape(len(sums), 2, sums.shape[1] // 2)
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", layers, layers))
    return (layers / np.maximum(lengths, 1e-8)[..., None]).reshape(sums.shape)


@dataclass(frozen=True, slots=True)
class Encoding:
    """One text. Its sums wait for the encoder."""

    pieces: Any  # The tokenizer's output.
    windows: list[Callable[[], States]]

    def total(self, *, truncate: bool = False) -> np.ndarray:
        first, *others = (window().total for window in self.windows[: 1 if truncate else None])
        return sum(others, first)

    def span_totals(self, starts: Sequence[int], ends: Sequence[int]) -> list[np.ndarray]:
        """For each range of characters, the sum over the pieces that start in it."""
        states = np.concatenate([window().pieces for window in self.windows], dtype=np.float32)
        piece_starts = [start for start, _ in self.pieces.offsets]
        ranges = np.searchsorted(piece_starts, [starts, ends]).T.tolist()
        return [states[first:end].sum(axis=0) for first, end in ranges]


class Encoder:
    """`source` is a name on the model hub or a local folder. It is opened on first use.

    What it gives for a text depends on that text alone.
    """

    def __init__(self, source: str, revision: str | None = None) -> None:
        self.source, self.revision = source, revision or REVISIONS.get(source)
        self._schedulers: dict[int, Scheduler] = {}

    def __reduce__(self) -> tuple[type, tuple[str, str | None]]:
        return Encoder, (self.source, self.revision)  # ONNX sessions do not pickle.

    @cached_property
    def _opened(self) -> tuple[OnnxModel, Any, str]:
        from tokenizers import Tokenizer

        paths = find_encoder_files(self.source, self.revision)
        graph, vocabulary = (path.read_bytes() for path in paths)
        found = digest(graph, vocabulary)
        if found != PINNED.get((self.source, self.revision or ""), found):
            cause = f"these files are damaged, or are not {self.source} at revision {self.revision}"
            raise InputError(paths[1].parent, cause)
        try:
            model, tokenizer = OnnxModel(graph), Tokenizer.from_buffer(vocabulary)
        except Exception as error:  # Neither library has a base class for its errors.
            raise InputError(paths[1].parent, "the encoder's files cannot be read") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return model, tokenizer, found

    @property
    def width(self) -> int:
        """Of one layer."""
        return self._opened[0].width

    @property
    def digest(self) -> str:
        return self._opened[2]

    @property
    def _scheduler(self) -> Scheduler:
        """Threads and database connections do not survive a fork, so each process has its own."""
        if (process := os.getpid()) not in self._schedulers:
            model, path = self._opened[0], os.environ.get(CACHE_SETTING)
            run = EncodingCache(path, model, self.digest) if path else model
            self._schedulers[process] = Scheduler(run)
        return self._schedulers[process]

    def submit(self, texts: Sequence[str]) -> list[Encoding]:
        """Start on the texts. With several threads, they are encoded while the caller goes on."""
        tokenizer, scheduler, size = self._opened[1], self._scheduler, MAX_PIECES - 2
        encodings = []
        for text in texts:
            lowered = text.lower()
            aligned = lowered if len(lowered) == len(text) else text
            pieces = tokenizer.encode(aligned, add_special_tokens=False)
            ids = pieces.ids
            windows = [
                np.array([self._marks[0], *ids[start : start + size], self._marks[1]], np.int64)
                for start in range(0, max(len(ids), 1), size)
            ]
            encodings.append(Encoding(pieces, list(map(scheduler.submit, windows))))
        return encodings

    @cached_property
    def _marks(self) -> list[int]:
        """The pieces that open and close a window."""
        return self._opened[1].encode("").ids

    def encode(self, texts: Sequence[str], *, truncate: bool = False) -> np.ndarray:
        """The last layer's unit vector for each text, or with `truncate` for its first window."""
        vectors = np.zeros((len(texts), self.width), np.float32)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(start, start + TEXTS_AT_ONCE)
            totals = [encoding.total(truncate=truncate) for encoding in self.submit(texts[part])]
            vectors[part] = unit_layers(np.array(totals))[:, self.width :]
        return vectors
