"""Word categories in LIWC's `.dic` format (Hasan et al. 2016 count them as semantic features)."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from talkturn.errors import InputError
from talkturn.features.fingerprint import digest

DEFAULT_LEXICON = Path(__file__).with_name("categories.dic")
CACHED_WORDS = 50_000
CODES_START = re.compile(r"\t| (?=[\d(<])")
# Codes that depend on the next word, such as "<of>131/125" and "(02 134)125/464", are passed over.
CONDITIONAL_CODE = re.compile(r"[(<][^)>]*[)>]\S*")


class Lexicon:
    """`entries` maps a word, or a stem that ends in `*`, to the indexes of its categories."""

    def __init__(self, categories: Sequence[str], entries: dict[str, list[int]]) -> None:
        self.categories, self.entries = list(categories), entries
        self._longest_entry = max(map(len, entries), default=0)
        self._cache: dict[str, bytes] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read `%`, lines of number and category, `%`, then lines of word and numbers.

        A word that is listed twice has the categories of both lines.
        """
        names: dict[str, str] = {}
        numbers_of: dict[str, list[str]] = {}
        section = 0
        for line in map(str.strip, path.read_text("utf-8-sig", errors="replace").splitlines()):
            if line == "%":
                section += 1
            elif section == 1 and len(fields := line.split(maxsplit=1)) > 1:
                names[fields[0].lstrip("0")] = " ".join(fields[1].split())
            elif section == 2 and line:
                word, *codes = CODES_START.split(line, maxsplit=1)
                numbers = CONDITIONAL_CODE.sub(" ", " ".join(codes)).split()
                numbers_of.setdefault(word.strip().lower(), []).extend(numbers)
        if not names or not numbers_of:
            raise InputError(path, "this is not a LIWC dictionary: it needs two lines of '%'")
        index = {number: position for position, number in enumerate(names)}
        entries = {
            word: sorted({index[key] for code in codes if (key := code.lstrip("0")) in index})
            for word, codes in numbers_of.items()
        }
        return cls(list(names.values()), entries)

    @cached_property
    def digest(self) -> str:
        entries = sorted((word, sorted(set(found))) for word, found in self.entries.items())
        return digest(json.dumps([self.categories, entries]).encode())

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
