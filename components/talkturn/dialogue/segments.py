"""Sentences, utterances and clauses all have this form."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

import numpy as np

from talkturn.dialogue.arrays import following
from talkturn.dialogue.words import Words


class Place(NamedTuple):
    """Characters `start` to `end` of a turn's text."""

    turn: int
    start: int
    end: int


def any_in(values: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Whether each segment has a word of which `values` is true."""
    return np.logical_or.reduceat(values, firsts) if len(firsts) else values[:0]


def only_fillers(words: Words, firsts: np.ndarray, *also: str) -> np.ndarray:
    return ~any_in(words.is_word & ~words.are("filler", *also) & ~words.is_noise, firsts)


class Segments:
    """Parallel lists, with an item for each segment. Together the segments cover every word.

    Tokens count from the start of the Doc, characters from that of the turn.
    """

    def __init__(self, words: Words, firsts: np.ndarray, asks: np.ndarray) -> None:
        self._words, self.firsts = words, firsts
        lasts = following(firsts, len(words)) - 1
        self.first_words: list[int] = firsts.tolist()
        self.end_words: list[int] = (lasts + 1).tolist()
        self.turns: list[int] = words.turns[firsts].tolist()
        self.first_tokens: list[int] = words.tokens[firsts].tolist()
        self.end_tokens: list[int] = (words.tokens[lasts] + 1).tolist()
        self.starts: list[int] = words.starts[firsts].tolist()
        self.ends: list[int] = words.ends[lasts].tolist()
        self.is_question: list[bool] = asks.tolist()

    def __len__(self) -> int:
        return len(self.turns)

    @cached_property
    def texts(self) -> list[str]:
        places = zip(self.turns, self.starts, self.ends, strict=True)
        return [self._words.texts[turn][start:end] for turn, start, end in places]

    @cached_property
    def is_filler(self) -> list[bool]:
        """Nothing but words like "okay", "yeah" and "mm-hmm", which may still be an answer."""
        return only_fillers(self._words, self.firsts).tolist()

    def of_turn(self, turn: int) -> range:
        return range(bisect_left(self.turns, turn), bisect_left(self.turns, turn + 1))

    def of_word(self, word: int) -> int:
        return bisect_right(self.first_words, word) - 1

    def at(self, turn: int, char: int) -> int:
        """The segment that holds a character of a turn that is not empty."""
        inside = self.of_turn(turn)
        return max(bisect_right(self.starts, char, inside.start, inside.stop) - 1, inside.start)

    def place(self, index: int) -> Place:
        return Place(self.turns[index], self.starts[index], self.ends[index])

    def words(self, index: int) -> range:
        return range(self.first_words[index], self.end_words[index])

    def norms(self, index: int) -> list[str]:
        """Normal spellings, with punctuation."""
        return self._words.norms[self.first_words[index] : self.end_words[index]]
