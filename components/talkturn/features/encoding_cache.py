"""For repeated experiments: keep encodings in the file that TALKTURN_ENCODING_CACHE names.

It is off by default, since an encoding says much about its text.
"""

import hashlib
import sqlite3
from collections.abc import Callable
from pathlib import Path
from threading import Lock

import numpy as np

from talkturn.features.onnx_model import States

CACHE_SETTING = "TALKTURN_ENCODING_CACHE"


class EncodingCache:
    """Gives what `run` would. It keeps each piece's state, so it serves any cut into spans."""

    def __init__(self, path: str, run: Callable[[np.ndarray], States], model_digest: str) -> None:
        self._run, self._prefix, self._lock = run, model_digest.encode(), Lock()
        Path(path).touch(mode=0o600)
        self._store = sqlite3.connect(
            path, timeout=600, isolation_level=None, check_same_thread=False
        )
        self._store.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, pieces BLOB, total BLOB)"
        )

    def __call__(self, ids: np.ndarray) -> States:
        key = hashlib.sha256(self._prefix + ids.tobytes()).digest()
        with self._lock:
            query = "SELECT pieces, total FROM states WHERE key = ?"
            found = self._store.execute(query, [key]).fetchall()
        if found:
            total = np.frombuffer(found[0][1], np.float32)
            return States(np.frombuffer(found[0][0], np.float16).reshape(-1, len(total)), total)
        states = self._run(ids)
        with self._lock:
            row = [key, states.pieces.tobytes(), states.total.tobytes()]
            self._store.execute("INSERT OR IGNORE INTO states VALUES (?, ?, ?)", row)
        return states
