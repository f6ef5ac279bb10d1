"""Saving word vectors as a folder for `--paths.vectors`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.strings import StringStore
from spacy.vectors import Vectors

import talkturn


def save_vectors(words: Iterable[str], table: np.ndarray, out: Path) -> None:
    """`words` are lower-case, one for each row of `table`."""
    nlp = talkturn.blank()
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(strings=StringStore(), data=table, keys=keys, attr="LOWER")
    out.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(out)
