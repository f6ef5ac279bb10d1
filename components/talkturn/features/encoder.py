"""A frozen sentence encoder: all-MiniLM-L6-v2 as int8 ONNX."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from multiprocessing import parent_process
from typing import Any

import numpy as np

from talkturn.features.encoder_files import find_encoder_files
from talkturn.features.encoding_cache import encode_through_cache

MAX_PIECES = 256  # The limit that the model was published with.
# Only short texts ("Okay.") recur, and few enough are kept for memory to stay flat.
REMEMBERED_LENGTH, REMEMBERED_TEXTS = 24, 5_000


def thread_count() -> int:
    """TALKTURN_THREADS, or else one in a worker process, or else every core."""
    if setting := os.environ.get("TALKTURN_THREADS"):
        return max(1, int(setting))
    if parent_process() is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Encoder:
    """`source` is a name on the model hub or a local folder. It is opened on first use."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._remembered: dict[str, np.ndarray] = {}

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Encoder, (self.source,)  # ONNX sessions do not pickle.

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        model_file, tokenizer_file = find_encoder_files(self.source)
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_PIECES)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model_file, options, ["CPUExecutionProvider"])
        return tokenizer, session

    @property
    def width(self) -> int:
        return self._model[1].get_outputs()[0].shape[-1]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text, which depends on that text alone."""
        if len(self._remembered) > REMEMBERED_TEXTS:
            self._remembered = {}
        # The model is uncased and splits on white space, so this changes no vector.
        keys = [" ".join(text.lower().split()) for text in texts]
        found = {key: self._remembered[key] for key in keys if key in self._remembered}
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        vectors = encode_through_cache(self.source, missing, self._encode_each)
        for key, vector in zip(missing, vectors, strict=True):
            found[key] = vector
            if len(key) <= REMEMBERED_LENGTH:
                self._remembered[key] = vector
        return np.array([found[key] for key in keys], np.float32).reshape(len(keys), self.width)

    def _encode_each(self, texts: list[str]) -> list[np.ndarray]:
        # Int8 quantisation scales over a whole batch, so a text would change with its neighbours.
        # One text a thread is exact, needs no padding, and is as fast as sorted batches.
        tokenizer, session = self._model

        def encode_one(text: str) -> np.ndarray:
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            pooled = session.run(None, inputs)[0][0].sum(axis=0)
            return pooled / np.linalg.norm(pooled)

        if (threads := min(thread_count(), len(texts))) <= 1:
            return [encode_one(text) for text in texts]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(encode_one, texts))
