"""The learned part: what a passage is about, what it claims, and what a reply means."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.features import TurnFeatures
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel, sigmoid
from talkturn.phq9.classifier import Classifier, hash_clues
from talkturn.phq9.clues import mention_clues, reply_clues
from talkturn.phq9.items import ITEMS
from talkturn.phq9.lexicon import KINDS
from talkturn.phq9.passages import Passages

# The encoder reads part of a long turn only if the words alone give it this chance.
GATE = 0.01
# The model of words keeps a say, as it alone has seen every irrelevant passage.
ENCODER_SHARE = 0.7
# A passage is read for its claim on an item if it is this likely to be about it.
WORTH_READING = 0.08
# A phrase from a user's lexicon is taken to be about its item, though training never saw it.
USER_PHRASE = 0.95


def word_features(passages: Passages) -> np.ndarray:
    return np.hstack([passages.vectors, passages.match_flags])


def select_rows(bags: KeyRows, rows: list[int]) -> KeyRows:
    """`rows` is sorted."""
    kept = bags.where(np.isin(bags.rows, rows))
    return KeyRows(kept.keys, np.searchsorted(rows, kept.rows), len(rows))


def encoded_features(passages: Passages, rows: list[int]) -> tuple[KeyRows, np.ndarray]:
    dense = np.hstack([passages.embeddings(rows), passages.match_flags[rows]])
    return select_rows(passages.ngrams, rows), dense


def key_token(by_words: LinearModel, passages: Passages, row: int, item: int) -> int:
    """The token that the item's mention stands on: its phrase, or else its likeliest word."""
    if matches := passages.matches.get((row, item)):
        return min(matches, key=lambda match: match.kind).start
    tokens = passages.word_tokens(row)
    vectors = passages.features.type_vectors[passages.features.token_types[tokens]]
    return int(tokens[np.argmax(vectors @ by_words.dense_weights[: vectors.shape[1], item])])


def mention_features(
    by_words: LinearModel, passages: Passages, mentions: list[tuple[int, int]]
) -> tuple[KeyRows, np.ndarray]:
    clues = (
        mention_clues(passages, row, item, key_token(by_words, passages, row, item))
        for row, item in mentions
    )
    return hash_clues(clues), passages.embeddings([row for row, _ in mentions])


def reply_features(passages: Passages, rows: list[int]) -> tuple[KeyRows, np.ndarray]:
    clues = hash_clues(reply_clues(passages.spellings(row)) for row in rows)
    return clues, passages.embeddings(rows)


@dataclass(frozen=True)
class Detector:
    """`classifiers` has one for each role's mentions, and one for replies to each frame."""

    by_words: LinearModel
    by_encoder: LinearModel | None
    classifiers: dict[str, Classifier]

    def check(self, features: TurnFeatures) -> None:
        width = len(self.by_words.dense_weights) - len(ITEMS) * len(KINDS)
        same_vectors = features.vocab.vectors.shape[1] == width
        if not same_vectors or (features.encoder is None) != (self.by_encoder is None):
            raise TalkturnError(
                "The PHQ-9 detector was trained with other word vectors or another encoder. "
                "Train it again from configs/phq9.cfg with those of this pipeline."
            )

    def relevance(self, passages: Passages) -> np.ndarray:
        """The chance that each passage is about each item."""
        scores = self.by_words.scores(passages.ngrams, word_features(passages))
        if self.by_encoder is not None:
            passes = (sigmoid(scores.max(axis=1)) > GATE).tolist()
            rows = [row for row, ok in enumerate(passes) if ok or passages.is_whole_turn(row)]
            encoded = self.by_encoder.scores(*encoded_features(passages, rows))
            scores[rows] += ENCODER_SHARE * (encoded - scores[rows])
        chances = sigmoid(scores)
        # Wording that is plainly about one item is often a little like that of another.
        rivals = np.sqrt(chances / chances.max(axis=1, keepdims=True))
        named = passages.match_flags.reshape(*chances.shape, len(KINDS)).any(axis=2)
        chances *= np.where(named, 1, rivals)
        for place, matches in passages.matches.items():
            if any(match.from_user for match in matches):
                chances[place] = max(chances[place], USER_PHRASE)
        chances[passages.words.lengths == 0] = 0
        return chances

    def claims(
        self, role: str, passages: Passages, mentions: list[tuple[int, int]]
    ) -> list[dict[str, float]]:
        """For each row and item, the chance of each label if the row is about the item."""
        if not mentions:
            return []
        features = mention_features(self.by_words, passages, mentions)
        return self.classifiers[role](*features)

    def reply(self, passages: Passages, row: int, frames: dict[str, float]) -> dict[str, float]:
        """The chance of each status, summed over the ways that the question may be framed."""
        features = reply_features(passages, [row])
        chances: dict[str, float] = {}
        for frame, weight in frames.items():
            for status, chance in self.classifiers[frame](*features)[0].items():
                chances[status] = chances.get(status, 0) + weight * chance
        return chances

    def get_state(self) -> dict[str, Any]:
        return {
            "by_words": self.by_words.get_state(),
            "by_encoder": self.by_encoder and self.by_encoder.get_state(),
            "classifiers": {name: vars(each) for name, each in self.classifiers.items()},
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(
            LinearModel.from_state(state["by_words"]),
            state["by_encoder"] and LinearModel.from_state(state["by_encoder"]),
            {name: Classifier(**each) for name, each in state["classifiers"].items()},
        )
