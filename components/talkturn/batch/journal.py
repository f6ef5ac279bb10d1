"""Finding the results that earlier runs left, whether they finished or not.

A run appends `key digest result` to the journal as it goes. When it finishes, the journal is
deleted and a ledger takes its place, with `key digest` for each line of results.jsonl. So no
hidden copy of the transcripts stays behind, and a line that was cut or edited is never reused.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from talkturn.batch.fingerprints import digest
from talkturn.report.files import open_private

PREFIX_LENGTH = 66  # Two digests, each with a space.


def ledger_line(key: str, result: str) -> str:
    return f"{key} {digest(result.encode())}\n"


class Journal:
    def __init__(self, path: Path, *, ledger: Path, results: Path) -> None:
        self._sources = (results, path)
        # SQLite keeps a nameless database in a temporary file once it outgrows a small cache.
        self._index = sqlite3.connect("")
        self._index.execute("CREATE TABLE known (key TEXT PRIMARY KEY, digest, source, offset)")
        add = "INSERT OR REPLACE INTO known VALUES (?, ?, ?, ?)"
        finished = zip(_lines(ledger), _lines(results), strict=False)
        self._index.executemany(add, ((*_keys(keys), 0, at) for (_, keys), (at, _) in finished))
        self._index.executemany(
            add, ((*_keys(line), 1, at + PREFIX_LENGTH) for at, line in _lines(path))
        )
        self._file: BinaryIO | None = None

    def find(self, key: str) -> str | None:
        query = "SELECT digest, source, offset FROM known WHERE key = ?"
        for expected, source, offset in self._index.execute(query, [key]):
            with self._sources[source].open("rb") as file:
                file.seek(offset)
                result = file.readline().removesuffix(b"\n")
            if digest(result) == expected:
                return result.decode()
        return None

    def add(self, key: str, result: str) -> None:
        if self._file is None:
            self._file = open(self._sources[1], "ab", opener=open_private)  # noqa: SIM115
            self._file.write(b"\n")  # It ends a line that a kill may have cut.
        self._file.write(f"{ledger_line(key, result)[:-1]} {result}\n".encode())
        self._file.flush()

    def close(self) -> None:
        self._index.close()
        if self._file:
            self._file.close()


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    if path.is_file():
        offset = 0
        with path.open("rb") as file:
            for line in file:
                yield offset, line
                offset += len(line)


def _keys(line: bytes) -> tuple[str, str]:
    key, _, rest = line[:PREFIX_LENGTH].decode("latin-1").partition(" ")
    return key, rest.strip()
