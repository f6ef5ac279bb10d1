"""Finding the drug that a misspelt word stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from talkturn.medications.rules import word_set

MIN_LENGTH, MAX_LENGTH = 5, 24
SOUND_ALIKES = {"ph": "f", "ck": "k", "x": "ks", "qu": "k", "y": "i", "z": "s", "th": "t"}


class Correction(NamedTuple):
    """Edits between a word and a name: as typed, in sound, and in the sound's consonants."""

    name: str
    typed: int
    sounded: int
    consonants: int

    def fits(self, *, brand: bool) -> bool:
        # Brands are short and made up, so one that is further off is often another word.
        return not brand or self.typed <= 1 or (self.consonants == 0 and self.typed <= 2)

    def is_close(self, *, brand: bool) -> bool:
        """Near enough to need no other sign of medicine."""
        if self.typed <= 1:
            return len(self.name) >= 7 and not (brand and self.consonants)
        return not brand and len(self.name) >= 7 + 2 * max(self.sounded, self.typed - 1)


def sound(word: str) -> str:
    """One spelling for letters that sound alike, so that "Zanax" is no edit away from "Xanax"."""
    word = re.sub(r"^x|c(?=[eiy])", "s", word)
    for letters, plain in SOUND_ALIKES.items():
        word = word.replace(letters, plain)
    return re.sub(r"(.)(?=\1)|e$", "", word.replace("c", "k"))


def _opening(sounded: str) -> str:
    return "a" if sounded[0] in "aeiou" else sounded[0]


class Speller:
    """People seldom get a name's first sound wrong, so only names that share it are searched."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_letter: dict[str, list[str]] = defaultdict(list)
        opening = cache(lambda letters: _opening(sound(f"{letters}_")))
        for name in names:
            self._by_letter[opening(name[:2])].append(name)
        self._sounds: dict[str, list[str]] = {}

    def correct(self, word: str) -> Correction | None:
        if not MIN_LENGTH <= len(word) <= MAX_LENGTH:
            return None
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        sounded = sound(word)
        opening = _opening(sounded)
        names = self._by_letter.get(opening, [])
        if names and opening not in self._sounds:
            self._sounds[opening] = [sound(name) for name in names]
        allowed = 1 if len(word) < 7 else 2 if len(word) < 11 else 3
        sounds = self._sounds.get(opening, [])
        found = extract(sounded, sounds, scorer=OSA.distance, score_cutoff=allowed)
        for near, edits, index in found:
            consonant_edits = OSA.distance(_consonants(sounded), _consonants(near))
            if edits <= 1 or consonant_edits <= (len(word) >= 8) + (len(word) >= 14):
                name = names[index]
                return Correction(name, OSA.distance(word, name), edits, consonant_edits)
        return None


def _consonants(word: str) -> str:
    return re.sub("[aeiou]", "", word)


def has_drug_stem(word: str) -> bool:
    """Whether it ends as generic names do, as in -mab or -sartan."""
    return 8 <= len(word) <= MAX_LENGTH and word.endswith(tuple(word_set("stems")))
