"""Finding listed phrases in speech.

They are kept in a trie of words. spaCy's PhraseMatcher would need a new Doc for each way of
leaving words out, which costs more than the search.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress, count, product
from typing import Any, NamedTuple

import numpy as np
from spacy.lang.en import English
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

from talkturn.dialogue.arrays import changes
from talkturn.dialogue.forms import CLASSES, normalize, stem
from talkturn.dialogue.words import Words

# In a node of the trie, the key of the labels of the phrases that end there.
_LABELS = None
_DROPPED = CLASSES["hesitation"] | {"-"}


class Match(NamedTuple):
    """Characters `start` to `end` of a turn, which are `Words` from `first_word` to `end_word`."""

    label: str
    turn: int
    start: int
    end: int
    first_word: int
    end_word: int


@cache
def english() -> English:
    """For text that is in no Doc."""
    return English()


@cache
def _chunk_keys(chunk: str, stems: bool, skip: frozenset[str]) -> tuple[str, ...]:
    is_one_token = chunk.isascii() and chunk.isalpha() and chunk not in TOKENIZER_EXCEPTIONS
    tokens = [chunk] if is_one_token else [token.text for token in english().tokenizer(chunk)]
    kept = (token for token in tokens if (n := normalize(token)) not in _DROPPED and n not in skip)
    return tuple(map(stem if stems else normalize, kept))


class Phrases:
    """Phrases by label. `a|b` in a phrase is either word.

    Words are compared by stem, or with `stems=False` by normal spelling. A match runs across
    hyphens, hesitations, stutters and the words of `skip`, but not across other punctuation.
    """

    def __init__(
        self, phrases: Mapping[str, Iterable[str]], *, stems: bool = True, skip: Iterable[str] = ()
    ) -> None:
        self.phrases = {label: list(listed) for label, listed in phrases.items()}
        self.stems, self.skip = stems, frozenset(map(normalize, skip))
        self._trie: dict[str | None, Any] = {}
        for label, listed in self.phrases.items():
            for phrase in listed:
                for chunks in product(*[chunk.split("|") for chunk in phrase.split()]):
                    self._add(label, chunks)

    def _add(self, label: str, chunks: Iterable[str]) -> None:
        node, last = self._trie, None
        for chunk in chunks:
            for key in _chunk_keys(chunk, self.stems, self.skip):
                if key != last:
                    node, last = node.setdefault(key, {}), key
        if last is not None and label not in node.get(_LABELS, ()):
            node[_LABELS] = tuple(sorted([*node.get(_LABELS, ()), label]))

    def find(
        self, words: Words, *, overlapping: bool = False, within: np.ndarray | None = None
    ) -> list[Match]:
        """Matches in order. Of overlapping ones the first wins, and then the longest.

        A phrase that is listed under several labels matches once for each. `within` marks the words
        at which a match may start. Turns in another language have no matches.
        """
        if (self.stems, self.skip) not in words.streams:
            words.streams[self.stems, self.skip] = self._stream(words)
        keys, places = words.streams[self.stems, self.skip]
        opens: Iterable[bool] = map(self._trie.__contains__, keys)
        tried = compress(count(), opens if within is None else within[places].tolist())
        turns, starts, ends = words.places
        matches, reached = [], 0
        for start in tried:
            node, end = self._trie.get(keys[start]), start + 1
            if not node or (keys[end] not in node and _LABELS not in node) or start < reached:
                continue
            first, found = places[start], []
            while node and turns[places[end - 1]] == turns[first]:
                if _LABELS in node:
                    found.append((end, node[_LABELS]))
                node, end = node.get(keys[end]), end + 1
            for end, labels in reversed(found):
                last = places[end - 1]
                for label in labels:
                    matches.append(
                        Match(label, turns[first], starts[first], ends[last], first, last + 1)
                    )
                if not overlapping:
                    reached = end
                    break
        return matches

    def _stream(self, words: Words) -> tuple[list[str], list[int]]:
        """The keys to match, closed by one that no phrase has, and the word of each."""
        dropped = words.is_noise | words.equal("-")
        if any(words.is_foreign):
            dropped |= np.array(words.is_foreign)[words.turns]
        if self.skip:
            dropped |= np.fromiter(map(self.skip.__contains__, words.norms), bool, len(words))
        kept = np.flatnonzero(~dropped)
        hashes = words.stem_keys if self.stems else words.norm_keys
        places = kept[changes(words.turns[kept]) | changes(hashes[kept])].tolist()
        forms = words.stems if self.stems else words.norms
        return [*map(forms.__getitem__, places), " "], places
