"""How much of a statement a clinician's note would hold, and in which section."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.vectors import Vectors

from talkturn.errors import TalkturnError
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel
from talkturn.summary.statement_features import StatementFeatures
from talkturn.summary.statements import Statement, Statements

# A statement that holds a greeting or a signpost says nothing else in fewer content words.
IDLE_WORDS = 6


class Appraisal(NamedTuple):
    """Values for each statement. `words` has their places in `Words`, and `importance` theirs."""

    sections: list[str]
    words: KeyRows
    importance: np.ndarray
    lengths: np.ndarray
    content_share: np.ndarray
    has_number: np.ndarray
    by_clinician: np.ndarray
    is_idle: list[bool]
    novelty: np.ndarray
    salience: np.ndarray
    section_scores: np.ndarray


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
        self,
        conversations: Sequence[Statements],
        roles: Sequence[Sequence[str | None]],
        vectors: Vectors,
    ) -> Iterator[Appraisal]:
        """One for each conversation."""
        features = StatementFeatures(conversations, roles)
        dense, words, ends = features.dense(vectors), features.words, features.ends.tolist()
        if dense.shape[1] != len(self.model.dense_weights):
            raise TalkturnError(
                "The summarizer was trained with other word vectors. Train it again."
            )
        scores, novelty = self.model.scores(features.ngrams, dense, ends), features.novelty()
        content_share = features.means(features.is_content)
        has_number = features.means(features.is_number) > 0
        content_words = np.rint(content_share * features.lengths).tolist()
        for statements, (first, end) in zip(conversations, pairwise([0, *ends]), strict=True):
            rows, own = slice(first, end), slice(*words.rows.searchsorted([first, end]))
            yield Appraisal(
                sections=self.sections,
                words=KeyRows(words.keys[own], words.rows[own] - first, end - first),
                importance=features.importance[own],
                lengths=features.lengths[rows],
                content_share=content_share[rows],
                has_number=has_number[rows],
                by_clinician=features.by_clinician[rows],
                is_idle=list(map(_is_idle, statements.all, content_words[rows])),
                novelty=novelty[rows],
                salience=scores[rows, 0],
                section_scores=scores[rows, 1:],
            )

    def get_state(self) -> dict[str, Any]:
        return {"sections": self.sections, "model": self.model.get_state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(list(state["sections"]), LinearModel.from_state(state["model"]))
