"""The stretches of talk that the detector reads: short turns whole, and others by the sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from talkturn.dialogue import Dialogue, Match, Place
from talkturn.features import TurnFeatures
from talkturn.features.ngrams import KeyRows, hash_ngrams, token_ranges
from talkturn.phq9.items import ITEM_NAMES
from talkturn.phq9.lexicon import KINDS, Lexicon

# In words and punctuation: enough to hold "but that was years ago", and not to lose one symptom.
LONGEST_PASSAGE = 36


def _first_words(dialogue: Dialogue) -> Iterator[int]:
    sentences, clauses = dialogue.sentences, dialogue.clauses
    firsts, ends = sentences.first_words, sentences.end_words
    for _, group in groupby(range(len(sentences)), sentences.turns.__getitem__):
        said = list(group)
        is_short = ends[said[-1]] - firsts[said[0]] <= LONGEST_PASSAGE
        if is_short and not any(sentences.is_question[said[0] : said[-1] + 1]):
            yield firsts[said[0]]
            continue
        for index in said:
            yield (first := firsts[index])
            if ends[index] - first > LONGEST_PASSAGE:
                for clause in range(
                    clauses.of_word(first) + 1, clauses.of_word(ends[index] - 1) + 1
                ):
                    if clauses.end_words[clause] - first > LONGEST_PASSAGE:
                        yield (first := clauses.first_words[clause])


class Passages:
    """A row for each passage. Together they cover the words of a dialogue."""

    def __init__(self, dialogue: Dialogue, features: TurnFeatures, lexicon: Lexicon) -> None:
        self.dialogue, self.features, self.words = dialogue, features, dialogue.words
        self.first_words = list(_first_words(dialogue))
        self.end_words = [*self.first_words, len(self.words)][1:]
        self.turns: list[int] = self.words.turns[self.first_words].tolist()
        self._is_spoken = self.words.is_word & ~self.words.is_noise
        self.spoken = self.spoken_in(self.first_words, self.end_words)
        # The items' phrases by row and item, and the lexicon's other phrases by row and kind.
        self.matches: dict[tuple[int, int], list[Match]] = {}
        self.context: dict[tuple[int, str], list[Match]] = {}
        self.match_flags = np.zeros((len(self), len(ITEM_NAMES), len(KINDS)), np.float32)
        for match in lexicon.find(self.words):
            row, (section, kind, *_) = self.of_word(match.first_word), match.label.split()
            if section in ITEM_NAMES:
                item = ITEM_NAMES.index(section)
                self.matches.setdefault((row, item), []).append(match)
                self.match_flags[row, item, KINDS.index(kind)] = 1
            else:
                self.context.setdefault((row, kind), []).append(match)

    def __len__(self) -> int:
        return len(self.first_words)

    def of_word(self, word: int) -> int:
        return bisect_right(self.first_words, word) - 1

    def of_place(self, place: Place) -> int:
        return self.of_word(self.words.between(*place).start)

    def of_turn(self, turn: int) -> range:
        return range(bisect_left(self.turns, turn), bisect_right(self.turns, turn))

    def place(self, row: int) -> Place:
        start, end = (
            self.words.starts[self.first_words[row]],
            self.words.ends[self.end_words[row] - 1],
        )
        return Place(self.turns[row], int(start), int(end))

    def is_whole_turn(self, row: int) -> bool:
        return len(self.of_turn(self.turns[row])) == 1

    def asks(self, row: int) -> bool:
        sentences = self.dialogue.sentences
        return sentences.is_question[sentences.of_word(self.first_words[row])]

    def spoken_in(self, firsts: list[int], ends: list[int]) -> KeyRows:
        """The words of each range, less punctuation, hesitations and transcribers' marks."""
        words = token_ranges(firsts, ends)
        return words.where(self._is_spoken[words.keys])

    def ngrams_of(self, words: KeyRows) -> KeyRows:
        return hash_ngrams(self.stems_of(words))

    def stems_of(self, words: KeyRows) -> KeyRows:
        return KeyRows(self.words.stem_keys[words.keys], words.rows, words.count)

    def word_vectors(self, words: np.ndarray) -> np.ndarray:
        types = self.features.words.token_types[self.words.tokens[words]]
        return self.features.words.type_vectors[types]

    @cached_property
    def vectors(self) -> np.ndarray:
        tokens = KeyRows(self.words.tokens[self.spoken.keys], self.spoken.rows, len(self))
        return self.features.words.vectors_of(tokens)

    @property
    def flags(self) -> np.ndarray:
        return self.match_flags.reshape(len(self), -1)

    @property
    def dense(self) -> np.ndarray:
        """The network's input. Unit vectors are scaled so that their values are near 1."""
        encoded = [self.encoded * 8] if self.features.encoder else []
        return np.hstack([self.flags, self.vectors * 5, *encoded])

    @cached_property
    def encoded(self) -> np.ndarray:
        """Both layers of the encoder, or the static vectors if there is none."""
        if self.features.encoder is None:
            return self.vectors
        return self.features.spans([self.place(row) for row in range(len(self))]).encoded


def passage_ngrams(conversations: Sequence[Passages]) -> KeyRows:
    """A row for each passage, one conversation after another."""
    return hash_ngrams(KeyRows.stack([each.stems_of(each.spoken) for each in conversations]))
