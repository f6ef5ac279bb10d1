"""Writing a file so that it is whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

UNFINISHED = ".unfinished"


def open_text(path: Path) -> TextIO:
    """For writing UTF-8, with line ends as written."""
    return path.open("w", encoding="utf-8", errors="replace", newline="")


@contextmanager
def atomic_file(path: Path) -> Iterator[TextIO]:
    """A file that takes its name once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}{UNFINISHED}")
    try:
        with open_text(draft) as file:
            yield file
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text)
