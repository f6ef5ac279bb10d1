"""The forecast's inputs from words: signals of each utterance, and their history.

An utterance's signals come from its own turn alone. The coder's labels would not do, since the
coder reads later turns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.tokens import Doc

from talkturn.dialogue import read
from talkturn.features import SpanFeatures, TurnFeatures, turn_features
from talkturn.features.ngrams import KeyRows
from talkturn.features.turn_features import Features
from talkturn.learning.linear import LinearModel
from talkturn.mi.forecast.history import History
from talkturn.transcript import has_column

# The columns of the signals. Each group is learned from the utterances that can have it.
GROUPS = {
    "talk": ("change", "sustain", "turn_is_change", "turn_is_sustain"),
    "behaviour": ("open", "closed", "reflection", "inconsistent", "information", "other"),
    "aim": ("at_change", "at_sustain"),
    "evokes": ("change", "sustain"),
    "reply": ("change", "sustain", "length"),
}
_ENDS = np.cumsum([len(names) for names in GROUPS.values()])
# The columns of a turn's row: its strongest and its mean talk; its mean behaviour; and of its
# closing utterance the aims and the score for a change-talk reply, and then all else.
TALK, STYLE, AIMS, CLOSING = slice(0, 6), slice(6, 12), slice(12, 17), slice(12, -1)
CATEGORY_SCALE, LENGTH_SCALE = 0.15, 0.3
BACKCHANNEL_TOKENS, FULL_TURN_TOKENS = 5, 10
# The last turn or two of a role, and the last ten or so. A back-channel hardly counts as one.
DECAYS = (0.2, 0.9)


def dense_inputs(features: Features, embeddings: np.ndarray) -> np.ndarray:
    categories = CATEGORY_SCALE * np.log1p(features.categories)
    lengths = LENGTH_SCALE * np.log1p(features.tokens.lengths)
    return np.column_stack([embeddings, categories, lengths])


def utterance_features(doc: Doc, features: TurnFeatures) -> SpanFeatures:
    """The same with or without `talkturn_dialogue` in the pipeline."""
    if has_column(doc, "utterances"):
        return features.utterances
    cut = read(doc).utterances
    return features.spans(list(zip(cut.turns, cut.starts, cut.ends, strict=True)))


class TextInputs(NamedTuple):
    """`turn_lengths` has a row for each turn, and the others for each utterance."""

    ngrams: KeyRows
    dense: np.ndarray
    turns: np.ndarray
    lengths: np.ndarray
    turn_lengths: np.ndarray

    @classmethod
    def read(cls, features: TurnFeatures, utterances: SpanFeatures) -> Self:
        whole, own = (f.encoded if features.encoder else f.vectors for f in (features, utterances))
        embeddings = np.hstack([own, whole[utterances.turns]])
        dense = dense_inputs(utterances, embeddings).astype(np.float32)
        # Masking names would depend on who speaks later.
        ngrams, lengths = utterances.unmasked_ngrams, utterances.tokens.lengths
        return cls(ngrams, dense, utterances.turns, lengths, features.tokens.lengths)

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        ngrams, dense, turns, lengths, turn_lengths = zip(*parts, strict=True)
        turns = tuple(map(np.add, turns, np.cumsum([0, *map(len, turn_lengths)])))
        return cls(
            KeyRows.stack(ngrams), *map(np.concatenate, (dense, turns, lengths, turn_lengths))
        )


@dataclass(frozen=True)
class UtteranceReader:
    """`means` centre the scores, so that a history with no turns in it reads as an average one."""

    model: LinearModel
    means: np.ndarray

    def signals(self, docs: Sequence[Doc]) -> list[np.ndarray]:
        texts = [
            TextInputs.read(turn_features(doc), utterance_features(doc, turn_features(doc)))
            for doc in docs
        ]
        ends = np.cumsum([len(text.turns) for text in texts]).tolist()
        turn_ends = np.cumsum([len(text.turn_lengths) for text in texts])
        return np.split(self.pool(TextInputs.stack(texts), ends), turn_ends[:-1])

    def pool(self, text: TextInputs, ends: Sequence[int] = ()) -> np.ndarray:
        """A row for each turn: how it went on the whole, and how it ended.

        `ends` are those of each conversation's utterances, if there are several.
        """
        # In single precision, a matrix product's rounding depends on how many rows there are.
        scores = self.model.scores(text.ngrams, text.dense.astype(np.float64), ends)
        talk, behaviour, aim, evokes, reply = np.hsplit(scores - self.means, _ENDS[:-1])
        asks_or_reflects = scores[:, _ENDS[0] : _ENDS[0] + 3].sum(axis=1).clip(0, 1)
        aims = np.hstack([aim, evokes]) * asks_or_reflects[:, None]
        spoken, firsts, counts = np.unique(text.turns, return_index=True, return_counts=True)
        weights = np.sqrt(np.maximum(text.lengths, 1))[:, None]
        means = np.add.reduceat(np.hstack([talk, behaviour]) * weights, firsts)
        means /= np.add.reduceat(weights, firsts)
        strongest = np.maximum.reduceat(talk[:, :2], firsts)
        closing = np.hstack([aims, reply, behaviour])[firsts + counts - 1]
        pooled = np.hstack([strongest, means, closing])
        rows = np.zeros((len(text.turn_lengths), pooled.shape[1]))
        rows[spoken] = pooled
        return np.column_stack([rows, text.turn_lengths])

    def inputs(
        self, signals: np.ndarray, roles: Sequence[str | None], history: History
    ) -> np.ndarray:
        lengths = signals[:, -1]
        weights = np.minimum(lengths / FULL_TURN_TOKENS, 1) ** 2
        patient, clinician, position = history.advance(signals, roles, DECAYS, weights)
        lasting = np.concatenate([patient[:, :, TALK], clinician[:, :, AIMS]], axis=2)
        # After "Mm-hmm", the patient goes on as before, or answers what was asked before it.
        goes_on = (lengths <= BACKCHANNEL_TOKENS)[:, None] * lasting[:, 0]
        passing = [signals[:, CLOSING], goes_on, position]
        return np.hstack([*lasting.swapaxes(0, 1), clinician[:, -1, STYLE], *passing])

    def get_state(self) -> dict[str, Any]:
        return {"signals": self.model.get_state(), "means": self.means}
