"""Turn ConceptNet Numberbatch (Speer et al. 2017) into a folder for `--paths.vectors`.

`spacy init vectors` would keep `/c/en/` on each word, and load every language.
"""

import argparse
import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from corpus.prepare.vector_folder import save_vectors
from talkturn.errors import InputError

ENGLISH = "/c/en/"


def read_english(lines: Iterable[str], source: Path) -> dict[str, np.ndarray]:
    """The terms of one or two words. Numberbatch joins words with `_`."""
    found: dict[str, np.ndarray] = {}
    width = None
    for number, line in enumerate(lines, 1):
        term, _, values = line.strip().partition(" ")
        term = term.removeprefix(ENGLISH)
        is_header = number == 1 and term.isdigit() and values.isdigit()
        if is_header or not term or term.startswith("/c/") or term.count("_") > 1:
            continue
        try:
            vector = np.array(values.split(), dtype=np.float16)
        except ValueError as error:
            raise InputError(source, "a term must be followed by numbers", number) from error
        width = width or len(vector)
        if not width or len(vector) != width:
            raise InputError(source, "the vectors are not all of one length", number)
        found.setdefault(term, vector)
    return found


def convert(source: Path, out: Path) -> None:
    opener = gzip.open if source.suffix == ".gz" else open
    try:
        with opener(source, "rt", encoding="utf-8") as lines:
            found = read_english(lines, source)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(source, "the file is missing, cut short or not Numberbatch") from error
    if not found:
        raise InputError(source, "there are no English vectors in it")
    table = np.array(list(found.values()))
    save_vectors(found, table, out)
    print(f"{len(table)} terms of {table.shape[1]} dimensions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path)
    try:
        convert(**vars(parser.parse_args()))
    except InputError as error:
        parser.exit(1, f"{error}\n")
