"""The learned part: what a passage is about, what it says of that, and what a reply means."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import log
from typing import Any, NamedTuple, Self

import numpy as np
from thinc.api import Model

from talkturn.dialogue import MAYBE, NO, NOTHING, YES
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel, sigmoid, softmax
from talkturn.phq9.items import SUICIDE
from talkturn.phq9.lexicon import ADDED, TOPIC
from talkturn.phq9.mentions import FLAG, GUESS, VECTOR, Mention, featurize_mentions, find_mentions
from talkturn.phq9.network import build_network
from talkturn.phq9.passages import Passages, passage_ngrams

Probs = dict[str, float]

# The rest of the say goes to the logistic regression on n-grams.
NETWORK_SHARE = 0.55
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


class Setting(NamedTuple):
    """A passage is an aside if its turn replies to talk of something else."""

    is_aside: bool
    is_whole_turn: bool


def calibration_features(mention: Mention, prob: float, setting: Setting) -> list[float]:
    """Indirect wording means much less in an aside, or in the middle of a story."""
    prob, is_guess = min(max(prob, 1e-4), 0.999), mention.kind == GUESS
    stands_alone = setting.is_whole_turn and not setting.is_aside
    kinds = [
        mention.kind == TOPIC,
        is_guess,
        is_guess and setting.is_aside,
        is_guess and stands_alone,
    ]
    return [log(prob / (1 - prob)), *kinds, setting.is_aside, 1]


@dataclass(frozen=True)
class Detector:
    """`classifiers` has one for each role's mentions, and one for the replies to each frame.

    `directions` point from the mean word vector to that of each item's passages. `scaling` has the
    weights of `calibration_features` for suicide, and for the other items.
    """

    by_words: LinearModel
    network: Model
    directions: np.ndarray
    classifiers: dict[str, Classifier] = field(default_factory=dict)
    scaling: Sequence[Sequence[float]] = ()

    def relevance(self, conversations: Sequence[Passages]) -> list[np.ndarray]:
        """For each conversation, the probability that each passage is about each item."""
        if not conversations:
            return []
        ends = list(accumulate(map(len, conversations)))
        flags = np.concatenate([each.match_flags for each in conversations])
        dense = flags.reshape(len(flags), -1) * FLAG
        scores = self.by_words.scores(passage_ngrams(conversations), dense, ends)
        inputs = [each.dense for each in conversations]
        scores += NETWORK_SHARE * (np.concatenate(list(map(self.network.predict, inputs))) - scores)
        probs = sigmoid(scores)
        # Wording that is plainly about one item is often a little like that of another.
        rivals = np.sqrt(probs / probs.max(axis=1, keepdims=True))
        probs *= np.where(flags.any(axis=2), 1, rivals)
        parts = np.split(probs, ends[:-1])
        for passages, part in zip(conversations, parts, strict=True):
            for place, matches in passages.matches.items():
                if any(match.label.endswith(ADDED) for match in matches):
                    part[place] = max(part[place], ADDED_PHRASE)
        return parts

    def mentions(self, passages: Passages, wanted: np.ndarray) -> list[Mention]:
        """In the rows and of the items where `wanted` is true."""
        return [
            mention
            for row, item in np.argwhere(wanted).tolist()
            for mention in find_mentions(passages, row, item, self.directions[item])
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

    def calibrated(self, mention: Mention, prob: float, setting: Setting) -> float:
        features = calibration_features(mention, prob, setting)
        return float(sigmoid(np.dot(self.scaling[mention.item != SUICIDE], features)))

    def get_state(self) -> dict[str, Any]:
        return {
            "by_words": self.by_words.get_state(),
            "network": self.network.to_bytes(),
            "directions": self.directions,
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
            build_network().from_bytes(state["network"]),
            state["directions"],
            {
                name: Classifier(labels, LinearModel.from_state(model))
                for name, (labels, model) in state["classifiers"].items()
            },
            state["scaling"],
        )
