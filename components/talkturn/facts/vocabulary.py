"""The concepts of data/*.txt and a user's own, as phrases. symptoms.txt has the notation."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from talkturn.dialogue import Phrases, Words

DATA = Path(__file__).parent / "data"
# The section that each file opens with.
FILES = {
    "symptoms": "symptom",
    "conditions": "history",
    "social": "social",
    "parts": "",
    "care": "",
}
_SPOKEN = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty"""
NUMBERS = [*_SPOKEN.split(), *map(str, [*range(1, 21), 25, 30, 35, 40, 50])]


class Concept(NamedTuple):
    section: str
    name: str
    phrases: tuple[str, ...]
    red_flag: bool = False
    # Written with `=`. What that means depends on the section.
    is_marked: bool = False


class Term(NamedTuple):
    """A phrase that was found. `first` and `end` count the dialogue's words."""

    first: int
    end: int
    section: str
    name: str
    # The phrase says that the thing is absent, as "dry cough" does of sputum.
    is_absent: bool = False


@cache
def bundled_concepts() -> tuple[Concept, ...]:
    concepts = []
    for file, section in FILES.items():
        for line in (DATA / f"{file}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                name, _, listed = line.partition(":")
                phrases = tuple(filter(None, listed.strip().split(", ")))
                concepts.append(
                    Concept(section, name.lstrip("!="), phrases, "!" in name, "=" in name)
                )
    return tuple(concepts)


def _inflections(word: str) -> list[str]:
    """Some of these are not English, and so never match."""
    if word == "#":
        return NUMBERS
    if not word.endswith("*"):
        return [word]
    root = word[:-1]
    bases = {root, root.removesuffix("e"), root + root[-1]}
    return [
        root,
        f"{root}e",
        f"{root}s",
        f"{root}es",
        *(b + e for b in bases for e in ("ed", "ing")),
    ]


def wordings(phrase: str) -> Iterator[tuple[str, ...]]:
    """Every sequence of words that a phrase of the notation stands for."""
    slots = [
        [form for word in slot.strip("()").split("/") for form in _inflections(word)]
        for slot in phrase.split()
    ]
    if "*" not in phrase.rpartition(" ")[2]:
        slots[-1] += [f"{word}s" for word in slots[-1] if len(word) > 2 and word[-1] != "s"]
        slots[-1] += [f"{word}es" for word in slots[-1] if word.endswith(("sh", "ch", "ss"))]
    return product(*slots)


class Vocabulary:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        concepts = list(concepts)
        self.words = {c.name: frozenset(c.phrases) for c in concepts if c.section == "words"}
        self.red_flags = {concept.name for concept in concepts if concept.red_flag}
        # Complaints that are not named after their site.
        self.unplaced = {c.name for c in concepts if c.section == "complaints" and c.is_marked}
        self.pairs: dict[tuple[str, ...], str] = {}
        self._terms: dict[str, tuple[str, str, bool, bool]] = {}
        self._loose: dict[str, list[str]] = {}
        self._exact: dict[str, list[str]] = {}
        for concept in concepts:
            is_named = not concept.is_marked or concept.section == "complaints"
            for phrase in (concept.name,) * is_named + concept.phrases:
                if re.fullmatch(r"\w+\+\w+", phrase):
                    self.pairs[tuple(phrase.split("+"))] = concept.name
                elif concept.section != "words":
                    self._add(concept, phrase)
        self._matchers = (
            Phrases(self._loose, stems=False, skip={",", *self.words["skipped"]}),
            Phrases(self._exact, stems=False),
        )

    def _add(self, concept: Concept, phrase: str) -> None:
        term = concept.section, concept.name, phrase.startswith("-"), phrase.startswith("(")
        label = repr(term)
        self._terms[label] = term
        skipped = self.words["skipped"]
        for words in wordings(phrase.removeprefix("-")):
            # Without its small words, "a cold" would be "cold", and "no period" "No, periods".
            is_exact = term[3] or words[0] == "no" or not skipped.isdisjoint((words[0], words[-1]))
            is_exact = is_exact or words[-1].endswith("'s")
            (self._exact if is_exact else self._loose).setdefault(label, []).append(" ".join(words))

    def find(self, words: Words) -> list[Term]:
        """Every match, in order, the longer first."""
        terms = set()
        for matcher in self._matchers:
            for match in matcher.find(words, overlapping=True):
                section, name, is_absent, has_lead = self._terms[match.label]
                terms.add(
                    Term(match.first_word + has_lead, match.end_word, section, name, is_absent)
                )
        return sorted(terms, key=lambda term: (term.first, -term.end, term[2:]))


@cache
def bundled_vocabulary() -> Vocabulary:
    return Vocabulary(bundled_concepts())
