"""Word categories in LIWC's `.dic` format (Hasan et al. 2016 count them as semantic features)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from talkturn.errors import InputError

DEFAULT_LEXICON = Path(__file__).with_name("categories.dic")
CACHED_WORDS = 50_000


class Lexicon:
    """`entries` maps a word, or a stem that ends in `*`, to the indexes of its categories."""

    def __init__(self, categories: Sequence[str], entries: dict[str, list[int]]) -> None:
        self.categories, self.entries = list(categories), entries
        self._longest_entry = max(map(len, entries), default=0)
        self._cache: dict[str, bytes] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read `%`, lines of number and category, `%`, then lines of word and numbers."""
        names: dict[str, str] = {}
        numbers_of: dict[str, list[str]] = {}
        section = 0
        for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            fields = [part.strip() for part in line.strip().split("\t" if "\t" in line else None)]
            if fields == ["%"]:
                section += 1
            elif section == 1 and len(fields) > 1:
                names[fields[0]] = " ".join(fields[1:]).strip()
            elif section == 2 and fields:
                numbers_of[fields[0].lower()] = fields[1:]
        if not names or not numbers_of:
            raise InputError(path, "this is not a LIWC dictionary: it needs two lines of '%'")
        index = {number: position for position, number in enumerate(names)}
        # LIWC's conditional codes, such as "<of>131/125", are passed over.
        entries = {
            word: [index[number] for number in numbers if number in index]
            for word, numbers in numbers_of.items()
        }
        return cls(list(names.values()), entries)

    def categories_of(self, word: str) -> list[int]:
        """The word's own entry, or else that of its longest stem."""
        stems = (f"{word[:end]}*" for end in range(min(len(word), self._longest_entry), 0, -1))
        return next((self.entries[key] for key in (word, *stems) if key in self.entries), [])

    def membership(self, words: Sequence[str]) -> np.ndarray:
        """Ones and zeros, words by categories."""
        if len(self._cache) > CACHED_WORDS:
            self._cache = {}
        rows = b"".join([self._cache.get(word) or self._row(word) for word in words])
        return np.frombuffer(rows, dtype=np.uint8).reshape(len(words), len(self.categories))

    def _row(self, word: str) -> bytes:
        row = bytearray(len(self.categories))
        for category in self.categories_of(word):
            row[category] = 1
        self._cache[word] = found = bytes(row)
        return found
