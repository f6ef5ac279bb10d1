"""The one way to normalise and stem a word, and the words of a Doc as arrays."""

import re
import threading
import tomllib
from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, LOWER
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string
from spacy.tokens import Doc

from talkturn.transcript import get_column
from talkturn.transcript.alignment import is_retokenized

CACHED_WORDS = 100_000
# What a transcriber adds: [laughs], <UNSURE>, *nods*, (shakes head).
MARK = re.compile(
    r"\[[^\]\n]{0,60}\]|<[^>\n]{0,40}>|\*[a-z][a-z ]{0,40}\*|\(\([^)\n]{0,60}\)\)"
    r"|\((?:\w+ )?(?:nod|shak|shrug|laugh|sigh|paus|cr[yi]|coughs|chuckl|inaud|silen)"
    r"[^)\n]{0,40}\)",
    re.IGNORECASE,
)
# As in "s- slightly".
_BROKEN_OFF = re.compile(r"(?!no-|co-)[a-z]{1,2}-")
_PLAIN_QUOTES = str.maketrans("’‘`´İ", "''''i")
_IRREGULAR = {
    "swollen": "swell", "slept": "sleep", "threw": "throw", "thrown": "throw", "bled": "bleed",
    "lost": "lose", "took": "take", "taken": "take", "drank": "drink", "ate": "eat",
    "eaten": "eat", "felt": "feel", "woke": "wake", "woken": "wake", "fell": "fall",
    "fallen": "fall", "feet": "foot", "teeth": "tooth", "calves": "calf", "has": "is",
    # Snowball would make "over", "tear", "hope" and "forget" of these.
    "overeat": "overeat", "overeating": "overeat", "tearful": "tearful", "hopeful": "hopeful",
    "forgetful": "forgetful",
}  # fmt: skip


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


_DATA = read_data("words.toml")
CLASSES = {name: frozenset(words.split()) for name, words in _DATA["classes"].items()}
_SPELLINGS = {way: word for word, ways in _DATA["spellings"].items() for way in ways.split()}
# `im` and `hes` are cut into two tokens, and the second means nothing alone.
_CLITICS = {"m": "am", "s": "is", "re": "are", "d": "would"}
_BITS = {name: 1 << bit for bit, name in enumerate([*CLASSES, "word", "content", "clitic"])}
_local = threading.local()


def fold(text: str) -> str:
    """Lower case and straight apostrophes, with every character where it was."""
    return text.lower() if text.isascii() else text.translate(_PLAIN_QUOTES).lower()


def normalize(token: str) -> str:
    """One spelling for speech, typing and writing: `n't` is `not`, and `Yeah` is `yes`."""
    word = fold(token)
    return _SPELLINGS.get(word, word)


def stem(token: str) -> str:
    """The Snowball stem of the normal spelling. `has` is `is`, since `'s` may be either."""
    if not hasattr(_local, "stemmer"):  # A stemmer may not be shared between threads.
        from Stemmer import Stemmer

        _local.stemmer = Stemmer("english")
    word = normalize(token)
    return _IRREGULAR.get(word) or _local.stemmer.stemWord(word)


_MERGED_WORD = re.compile(r"\w+?(?=n['’]t\b)|n['’]t\b|['’]\w+|\d+\.\d+|\w+|\S")


class _Form(NamedTuple):
    norm: str
    stem: str
    # The hashes of both, and the bits of the word's classes, as three 64-bit numbers.
    packed: bytes


def _form(token: str) -> _Form:
    norm, root = normalize(token), stem(token)
    bits = sum(_BITS[name] for name, words in CLASSES.items() if norm in words)
    if any(map(str.isalnum, norm)):
        is_content = norm not in STOP_WORDS and not bits & (_BITS["filler"] | _BITS["lead"])
        bits |= _BITS["word"] | _BITS["content"] * is_content | _BITS["clitic"] * (norm in _CLITICS)
    if _BROKEN_OFF.fullmatch(norm):
        bits |= _BITS["hesitation"] | _BITS["filler"]
    if norm[:1].isdigit():
        bits |= _BITS["number"]
    numbers = np.array([hash_string(norm), hash_string(root), bits], dtype=np.uint64)
    return _Form(norm, root, numbers.tobytes())


_forms: dict[int, _Form] = {}


def _forms_of(doc: Doc, keys: list[int]) -> list[_Form]:
    global _forms
    known = _forms = _forms if len(_forms) < CACHED_WORDS else {}
    for key in set(keys).difference(known):
        known[key] = _form(doc.vocab.strings[key])
    return list(map(known.__getitem__, keys))


@cache
def _mask(classes: tuple[str, ...]) -> int:
    return sum(_BITS[name] for name in set(classes))


@cache
def _keys(norms: tuple[str, ...]) -> np.ndarray:
    return np.array([[hash_string(norm)] for norm in norms], dtype=np.uint64)


def _word_table(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """A row for each word, and its token. A token that `merge_entities` made has several words."""
    table = doc.to_array([LOWER, IS_SPACE, IDX, LENGTH]).reshape(-1, 4)
    if not is_retokenized(doc):
        return table, np.arange(len(doc))
    rows, tokens = [], []
    for token, (key, is_space, start, length) in enumerate(table.tolist()):
        text = doc.vocab.strings[key]
        parts = [] if is_space or " " not in text else list(_MERGED_WORD.finditer(text))
        split = [(doc.vocab.strings.add(p[0]), 0, start + p.start(), len(p[0])) for p in parts]
        rows += split or [(key, is_space, start, length)]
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
        self.opens_turn = np.ones(len(self.tokens), dtype=bool)
        self.opens_turn[1:] = self.turns[1:] != self.turns[:-1]
        self._take(_forms_of(doc, table[rows, 0].tolist()))
        self.in_mark = self._find_marks()
        self.bits[self.in_mark] = 0
        self._shifted = {0: self.bits}
        self._in_turn: dict[int, np.ndarray] = {}
        self.streams: dict[Any, tuple[Doc, np.ndarray]] = {}

    def _take(self, forms: list[_Form]) -> None:
        norms, stems, packed = zip(*forms, strict=True) if forms else ((), (), ())
        self.norms: list[str] = list(norms)
        self.stems: list[str] = list(stems)
        numbers = np.frombuffer(bytearray(b"".join(packed)), dtype=np.uint64).reshape(-1, 3)
        for at in np.flatnonzero(numbers[1:, 2] & _BITS["clitic"]).tolist():
            if self.ends[at] == self.starts[at + 1] and norms[at].isalpha():
                form = _form(_CLITICS[norms[at + 1]])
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
        starts, ends, turn_starts = self._places
        first, stop = turn_starts[turn], turn_starts[turn + 1]
        return range(bisect_right(ends, start, first, stop), bisect_left(starts, end, first, stop))

    @cached_property
    def _places(self) -> tuple[list[int], list[int], list[int]]:
        return self.starts.tolist(), self.ends.tolist(), self.turn_starts.tolist()

    def are(self, *classes: str, at: int = 0) -> np.ndarray:
        """Whether each word, or its neighbour `at` places on in the turn, is of these classes."""
        if at not in self._shifted:
            self._shifted[at] = self.shift(self.bits, at)
        return (self._shifted[at] & _mask(classes)).astype(bool)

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
        return self.norm_keys == _keys((norm,))[0]

    def among(self, norms: tuple[str, ...], *, at: int = 0) -> np.ndarray:
        """Whether each word, or its neighbour `at` places on, is one of a few."""
        found = (self.norm_keys == _keys(norms)).any(axis=0)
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
