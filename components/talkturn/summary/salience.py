"""How much of a statement a clinician's note would hold, and in which section."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from spacy.vectors import Vectors

from talkturn.errors import TalkturnError
from talkturn.features.ngrams import KeyRows, hash_ngrams
from talkturn.learning.linear import LinearModel
from talkturn.summary.statements import Statement
from talkturn.summary.word_table import WordTable
from talkturn.summary.wordgraph import importance
from talkturn.summary.words import is_content, is_number
from talkturn.transcript import CLINICIAN

# Places in the conversation that get a weight of their own.
STAGES = 7
WHOLE_VISIT = 500  # Words, once fillers are gone.
# The mean overlap of a visit's words with a note in full sentences: a salience of 1.
USUAL_OVERLAP = 0.19
# A note in shorthand overlaps less than this. It is scaled up, and counts for less.
TERSE_OVERLAP, TERSE_WEIGHT = 0.09, 0.35
EXCERPT_WEIGHT = 0.15
STEM_LETTERS = 6


@dataclass(frozen=True)
class Noted:
    """A conversation to learn from. `note` has the text of each section."""

    statements: list[Statement]
    roles: list[str | None]
    note: dict[str, str]
    is_excerpt: bool


def _features(
    table: WordTable, statements: Sequence[Statement], roles: Sequence[str | None], vectors: Vectors
) -> tuple[KeyRows, np.ndarray]:
    ids, lengths = table.ids.keys, table.lengths
    place = (lengths.cumsum() - lengths / 2) / lengths.sum()
    stages = np.maximum(0, 1 - abs(place[:, None] * (STAGES - 1) - np.arange(STAGES)))
    # A short text may be any part of a visit, so its end is no farewell.
    is_whole = min(max(2 * lengths.sum() / WHOLE_VISIT - 1, 0.0), 1.0)
    stages = is_whole * stages + (1 - is_whole) / STAGES
    by_clinician = np.array([roles[statement.turn] == CLINICIAN for statement in statements])
    answers = np.array([bool(statement.asked) for statement in statements])
    content, counts = table.content, np.bincount(ids)[ids]
    rank = np.log(importance(table, np.array([statement.exchange for statement in statements])))
    letters = np.minimum(list(map(len, table.types)), 12)[ids] / 6
    of_words = [content, letters, table.flags(is_number), content * np.log(counts)]
    of_words += [content & (counts > 1), rank, content * rank]
    shape = [stages, stages * by_clinician[:, None], answers, np.log(lengths), 3 / lengths]
    meaning = 2 * table.mean_vectors(vectors)
    dense = [0.3 * np.column_stack(shape), *map(table.row_means, of_words), meaning]
    return hash_ngrams(table.hashes), np.column_stack(dense)


def _stems(text: str) -> list[str]:
    return [word.rstrip("s")[:STEM_LETTERS] for word in re.findall(r"[a-z0-9]+", text.lower())]


def _overlaps(said: list[list[str]], note: str) -> np.ndarray:
    """Shares of each statement's word pairs, content words, and words not said too often."""
    written = _stems(note)
    words, pairs = Counter(written), set(pairwise(written))
    spoken = Counter(stem for stems in said for stem in stems)
    found = [
        (
            sum(pair in pairs for pair in pairwise(stems)),
            sum(stem in words and len(stem) > 3 and is_content(stem) for stem in stems),
            sum(min(1, 1.5 * words[stem] / spoken[stem]) for stem in stems),
        )
        for stems in said
    ]
    return np.array(found) / np.array([[len(stems) + 1] for stems in said])


def _targets(example: Noted, sections: list[str]) -> tuple[np.ndarray, float]:
    """Each statement's salience and its shares among the sections, and the example's weight."""
    said = [_stems(" ".join(statement.keys)) for statement in example.statements]
    overlap = _overlaps(said, " ".join(example.note.values())) @ [0.5, 0.15, 0.35]
    mean = np.average(overlap, weights=[len(stems) + 1 for stems in said])
    salience, weight = overlap / USUAL_OVERLAP, EXCERPT_WEIGHT if example.is_excerpt else 1
    if mean < TERSE_OVERLAP and not example.is_excerpt:
        salience, weight = overlap / max(mean, 0.01), TERSE_WEIGHT
    matches = np.zeros((len(said), len(sections)))
    for name, text in example.note.items():
        matches[:, sections.index(name)] = _overlaps(said, text)[:, :2].sum(axis=1)
        # A long section matches more by chance.
        matches[:, sections.index(name)] /= (len(text) + 100) ** 0.15
    shares = matches**4 / ((matches**4).sum(axis=1, keepdims=True) + 1e-9)
    return np.column_stack([salience, shares * np.minimum(salience, 1)[:, None]]), weight


@dataclass(frozen=True)
class Salience:
    sections: list[str]
    model: LinearModel

    @classmethod
    def fit(cls, examples: Iterable[Noted], sections: list[str], vectors: Vectors) -> Self:
        from sklearn.linear_model import Ridge

        ngrams, dense, targets, weights = [], [], [], []
        for example in examples:
            table = WordTable([statement.keys for statement in example.statements])
            bags, rows = _features(table, example.statements, example.roles, vectors)
            ngrams.append(bags)
            dense.append(rows)
            values, weight = _targets(example, sections)
            targets.append(values)
            weights.append(table.lengths * weight)
        model = LinearModel.fit(
            Ridge(alpha=20, solver="lsqr", tol=1e-4),
            KeyRows.stack(ngrams),
            np.vstack(dense),
            np.vstack(targets),
            sample_weight=np.concatenate(weights),
            max_keys=20_000,
        )
        return cls(sections, model)

    def predict(
        self,
        table: WordTable,
        statements: Sequence[Statement],
        roles: Sequence[str | None],
        vectors: Vectors,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each statement's salience for each of its words, and its score for each section."""
        ngrams, dense = _features(table, statements, roles, vectors)
        if dense.shape[1] != len(self.model.dense_weights):
            raise TalkturnError(
                "The summarizer was trained with other word vectors. Train it again."
            )
        scores = self.model.scores(ngrams, dense)
        return scores[:, 0], scores[:, 1:]

    def get_state(self) -> dict[str, Any]:
        return {"sections": self.sections, "model": self.model.get_state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(list(state["sections"]), LinearModel.from_state(state["model"]))
