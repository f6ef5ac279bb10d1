"""Finding listed phrases in speech, with spaCy's PhraseMatcher."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.attrs import NORM
from spacy.lang.en import English
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.matcher import PhraseMatcher
from spacy.strings import hash_string
from spacy.tokens import Doc
from spacy.vocab import Vocab

from talkturn.dialogue.arrays import changes, previous
from talkturn.dialogue.forms import CLASSES, normalize, stem
from talkturn.dialogue.words import Words

_VOCAB = Vocab()
# A Doc is made much faster from hashes than from strings.
_ANY_WORD: Any = _VOCAB["x"].orth
_BETWEEN_TURNS = 1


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
def _chunk_keys(chunk: str, stems: bool, skip: frozenset[str]) -> tuple[int, ...]:
    form, dropped = stem if stems else normalize, {"-", *skip, *CLASSES["hesitation"]}
    is_one_token = chunk.isascii() and chunk.isalpha() and chunk not in TOKENIZER_EXCEPTIONS
    tokens = [chunk] if is_one_token else [token.text for token in english().tokenizer(chunk)]
    return tuple(hash_string(form(token)) for token in tokens if normalize(token) not in dropped)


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
        self._labels = {hash_string(label): label for label in phrases}
        self._matcher: Any = PhraseMatcher(_VOCAB, attr="NORM")
        for label, listed in self.phrases.items():
            patterns: Any = [keys for phrase in listed for keys in self._keys(phrase)]
            self._matcher.add(label, patterns)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.phrases, self.stems, self.skip)

    def _keys(self, phrase: str) -> Iterable[list[int]]:
        for chunks in product(*(chunk.split("|") for chunk in phrase.split())):
            keys = [key for chunk in chunks for key in _chunk_keys(chunk, self.stems, self.skip)]
            yield [key for at, key in enumerate(keys) if keys[at - 1 : at] != [key]]

    def find(
        self, words: Words, *, overlapping: bool = False, within: np.ndarray | None = None
    ) -> list[Match]:
        """Matches in order. Of overlapping ones the first wins, and then the longest.

        A phrase that is listed under several labels matches once for each. `within` marks the words
        at which a match may start. Turns in another language have no matches.
        """
        if (self.stems, self.skip) not in words.streams:
            words.streams[self.stems, self.skip] = self._stream(words)
        stream, places = words.streams[self.stems, self.skip]
        kept: list[tuple[int, int, str]] = []
        for start, back, label in sorted(
            (start, -end, self._labels[key])
            for key, start, end in self._matcher(stream)
            if within is None or within[places[start]]
        ):
            if overlapping or not kept or start >= kept[-1][1] or kept[-1][:2] == (start, -back):
                kept.append((start, -back, label))
        if not kept:
            return []
        starts, ends, labels = zip(*kept, strict=True)
        firsts, lasts = places[list(starts)], places[np.array(ends) - 1]
        columns = words.turns[firsts], words.starts[firsts], words.ends[lasts], firsts, lasts + 1
        return list(map(Match, labels, *(column.tolist() for column in columns)))

    def _stream(self, words: Words) -> tuple[Doc, np.ndarray]:
        """A Doc whose norms are the keys to match, and the word that each token stands for."""
        keys = words.stem_keys if self.stems else words.norm_keys
        dropped = words.is_noise | words.equal("-")
        if any(words.is_foreign):
            dropped |= np.array(words.is_foreign)[words.turns]
        if self.skip:
            dropped |= np.fromiter(map(self.skip.__contains__, words.norms), bool, len(words))
        places = np.flatnonzero(~dropped)
        same_turn = ~changes(words.turns[places])
        is_new = ~same_turn | (keys[places] != previous(keys[places]))
        places, same_turn = places[is_new], same_turn[is_new]
        slots = np.arange(len(places)) + np.cumsum(~same_turn)
        size = int(slots[-1]) + 1 if len(slots) else 0
        norms, stands_for = np.full(size, _BETWEEN_TURNS, dtype=np.uint64), np.zeros(size, int)
        norms[slots], stands_for[slots] = keys[places], places
        return Doc(_VOCAB, words=[_ANY_WORD] * size).from_array(
            [NORM], cast(Any, norms)
        ), stands_for


def _rebuild(phrases: Mapping[str, list[str]], stems: bool, skip: frozenset[str]) -> Phrases:
    return Phrases(phrases, stems=stems, skip=skip)
