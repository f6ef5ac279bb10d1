"""Digests of the features that weights were fitted to, so that they never meet other ones."""

import hashlib
from collections.abc import Callable, Mapping

import numpy as np
from spacy.vectors import Vectors

from talkturn.errors import TalkturnError

Fingerprint = dict[str, str]
PART_NAMES = {
    "feature_set": "another version of the features",
    "vectors": "other word vectors",
    "categories": "another lexicon of word categories",
    "encoder": "another encoder",
}


def digest(*contents: bytes) -> str:
    hashed = hashlib.sha256()
    for content in contents:
        hashed.update(content)
    return hashed.hexdigest()[:16]


def vectors_digest(vectors: Vectors, count: int) -> str:
    """Of the first `count` rows, and of the words that have them."""
    rows = np.array(
        sorted(pair for pair in vectors.key2row.items() if pair[1] < count), dtype="<u8"
    )
    return digest(np.asarray(vectors.data[:count], dtype="<f4").tobytes(), rows.tobytes())


def check_fingerprint(saved: Mapping[str, str], current: Callable[[str], str], name: str) -> None:
    for part, value in saved.items():
        if current(part) != value:
            raise TalkturnError(
                f"'{name}' was trained with {PART_NAMES[part]} than this pipeline has. Restore "
                "the pipeline's own files and settings, or train the component again."
            )
