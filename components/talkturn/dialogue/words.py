"""The words of a Doc as arrays."""

import re
from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from typing import Any

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, LOWER
from spacy.strings import hash_string
from spacy.tokens import Doc

from talkturn.dialogue.arrays import changes
from talkturn.dialogue.forms import BITS, CLITICS, Form, form_of, forms_of, mask
from talkturn.transcript import get_column
from talkturn.transcript.alignment import is_retokenized

# What a transcriber adds: [laughs], <UNSURE>, *nods*, (shakes head).
MARK = re.compile(
    r"\[[^\]\n]{0,60}\]|<[^>\n]{0,40}>|\*[a-z][a-z ]{0,40}\*|\(\([^)\n]{0,60}\)\)"
    r"|\((?:\w+ )?(?:nod|shak|shrug|laugh|sigh|paus|cr[yi]|coughs|chuckl|inaud|silen)"
    r"[^)\n]{0,40}\)",
    re.IGNORECASE,
)
_MERGED_WORD = re.compile(r"\w+?(?=n['’]t\b)|n['’]t\b|['’]\w+|\d+\.\d+|\w+|\S")


@cache
def _key(norm: str) -> np.ndarray:
    return np.array(hash_string(norm), dtype=np.uint64)


@cache
def _keys(norms: tuple[str, ...]) -> np.ndarray:
    return np.array([[hash_string(norm)] for norm in norms], dtype=np.uint64)


