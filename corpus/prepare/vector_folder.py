"""Saving word vectors as a folder for `--paths.vectors`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.strings import StringStore
from spacy.vectors import Vectors

import talkturn
from talkturn.stored import BUNDLED


def save_vectors(words: Iterable[str], table: np.ndarray, out: Path) -> None:
    """`words` are lower-case, one for each row of `table`."""
    nlp = talkturn.blank()
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(strings=StringStore(), data=table, keys=keys, attr="LOWER")
    out.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(out)


def export_bundled(out: Path) -> None:
    """Users' trained weights depend on these exact vectors, which no second distilling repeats."""
    nlp = talkturn.blank()
    nlp.vocab.from_disk(BUNDLED / "sm" / "vocab")
    out.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="gets the vectors that sm and md ship with")
    export_bundled(parser.parse_args().out)
