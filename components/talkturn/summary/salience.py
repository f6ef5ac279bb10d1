"""How much of a statement a clinician's note would hold, and in which section."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Self

import numpy as np
from spacy.strings import hash_string
from spacy.vectors import Vectors

from talkturn.dialogue.arrays import changes, previous
from talkturn.errors import TalkturnError
from talkturn.features.ngrams import KeyRows, combine, hash_ngrams, token_ranges
from talkturn.learning.linear import LinearModel
from talkturn.summary.parts import WORDS
from talkturn.summary.statements import Statement, Statements
from talkturn.summary.wordgraph import importance
from talkturn.transcript import CLINICIAN

# Places in the conversation that get a weight of their own.
STAGES = 7
WHOLE_VISIT = 500  # Words, once fillers are gone.
# A statement that holds a greeting or a signpost says nothing else in fewer content words.
IDLE_WORDS = 6
# What is left of the worth of a statement that breaks off.
BROKEN = 0.6
_FIGURE = np.uint64(hash_string("0"))


class Appraisal:
    """Arrays with a value for each statement. `words` has each one's places in `Words`."""

    sections: list[str]
    salience: np.ndarray
    section_scores: np.ndarray

    def __init__(self, statements: Statements, roles: Sequence[str | None]) -> None:
        self.statements, words = statements.all, statements.words
        parts = [
            statements.parts.spans[part]
            for each in self.statements
            for part in each.asked + each.said
        ]
        rows = np.repeat(
            np.arange(len(self.statements)), [len(s.asked) + len(s.said) for s in self.statements]
        )
        places = token_ranges([part.start for part in parts], [part.stop for part in parts])
        self.words = KeyRows(places.keys, rows[places.rows], len(self.statements)).where(
            (statements.parts.quoter.kept_in_answer & words.is_word)[places.keys]
        )
        at, rows = self.words.keys, self.words.rows
        self.lengths = np.maximum(self.words.lengths, 1)
        self.is_content, self.is_number = words.is_content[at], words.are("number")[at]
        self.letters = (words.ends - words.starts)[at]
        self.keys = np.where(self.is_number & self.is_content, _FIGURE, words.norm_keys[at])
        self.distinct, self.types = np.unique(self.keys, return_inverse=True)
        self.by_clinician = np.array([roles[each.turn] == CLINICIAN for each in self.statements])
        speakers = [statements.dialogue.speakers[each.turn] for each in self.statements]
        opens = [bool(each.exchange) and each.asked != [] for each in self.statements]
        pairs = np.cumsum(
            [o or a != b for o, a, b in zip(opens, speakers, [None, *speakers], strict=False)]
        )
        self.importance = importance(KeyRows(self.types, rows, len(pairs)), pairs)
        self.content_share, self.has_number = (
            self.means(self.is_content),
            self.means(self.is_number) > 0,
        )
        self._stems = words.stem_keys[at]
        content = np.rint(self.content_share * self.lengths).tolist()
        endings = (
            [words.norms[at] for at in self.words.keys[np.cumsum(self.words.lengths) - 1].tolist()]
            if len(at)
            else []
        )
        self._breaks_off = np.array([ending in WORDS["dangling"] for ending in endings] or False)
        self.is_idle = list(map(_is_idle, self.statements, content))

    def means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.words.rows, values, self.words.count) / self.lengths

    def features(self, vectors: Vectors) -> tuple[KeyRows, np.ndarray]:
        lengths, content = self.lengths, self.is_content
        place = (lengths.cumsum() - lengths / 2) / lengths.sum()
        stages = np.maximum(0, 1 - abs(place[:, None] * (STAGES - 1) - np.arange(STAGES)))
        # A short text may be any part of a visit, so its end is no farewell.
        is_whole = min(max(2 * lengths.sum() / WHOLE_VISIT - 1, 0.0), 1.0)
        stages = is_whole * stages + (1 - is_whole) / STAGES
        answers = np.array([bool(statement.asked) for statement in self.statements])
        counts, rank = np.bincount(self.types)[self.types], np.log(self.importance)
        of_words = [content, np.minimum(self.letters, 12) / 6, self.is_number]
        of_words += [content * np.log(counts), content & (counts > 1), rank, content * rank]
        shape = [stages, stages * self.by_clinician[:, None], answers, np.log(lengths), 3 / lengths]
        dense = [
            0.3 * np.column_stack(shape),
            *map(self.means, of_words),
            2 * self._meaning(vectors),
        ]
        ngrams = hash_ngrams(KeyRows(self.keys, self.words.rows, self.words.count))
        return ngrams, np.column_stack(dense)

    def _meaning(self, vectors: Vectors) -> np.ndarray:
        """The unit vectors of the content words, added up and shared among all the words."""
        found = np.array(list(map(vectors.key2row.get, self.distinct.tolist(), repeat(-1))), int)
        words = KeyRows(self.types, self.words.rows, self.words.count)
        words = words.where(self.is_content & (found >= 0)[self.types])
        table = np.zeros((len(found), vectors.shape[1]), dtype=np.float32)
        table[found >= 0] = vectors.data[found[found >= 0]]
        table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-8)
        return words.sum(table[words.keys]) / self.lengths[:, None]

    def set_scores(self, sections: list[str], scores: np.ndarray) -> None:
        """`novelty` is the share of a statement's word pairs that no earlier one has."""
        self.sections, self.salience, self.section_scores = sections, scores[:, 0], scores[:, 1:]
        stems, rows = self._stems[self.is_content], self.words.rows[self.is_content]
        before = previous(stems) * ~changes(rows)
        counted = (before > 0) | (np.bincount(rows, minlength=1)[rows] == 1)
        pairs, rows = combine(before, stems)[counted], rows[counted]
        firsts = np.unique(pairs, return_index=True)[1]
        new, held = (np.bincount(each, minlength=len(scores)) for each in (rows[firsts], rows))
        self.novelty = np.where(held > 0, new / np.maximum(held, 1), 1) * np.where(
            self._breaks_off, BROKEN, 1
        )


def _is_idle(statement: Statement, content_words: int) -> bool:
    """Whether it is a greeting, a signpost or a scrap."""
    cues, asked = statement.cues, statement.question_cues if statement.asked else ()
    if "identity" in cues | statement.question_cues and "presents" not in cues:
        return content_words < 2 * IDLE_WORDS
    if not content_words or ("signpost" in asked and content_words < IDLE_WORDS):
        return True
    if not statement.asked and (content_words < 2 or statement.length < 3):
        return "allergy" not in cues
    is_talk = "signpost" in cues or "courtesy" in cues or "courtesy" in asked
    return is_talk and content_words < IDLE_WORDS and not cues & {"urgent", "presents"}


@dataclass(frozen=True)
class Salience:
    sections: list[str]
    model: LinearModel

    def appraise(
        self, statements: Statements, roles: Sequence[str | None], vectors: Vectors
    ) -> Appraisal:
        appraisal = Appraisal(statements, roles)
        ngrams, dense = appraisal.features(vectors)
        if dense.shape[1] != len(self.model.dense_weights):
            raise TalkturnError(
                "The summarizer was trained with other word vectors. Train it again."
            )
        appraisal.set_scores(self.sections, self.model.scores(ngrams, dense))
        return appraisal

    def get_state(self) -> dict[str, Any]:
        return {"sections": self.sections, "model": self.model.get_state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(list(state["sections"]), LinearModel.from_state(state["model"]))
