"""What a network is given: a row for each turn or utterance, of a batch of conversations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from talkturn.features.ngrams import KeyRows
from talkturn.features.turn_features import Features
from talkturn.transcript import CLINICIAN, PATIENT

ROLE_SIGNS: dict[str | None, float] = {CLINICIAN: 0.5, PATIENT: -0.5}


def shift(values: np.ndarray, by: int) -> np.ndarray:
    """Row i holds row i - `by`, or zeros where there is none."""
    shifted = np.zeros(values.shape, values.dtype)
    if by > 0:
        shifted[by:] = values[:-by]
    else:
        shifted[:by] = values[-by:]
    return shifted


@dataclass
class Rows:
    """One conversation. `turns` has each row's turn. Rows of one group share a set of labels."""

    doc: Doc
    features: Features
    turns: np.ndarray
    roles: Sequence[str | None]
    groups: np.ndarray
    openings: np.ndarray | None = None  # Of utterances.

    def __len__(self) -> int:
        return len(self.turns)


class Batch:
    """The rows of several conversations, one after another.

    A row's values never depend on the other conversations.
    """

    def __init__(self, parts: Sequence[Rows]) -> None:
        self.docs = [part.doc for part in parts]
        self.doc_numbers = [number for number, part in enumerate(parts) if len(part)]
        self.parts = parts = [part for part in parts if len(part)]
        self.lengths = np.array([len(part) for part in parts], dtype=np.int32)
        self.ends = self.lengths.cumsum()
        self.owners = np.repeat(np.arange(len(parts)), self.lengths)
        self.places = np.arange(len(self.owners)) - (self.ends - self.lengths)[self.owners]
        self.places_from_end = self.lengths[self.owners] - 1 - self.places

    def __len__(self) -> int:
        return len(self.owners)

    def stack(self, feature: str) -> np.ndarray:
        return np.concatenate([getattr(part.features, feature) for part in self.parts])

    @cached_property
    def groups(self) -> np.ndarray:
        return np.concatenate([part.groups for part in self.parts])

    def shift(self, values: np.ndarray, by: int) -> np.ndarray:
        """Row i holds row i - `by`, or zeros where its conversation has none."""
        shifted = shift(values, by)
        shifted[self.places < by if by > 0 else self.places_from_end < -by] = 0
        return shifted

    @cached_property
    def ngrams(self) -> KeyRows:
        return KeyRows.stack([part.features.ngrams for part in self.parts])

    @cached_property
    def sizes(self) -> np.ndarray:
        """In tokens."""
        return np.concatenate([part.features.tokens.lengths for part in self.parts])

    @cached_property
    def turns(self) -> np.ndarray:
        return np.concatenate([part.turns for part in self.parts])

    @cached_property
    def opens_turn(self) -> np.ndarray:
        return self.shift(self.turns + 1, 1) != self.turns + 1

    @cached_property
    def turn_starts(self) -> np.ndarray:
        return np.flatnonzero(self.opens_turn)

    @cached_property
    def turn_numbers(self) -> np.ndarray:
        """Each row's place in `turn_starts`."""
        return self.opens_turn.cumsum() - 1

    def answered(self, values: np.ndarray) -> np.ndarray:
        """For each row, the values of the row that ended the turn before."""
        return self.shift(values, 1)[self.turn_starts[self.turn_numbers]]


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", first, second)


def layout(batch: Batch, meaning: np.ndarray) -> np.ndarray:
    """Who speaks, how much and where, and how like its neighbours a row's `meaning` is."""
    texts = [text for part in batch.parts for text in part.features.texts]
    size, lengths = np.log1p(batch.sizes) / 2, batch.lengths[batch.owners]
    means = KeyRows(batch.owners, batch.owners, len(batch.parts)).sum(meaning)[batch.owners]
    likeness = [2 * _dots(meaning, batch.shift(meaning, by)) for by in (1, 2, 3)]
    columns = [
        [ROLE_SIGNS.get(role, 0) for part in batch.parts for role in part.roles],
        *(size, batch.shift(size, 1), batch.shift(size, -1), batch.shift(size, 2)),
        *(np.exp(-batch.places / 4), np.exp(-batch.places_from_end / 4)),
        batch.places / np.maximum(lengths - 1, 1),
        3 * _dots(meaning, means) / lengths,
        *likeness,
        batch.shift(likeness[0], -1),
        [text.endswith("?") for text in texts],
        [text.endswith("-") for text in texts],  # Cut off by the other speaker,
        [text.startswith("-") for text in texts],  # and going on afterwards.
    ]
    return np.array(columns, dtype=np.float32).T


def dense_inputs(batch: Batch, *, utterances: bool) -> tuple[np.ndarray, np.ndarray]:
    """What each row says, and its layout. Each block is scaled to values of about one size.

    An utterance also has the encoder's middle layer, its opening words, and what it answers.
    """
    encoded, vectors = batch.stack("encoded"), batch.stack("vectors")
    last_layer = encoded[:, encoded.shape[1] // 2 :]
    meaning = last_layer if last_layer.size else vectors
    content = [5 * vectors, 0.7 * np.log1p(batch.stack("categories"))]
    columns = layout(batch, meaning)
    if not utterances:
        return np.hstack([8 * last_layer, *content]), columns
    place = [
        *(batch.opens_turn, np.roll(batch.opens_turn, -1)),
        2 * _dots(meaning, batch.answered(meaning)),
        *batch.answered(columns[:, [1, -3]]).T,  # Its size, and its question mark.
    ]
    content += [8 * encoded, 2 * batch.answered(vectors)]
    if openings := [part.openings for part in batch.parts if part.openings is not None]:
        content.append(3 * np.concatenate(openings))
    return np.hstack(content), np.hstack([columns, np.array(place, dtype=np.float32).T])
