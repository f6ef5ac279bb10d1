"""Phrases for each item, ours and the user's, and where they stand in a conversation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from talkturn.dialogue import Match, Phrases, Words
from talkturn.phq9.format1 import HashedPhrases
from talkturn.phq9.items import ITEM_NAMES

SYMPTOM, WELL, TOPIC = KINDS = ("symptom", "well", "topic")
# A phrase matches across these.
PADDING = "a an the to really very so just quite even ever bit pretty actually kinda too that also"
# A label is an item and a kind, and then this if the phrase is a user's.
ADDED = "added"


class Entry(NamedTuple):
    phrase: str
    item: str
    kind: str = SYMPTOM


def _precedence(match: Match) -> tuple[int, bool, bool]:
    return match.first_word - match.end_word, ADDED not in match.label, TOPIC in match.label


@dataclass(frozen=True)
class Lexicon:
    """`phrases` are listed by label. `hashed` is the state of a format-1 user's phrases."""

    phrases: dict[str, list[str]] = field(default_factory=dict)
    hashed: dict[str, Any] | None = None

    def with_entries(self, entries: Iterable[Entry]) -> "Lexicon":
        phrases = {label: list(listed) for label, listed in self.phrases.items()}
        for phrase, item, kind in entries:
            phrases.setdefault(f"{item} {kind} {ADDED}", []).append(phrase)
        return replace(self, phrases=phrases)

    def terms_by_item(self) -> dict[str, list[str]]:
        """The phrases of one or two words, joined by `_` as ConceptNet and word2vec join them."""
        terms: dict[str, dict[str, None]] = {}
        for label, listed in self.phrases.items():
            item, kind, *_ = label.split()
            if item in ITEM_NAMES and kind != WELL:
                short = ("_".join(words) for words in map(str.split, listed) if len(words) <= 2)
                terms.setdefault(item, {}).update(dict.fromkeys(short))
        return {item: list(listed) for item, listed in terms.items()}

    @cached_property
    def _matchers(self) -> tuple[Phrases, Phrases]:
        """Our lone words for a symptom match as spelled: "tearful" and "tear" have one stem."""
        spelled: dict[str, list[str]] = {}
        stemmed: dict[str, list[str]] = {}
        for label, listed in self.phrases.items():
            for phrase in listed:
                is_spelled = label.endswith((SYMPTOM, WELL)) and " " not in phrase
                (spelled if is_spelled else stemmed).setdefault(label, []).append(phrase)
        return Phrases(spelled, stems=False), Phrases(stemmed, skip=PADDING.split())

    def find(self, words: Words) -> list[Match]:
        """Of an item's phrases that overlap, the longest is kept, and a user's before ours."""
        found = [
            each for phrases in self._matchers for each in phrases.find(words, overlapping=True)
        ]
        found += self._find_hashed(words)
        found.sort(key=_precedence)
        taken: set[tuple[str, int]] = set()
        kept = []
        for match in found:
            section = match.label.partition(" ")[0]
            owner = section if section in ITEM_NAMES else match.label
            covered = {(owner, word) for word in range(match.first_word, match.end_word)}
            if taken.isdisjoint(covered):
                taken |= covered
                kept.append(match)
        return sorted(kept, key=lambda match: match.first_word)

    def _find_hashed(self, words: Words) -> Iterator[Match]:
        for meaning, first, end in HashedPhrases(**self.hashed).find(words) if self.hashed else ():
            item, kind = divmod(meaning, len(KINDS))
            place = int(words.turns[first]), int(words.starts[first]), int(words.ends[end - 1])
            yield Match(f"{ITEM_NAMES[item]} {KINDS[kind]} {ADDED}", *place, first, end)

    def get_state(self) -> dict[str, Any]:
        return {"phrases": self.phrases, "hashed": self.hashed}