def _word_table(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """A row for each word, and its token. A token that `merge_entities` made has several words."""
    table = doc.to_array([LOWER, IS_SPACE, IDX, LENGTH]).reshape(-1, 4)
    if not is_retokenized(doc):
        return table, np.arange(len(doc))
    rows: list[tuple[Any, ...]] = []
    tokens = []
    for token, (key, is_space, start, length) in enumerate(table.tolist()):
        text = doc.vocab.strings[key]
        parts = [] if is_space or " " not in text else list(_MERGED_WORD.finditer(text))
        split = [(doc.vocab.strings.add(p[0]), 0, start + p.start(), len(p[0])) for p in parts]
        rows += split
        rows += [] if split else [(key, is_space, start, length)]
        tokens += [token] * max(len(split), 1)
    return np.array(rows, dtype=np.uint64), np.array(tokens)


class Words:
    """The tokens of all turns in a row, punctuation included and white space left out.

    `tokens` are places in the Doc. `starts` and `ends` count characters within the turn's text.
    """

    def __init__(self, doc: Doc) -> None:
        table, tokens = _word_table(doc)
        self.texts: list[str] = get_column(doc, "text")
        # For each turn, whether a reader found it to be in another language.
        self.is_foreign = [english is False for english in get_column(doc, "english")]
        places = table[:, 2:].astype(np.int64)
        offsets = np.array([*get_column(doc, "offset"), 0])
        lengths = np.array([*map(len, self.texts), 0])
        turns = np.searchsorted(offsets[:-1], places[:, 0], side="right") - 1
        starts = places[:, 0] - offsets[turns]
        rows = np.flatnonzero((starts < lengths[turns]) & (table[:, 1] == 0))
        self.tokens, self.turns, self.starts = tokens[rows], turns[rows], starts[rows]
        self.ends = np.minimum(self.starts + places[rows, 1], lengths[self.turns])
        # The first word of each turn, and the end of the last.
        self.turn_starts = np.searchsorted(self.turns, np.arange(len(self.texts) + 1))
        self._turn_starts = self.turn_starts.tolist()
        self.opens_turn = changes(self.turns)
        self._take(forms_of(doc, table[rows, 0].tolist()))
        self.in_mark = self._find_marks()
        self.bits[self.in_mark] = 0
        self._shifted = {0: self.bits}
        self._in_turn: dict[int, np.ndarray] = {}
        self.streams: dict[Any, tuple[Doc, np.ndarray]] = {}

    def _take(self, forms: list[Form]) -> None:
        norms, stems, packed = zip(*forms, strict=True) if forms else ((), (), ())
        self.norms: list[str] = list(norms)
        self.stems: list[str] = list(stems)
        numbers = np.frombuffer(bytearray(b"".join(packed)), dtype=np.uint64).reshape(-1, 3)
        for at in np.flatnonzero(numbers[1:, 2] & BITS["clitic"]).tolist():
            if self.ends[at] == self.starts[at + 1] and norms[at].isalpha():
                form = form_of(CLITICS[norms[at + 1]])
                self.norms[at + 1], self.stems[at + 1] = form.norm, form.stem
                numbers[at + 1] = np.frombuffer(form.packed, dtype=np.uint64)
        self.norm_keys, self.stem_keys = numbers[:, 0].copy(), numbers[:, 1].copy()
        self.bits = numbers[:, 2].astype(np.int64)

    def _find_marks(self) -> np.ndarray:
        in_mark = np.zeros(len(self), dtype=bool)
        for turn, text in enumerate(self.texts):
            if "[" in text or "<" in text or "(" in text or "*" in text:
                for mark in MARK.finditer(text):
                    inside = self.between(turn, *mark.span())
                    in_mark[inside.start : inside.stop] = True
        return in_mark

    def __len__(self) -> int:
        return len(self.tokens)

    def between(self, turn: int, start: int, end: int) -> range:
        """The words that overlap these characters of a turn."""
        _, starts, ends = self.places
        first, stop = self._turn_starts[turn : turn + 2]
        return range(bisect_right(ends, start, first, stop), bisect_left(starts, end, first, stop))

    @cached_property
    def places(self) -> tuple[list[int], list[int], list[int]]:
        """`turns`, `starts` and `ends` as lists, from which single items come much faster."""
        return self.turns.tolist(), self.starts.tolist(), self.ends.tolist()

    def are(self, *classes: str, at: int = 0) -> np.ndarray:
        """Whether each word, or its neighbour `at` places on in the turn, is of these classes."""
        if at not in self._shifted:
            self._shifted[at] = self.shift(self.bits, at)
        return (self._shifted[at] & mask(classes)).astype(bool)

    def shift(self, values: np.ndarray, at: int) -> np.ndarray:
        """For each word, the value of its neighbour `at` places on, or 0 outside the turn."""
        to, source = slice(None, -abs(at)), slice(abs(at), None)
        if abs(at) not in self._in_turn:
            self._in_turn[abs(at)] = self.turns[to] == self.turns[source]
        if at < 0:
            to, source = source, to
        shifted = np.zeros(len(values), values.dtype)
        np.multiply(values[source], self._in_turn[abs(at)], out=shifted[to])
        return shifted

    def equal(self, norm: str) -> np.ndarray:
        return self.norm_keys == _key(norm)

    def among(self, norms: tuple[str, ...], *, at: int = 0) -> np.ndarray:
        """Whether each word, or its neighbour `at` places on, is one of a few."""
        found = np.logical_or.reduce(self.norm_keys == _keys(norms))
        return self.shift(found, at) if at else found

    @cached_property
    def is_word(self) -> np.ndarray:
        """Neither punctuation nor part of a transcriber's mark."""
        return self.are("word")

    @cached_property
    def is_content(self) -> np.ndarray:
        """A word that is neither a stop word nor a filler."""
        return self.are("content")

    @cached_property
    def is_said(self) -> np.ndarray:
        """A word that is neither noise nor a lead like "okay" or "so"."""
        return self.is_word & ~self.are("lead") & ~self.is_noise

    @cached_property
    def opens_question(self) -> np.ndarray:
        """A word that would open a question, if it stood first."""
        return (
            self.are("auxiliary") & self.are("subject", at=1)
            | self.are("wh") & self.are("auxiliary", "after_wh", at=1)
            | self.are("request") & self.are("us", at=1)
        )

    @cached_property
    def is_noise(self) -> np.ndarray:
        """Marks, hesitations, "you know", "I mean", and the commas around them."""
        aside = self.equal("you") & self.shift(self.equal("know"), 1)
        aside &= ~self.are("auxiliary", "subordinator", "first_person", at=-1)
        aside &= ~self.are("wh", "determiner", at=2) | self.are("pause", at=-1)
        aside |= self.equal("i") & self.shift(self.equal("mean"), 1)
        is_ward = self.equal("er")
        for at in np.flatnonzero(is_ward).tolist():
            is_capital = self.texts[self.turns[at]].startswith("ER", self.starts[at])
            is_ward[at] = is_capital or self.norms[at - 1] == "the"
        noise = self.are("hesitation") & ~is_ward | aside | self.shift(aside, -1) | self.in_mark
        return noise | self.equal(",") & (self.shift(noise, 1) | self.shift(noise, -1))
