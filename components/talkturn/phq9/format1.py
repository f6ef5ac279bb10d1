"""The phrases that a user added to a format-1 component.

That format saved only their hashes, so they are matched as it spelled and hashed them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from spacy.strings import hash_string

from talkturn.dialogue import Words

# Digests that tell the released detector from one that a user trained.
RELEASED_DETECTORS = ["f46cd3f2987ab875"]
_MIX = 0x9E3779B97F4A7C15
_PREFIX = -1
_SKIPPED = """a an the to really very so just quite even ever bit pretty actually kinda too that
um uh er erm ah""".split()  # noqa: SIM905


def _key(word: str) -> int:
    word = "is" if word == "has" else word
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word[: -len(ending)]
            break
    return hash_string(word.removesuffix("e") if len(word) > 4 else word)


@dataclass(frozen=True)
class HashedPhrases:
    """`keys` are the hashes of phrases and of their beginnings. A user's has an odd meaning."""

    keys: np.ndarray
    meanings: np.ndarray

    @property
    def has_added(self) -> bool:
        return bool((self.meanings[self.meanings != _PREFIX] % 2).any())

    def find(self, words: Words) -> Iterator[tuple[int, int, int]]:
        """The meaning of each of the user's phrases, its first word, and the end of its last."""
        known = dict(zip(self.keys.tolist(), self.meanings.tolist(), strict=True))
        begun: list[tuple[int, int]] = []
        for at, word in enumerate(words.norms):
            if words.opens_turn[at] or word in ".?!;":
                begun = []
            if word in _SKIPPED or not words.is_word[at]:
                continue
            longer = [(first, key * _MIX % 2**64 ^ _key(word)) for first, key in [*begun, (at, 0)]]
            begun = [(first, key) for first, key in longer if key in known]
            for first, key in begun:
                if known[key] != _PREFIX and known[key] % 2:
                    yield known[key] // 2, first, at + 1
