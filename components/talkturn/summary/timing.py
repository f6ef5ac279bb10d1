"""Where turns overlap, their order misleads: the next turn may not be the reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from spacy.tokens import Doc

from talkturn.summary.clauses import Clause
from talkturn.transcript import get_column

# Someone who talks on this long after a question has answered it, or passed it over.
TALKED_OVER_SECONDS = 2.0
TURNS_BACK = 3


@dataclass(frozen=True)
class Timing:
    """A value for each turn. Without times, every next turn can be the reply."""

    speakers: Sequence[str | None]
    texts: Sequence[str]
    starts: Sequence[float | None]
    ends: Sequence[float | None]

    @classmethod
    def of(cls, doc: Doc) -> Self:
        return cls(*(get_column(doc, name) for name in ("speaker", "text", "start", "end")))

    def came_before(self, reply: int, question: Clause) -> bool:
        """Whether the turn was over before the question began, if speech has an even pace."""
        start, end, over = self.starts[question.turn], self.ends[question.turn], self.ends[reply]
        if start is None or end is None or over is None:
            return False
        return (
            start < over < start + (end - start) * question.start / len(self.texts[question.turn])
        )

    def talked_over(self, reply: int, question: Clause) -> bool:
        """Whether the question fell inside an earlier turn of the one who now speaks."""
        end = self.ends[question.turn]
        return end is not None and any(
            self.speakers[turn] == self.speakers[reply]
            and (self.ends[turn] or 0) > end + TALKED_OVER_SECONDS
            for turn in range(max(question.turn - TURNS_BACK, 0), question.turn)
        )
