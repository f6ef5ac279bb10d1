"""Finds the sentences and questions of unpunctuated speech, as learned from punctuated speech.

A quotation must begin and end well, so this asks more of a cut than the shared splitter does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from talkturn.features.ngrams import KeyRows, combine, hash_ngrams
from talkturn.learning.linear import LinearModel, sigmoid
from talkturn.summary.compression import CLAUSE_STARTS
from talkturn.summary.word_table import WordTable
from talkturn.summary.words import CLASSES, is_number, keys_of

# Each feature of a gap is the words at these places; the gap follows word 0.
WINDOWS = (
    *((place,) for place in range(-2, 5)),
    *((place, place + 1) for place in range(-2, 3)),
    (-1, 0, 1),
    (0, 1, 2),
    (1, 2, 3),
)
REACH = 4
TABLE_BITS = 17
# The chance of a sentence end above which to cut, and above which to cut what is still too long.
CUT, CUT_IF_LONG = 0.38, 0.12
LONG_SENTENCE = 30
# No cut may part a negation from what it covers, or a dose from its drug.
NEVER_LAST = (CLASSES["negations"] | CLASSES["dangling"]) - {"nothing", "none"}
NEGATION_REACH = 8
FRESH_STARTS = CLAUSE_STARTS | {"your", "my", "there", "on", "now", "this"}
NEVER_FIRST = frozenset({"or", "nor", "of", "not", "daily", "every", "per", "as"})
# These open the next sentence, where the model would end one with them.
LINKS = frozenset({"however", "also", "so", "then", "and", "but"})


def _gap_features(words: KeyRows) -> np.ndarray:
    """Places in the table of weights: a row for each window, a column for each word."""
    places = np.arange(len(words.keys)) + REACH * (words.rows + 1)
    padded = np.zeros(len(places) + REACH * (words.count + 1), dtype=np.uint64)
    padded[places] = words.keys
    at = {shift: padded[places + shift] for shift in range(-REACH, REACH + 1)}
    features = np.empty((len(WINDOWS), len(places)), dtype=np.uint64)
    for number, window in enumerate(WINDOWS):
        hashes: Any = np.uint64(number + 1)
        for shift in window:
            hashes = combine(hashes, at[shift])
        features[number] = combine(hashes, np.uint64(0))
    return (features >> np.uint64(64 - TABLE_BITS)).astype(np.int32)


def _stops(words: list[str], keys: list[str]) -> list[bool]:
    """Whether each word ends a sentence. A tag, as in "..., okay?", is a sentence of its own."""
    return [
        (word[-1] in ".?!" and word[-2:] != "..")
        or (word[-1] == "," and after in ("okay", "alright"))
        for word, after in zip(words, [*keys[1:], ""], strict=True)
    ]


def _question_features(sentences: Sequence[list[str]]) -> tuple[KeyRows, np.ndarray]:
    return hash_ngrams(WordTable(sentences).hashes), np.zeros((len(sentences), 0))


@dataclass(frozen=True)
class Punctuator:
    gap_weights: np.ndarray
    gap_bias: float
    questions: LinearModel

    @classmethod
    def fit(cls, turns: Iterable[list[str]]) -> Self:
        """Learn from the words of turns. Those without a final mark are passed over."""
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        turn_keys, sentences, ends, asks = [], [], [], []
        for words in turns:
            if words and words[-1][-1] in ".?!":
                turn_keys.append(keys := keys_of(words))
                ends += (stops := _stops(words, keys))
                for start, end in pairwise([0, *(np.flatnonzero(stops) + 1)]):
                    sentences.append(keys[start:end])
                    asks.append(words[end - 1][-1] == "?")
        features = _gap_features(WordTable(turn_keys).hashes).T.ravel()
        rows = np.arange(0, len(features) + 1, len(WINDOWS))
        inputs = csr_matrix((np.ones(len(features)), features, rows), (len(ends), 2**TABLE_BITS))
        options = {"solver": "liblinear", "dual": True, "tol": 0.1, "random_state": 0}
        gaps = LogisticRegression(C=0.2, **options).fit(inputs, ends)
        questions = LinearModel.fit(
            LogisticRegression(C=10, **options),
            *_question_features(sentences),
            np.array(asks),
            max_keys=8000,
        )
        return cls(gaps.coef_[0].astype(np.float16), float(gaps.intercept_[0]), questions)

    def sentence_ends(self, stretches: Sequence[list[str]]) -> list[list[int]]:
        """For each stretch of keys, the index after the last word of each sentence."""
        features = _gap_features(WordTable(stretches).hashes)
        odds = self.gap_weights[features].sum(axis=0, dtype=np.float32) + self.gap_bias
        chances = np.pad(sigmoid(odds), 1)
        starts = np.cumsum([0, *(len(keys) for keys in stretches)])
        chances[starts] = 0
        # An end may fall before or after a word like "now": the likelier gap takes both chances.
        rival = np.maximum(chances[:-2], chances[2:])
        pooled = np.where(chances[1:-1] >= rival, chances[1:-1] + rival, 0)
        gaps = np.flatnonzero(pooled > CUT_IF_LONG)
        rows = np.searchsorted(starts, gaps, side="right") - 1
        likely: list[list[tuple[float, int]]] = [[] for _ in stretches]
        ends = gaps + 1 - starts[rows]
        for row, chance, end in zip(
            rows.tolist(), pooled[gaps].tolist(), ends.tolist(), strict=True
        ):
            end -= end > 1 and stretches[row][end - 1] in LINKS
            if _may_part(stretches[row], end) and (not likely[row] or likely[row][-1][1] < end):
                likely[row].append((chance, end))
        return [_cut(gaps, len(keys)) for gaps, keys in zip(likely, stretches, strict=True)]

    def are_questions(self, sentences: Sequence[list[str]]) -> list[bool]:
        return (self.questions.scores(*_question_features(sentences))[:, 1] > 0).tolist()

    def get_state(self) -> dict[str, Any]:
        return {**vars(self), "questions": self.questions.get_state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**{**state, "questions": LinearModel.from_state(state["questions"])})


def _cut(gaps: list[tuple[float, int]], length: int) -> list[int]:
    """Cut at every likely gap, and at the best gap of what would still be too long."""
    ends = [0]
    spare: list[tuple[float, int]] = []
    for chance, end in [*gaps, (1.0, length)]:
        while spare and end - ends[-1] > LONG_SENTENCE:
            ends.append(max(spare)[1])
            spare = [gap for gap in spare if gap[1] - ends[-1] > REACH]
        if chance > CUT:
            ends.append(end)
            spare = []
        elif end - ends[-1] > REACH:
            spare.append((chance, end))
    return ends[1:]


def _may_part(keys: list[str], end: int) -> bool:
    before, after = keys[end - 1], keys[end]
    if before in NEVER_LAST or after in NEVER_FIRST or is_number(after):
        return False
    recent = keys[max(end - NEGATION_REACH, 0) : end]
    return after in FRESH_STARTS or (
        CLASSES["negations"].isdisjoint(recent) and not is_number(before)
    )
