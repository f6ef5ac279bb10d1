"""Phrases for each item, and where they stand in a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import spacy

from talkturn.features.ngrams import KeyRows, combine
from talkturn.phq9.items import ITEM_NAMES
from talkturn.phq9.word_forms import word_forms

KINDS = ("symptom", "well", "topic")
_PREFIX = -1


class Entry(NamedTuple):
    phrase: str
    item: str
    kind: str = "symptom"
    from_user: bool = False


class Match(NamedTuple):
    """`start` and `end` are positions in the bags that were searched."""

    row: int
    start: int
    end: int
    item: int
    kind: int
    from_user: bool


@dataclass(frozen=True)
class PhraseLexicon:
    """`keys` holds the sorted hashes of the phrases and of their beginnings."""

    keys: np.ndarray
    meanings: np.ndarray
    # The entries of one or two words, for retrofitting: a line of item, then words, for each.
    terms: str

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(1, np.uint64), np.full(1, _PREFIX, np.int8), "")

    def with_entries(self, entries: Iterable[Entry]) -> "PhraseLexicon":
        """Where two entries have one phrase, the later one holds."""
        meanings = dict(zip(self.keys.tolist(), self.meanings.tolist(), strict=True))
        terms = self.terms.splitlines()
        tokenizer = spacy.blank("en").tokenizer
        for phrase, item, kind, from_user in entries:
            forms = word_forms([token.lower_.replace("’", "'") for token in tokenizer(phrase)])
            stems = forms["stem"][forms["in_phrases"]]
            if not len(stems):
                continue
            key = stems[:1]
            for next_stem in stems[1:]:
                meanings.setdefault(key.item(), _PREFIX)
                key = combine(key, next_stem)
            meaning = ITEM_NAMES.index(item) * len(KINDS) + KINDS.index(kind)
            meanings[key.item()] = meaning * 2 + from_user
            if kind != "well" and len(phrase.split()) <= 2:
                terms.append(f"{item} {'_'.join(phrase.split())}")
        keys = sorted(meanings)
        return PhraseLexicon(
            np.array(keys, np.uint64),
            np.array([meanings[key] for key in keys], np.int8),
            "\n".join(dict.fromkeys(terms)),
        )

    def terms_by_item(self) -> dict[str, list[str]]:
        """Two words are joined by `_`, as ConceptNet and word2vec join them."""
        terms: dict[str, list[str]] = {}
        for item, term in map(str.split, self.terms.splitlines()):
            terms.setdefault(item, []).append(term)
        return terms

    def find(self, stems: KeyRows) -> list[Match]:
        """In order. Of an item's phrases that overlap, the longest is kept, then the last."""
        found = []
        starts, keys, length = np.arange(len(stems.keys)), stems.keys, 1
        rows = np.append(stems.rows, -1)
        while len(starts):
            places = np.searchsorted(self.keys, keys) % len(self.keys)
            known = self.keys[places] == keys
            starts, keys, meanings = starts[known], keys[known], self.meanings[places[known]]
            whole = meanings != _PREFIX
            for start, meaning in zip(
                starts[whole].tolist(), meanings[whole].tolist(), strict=True
            ):
                item, kind = divmod(meaning // 2, len(KINDS))
                row = int(rows[start])
                found.append(Match(row, start, start + length, item, kind, bool(meaning % 2)))
            goes_on = rows[starts + length] == rows[starts]
            starts = starts[goes_on]
            keys = combine(keys[goes_on], stems.keys[starts + length])
            length += 1
        taken: set[tuple[int, int]] = set()
        kept = []
        for match in reversed(found):
            covered = {(match.item, position) for position in range(match.start, match.end)}
            if taken.isdisjoint(covered):
                taken |= covered
                kept.append(match)
        return sorted(kept)
