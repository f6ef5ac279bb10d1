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


def vectors_digest(vectors: Vectors) -> str:
    """Of the table, and of the row that each word has in it."""
    rows = np.array(sorted(vectors.key2row.items()), dtype="<u8")
    return digest(np.asarray(vectors.data, dtype="<f4").tobytes(), rows.tobytes())


def check_fingerprint(saved: Mapping[str, str], current: Callable[[str], str], name: str) -> None:
    for part, value in saved.items():
        if current(part) != value:
            raise TalkturnError(
                f"'{name}' was trained with {PART_NAMES[part]} than this pipeline has. Restore "
                "the pipeline's own files and settings, or train the component again."
            )
