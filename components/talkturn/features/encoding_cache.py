"""For repeated experiments: keep encodings in the file that TALKTURN_ENCODING_CACHE names.

It is off by default, since an encoding says much about its text.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing

import numpy as np


def encode_through_cache(
    model: str, texts: list[str], encode: Callable[[list[str]], list[np.ndarray]]
) -> list[np.ndarray]:
    path = os.environ.get("TALKTURN_ENCODING_CACHE")
    if not path:
        return encode(texts)
    keys = [hashlib.sha256(f"{model}\n{text}".encode()).digest() for text in texts]
    with closing(sqlite3.connect(path, timeout=600)) as cache, cache:
        cache.execute("CREATE TABLE IF NOT EXISTS encodings (key BLOB PRIMARY KEY, vector BLOB)")
        query = "SELECT vector FROM encodings WHERE key = ?"
        found = {key: row[0] for key in keys if (row := cache.execute(query, [key]).fetchone())}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        vectors = [vector.tobytes() for vector in encode(list(missing.values()))]
        made = dict(zip(missing, vectors, strict=True))
        cache.executemany("INSERT OR IGNORE INTO encodings VALUES (?, ?)", made.items())
    found |= made
    return [np.frombuffer(found[key], dtype=np.float32) for key in keys]
