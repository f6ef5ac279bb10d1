"""Drug names, with their ingredients."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from talkturn.medications.spans import CLASS, fold

WORD = re.compile(r"[^\W\d_]+|\d+")
JOINER = " / "
# How far a name can be trusted by itself. data/drugs.txt explains the marks.
FIRM, SUBSTANCE, EVERYDAY = "=", "~", "?"
# Keeps letters, and makes each digit a zero and all else a space.
_ASCII_LETTERS = bytes(
    code if chr(code).isalpha() else ord("0" if chr(code).isdigit() else " ") for code in range(256)
)


class Entry(NamedTuple):
    label: str
    trust: str
    ingredient: str


def split_words(folded: str) -> list[str]:
    """The matches of WORD. Most speech has no digits, and is split three times as fast."""
    if folded.isascii():
        spaced = folded.encode().translate(_ASCII_LETTERS)
        if b"0" not in spaced:
            return spaced.decode().split()
    return WORD.findall(folded)


def name_key(name: str) -> str:
    """The same for "B-12", "b12" and "B 12"."""
    return " ".join(WORD.findall(fold(name)))


def combine(ingredients: Iterable[str]) -> str:
    return JOINER.join(sorted({part for name in ingredients for part in name.split(JOINER)}))


class Vocabulary:
    """Entries stay packed as strings until they are asked for, so that loading is quick."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        # The names that a misspelling can stand for, the most common first.
        self.spellings: list[str] = []
        # Words that are never taken for a misspelling.
        self.ordinary: set[str] = set()
        self.rxcuis: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self.names)

    def get(self, key: str) -> Entry | None:
        packed = self.names.get(key)
        return Entry(*packed.split("\t")) if packed else None

    def add(self, key: str, entry: Entry) -> None:
        """The first entry for a name stands."""
        self.names.setdefault(key, "\t".join(entry))

    def update(self, newer: "Vocabulary") -> None:
        """Take a newer vocabulary's classes, and the names that this one lacks."""
        for key, packed in newer.names.items():
            if key not in self.names or self.names[key].startswith(CLASS):
                self.names[key] = packed

    def get_state(self) -> dict[str, Any]:
        lists = {
            "keys": self.names,
            "entries": self.names.values(),
            "spellings": self.spellings,
            "ordinary": sorted(self.ordinary),
        }
        packed = {name: zlib.compress("\n".join(items).encode()) for name, items in lists.items()}
        return {**packed, "rxcuis": self.rxcuis}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        def unpack(name: str) -> list[str]:
            text = zlib.decompress(state[name]).decode()
            return text.split("\n") if text else []

        vocabulary = cls()
        vocabulary.names = dict(zip(unpack("keys"), unpack("entries"), strict=True))
        vocabulary.spellings = unpack("spellings")
        vocabulary.ordinary = set(unpack("ordinary"))
        vocabulary.rxcuis = dict(state["rxcuis"])
        return vocabulary
