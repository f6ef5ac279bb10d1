"""The learned part: what a passage is about, what it says of that, and what a reply means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from talkturn.dialogue import MAYBE, NO, NOTHING, YES
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel, sigmoid, softmax
from talkturn.phq9.items import SUICIDE
from talkturn.phq9.lexicon import ADDED
from talkturn.phq9.mentions import FLAG, VECTOR, Mention, featurize_mentions, find_mentions
from talkturn.phq9.passages import Passages

Probs = dict[str, float]

# The model of words keeps a say, since it alone has seen every passage that is about nothing.
ENCODER_SHARE = 0.7
# A passage is read for what it says of an item if it is this likely to be about it.
WORTH_READING = 0.05
# A phrase from a user's lexicon is taken to be about its item, though training never saw it.
ADDED_PHRASE = 0.95


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    model: LinearModel

    def __call__(self, ngrams: KeyRows, dense: np.ndarray) -> list[Probs]:
        probs = softmax(self.model.scores(ngrams, dense)).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in probs]


def featurize_replies(
    passages: Passages, rows: Sequence[int], polarities: Sequence[str]
) -> tuple[KeyRows, np.ndarray]:
    ends = [passages.end_words[row] for row in rows]
    words = passages.spoken_in([passages.first_words[row] for row in rows], ends)
    flags = np.array(polarities)[:, None] == np.array([YES, NO, MAYBE, NOTHING])
    return passages.ngrams_of(words), np.hstack([flags * FLAG, passages.encoded[rows] * VECTOR])


def logit(probs: Any) -> Any:
    probs = np.clip(probs, 1e-4, 1 - 1e-4)
    return np.log(probs / (1 - probs))


@dataclass(frozen=True)
class Detector:
    """`classifiers` has one for each role's mentions, and one for the replies to each frame.

    `scaling` has Platt's slope and intercept for suicide, and for the other items.
    """

    by_words: LinearModel
    by_encoder: LinearModel | None
    classifiers: dict[str, Classifier]
    scaling: Sequence[Sequence[float]] = ((1.0, 0.0), (1.0, 0.0))

    def relevance(self, passages: Passages) -> np.ndarray:
        """The probability that each passage is about each item."""
        scores = self.by_words.scores(passages.ngrams, passages.lexical)
        if self.by_encoder is not None:
            dense = np.hstack([passages.lexical, passages.encoded])
            scores += ENCODER_SHARE * (self.by_encoder.scores(passages.ngrams, dense) - scores)
        probs = sigmoid(scores)
        # Wording that is plainly about one item is often a little like that of another.
        rivals = np.sqrt(probs / probs.max(axis=1, keepdims=True))
        probs *= np.where(passages.match_flags.any(axis=2), 1, rivals)
        for place, matches in passages.matches.items():
            if any(match.label.endswith(ADDED) for match in matches):
                probs[place] = max(probs[place], ADDED_PHRASE)
        return probs

    def mentions(self, passages: Passages, wanted: np.ndarray) -> list[Mention]:
        """In the rows and of the items where `wanted` is true."""
        directions = self.by_words.dense_weights[: passages.vectors.shape[1]].T
        return [
            mention
            for row, item in np.argwhere(wanted).tolist()
            for mention in find_mentions(passages, row, item, directions[item])
        ]

    def read(self, role: str, passages: Passages, mentions: Sequence[Mention]) -> list[Probs]:
        """The probability of each label, if the mention's passage is about its item."""
        return self.classifiers[role](*featurize_mentions(passages, mentions)) if mentions else []

    def reply(self, passages: Passages, row: int, polarity: str, frames: Probs) -> Probs:
        """The probability of each status, over the ways in which the question may be framed."""
        features = featurize_replies(passages, [row], [polarity])
        probs: Probs = {}
        for frame, weight in frames.items():
            for status, prob in self.classifiers[frame](*features)[0].items():
                probs[status] = probs.get(status, 0) + prob * weight / sum(frames.values())
        return probs

    def calibrated(self, item: int, prob: float) -> float:
        slope, intercept = self.scaling[item != SUICIDE]
        return float(sigmoid(slope * logit(prob) + intercept))

    def get_state(self) -> dict[str, Any]:
        return {
            "by_words": self.by_words.get_state(),
            "by_encoder": self.by_encoder and self.by_encoder.get_state(),
            "classifiers": {
                name: [each.labels, each.model.get_state()]
                for name, each in self.classifiers.items()
            },
            "scaling": self.scaling,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(
            LinearModel.from_state(state["by_words"]),
            state["by_encoder"] and LinearModel.from_state(state["by_encoder"]),
            {
                name: Classifier(labels, LinearModel.from_state(model))
                for name, (labels, model) in state["classifiers"].items()
            },
            state["scaling"],
        )
