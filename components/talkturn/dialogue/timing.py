"""Where turns overlap, their order misleads: the next turn may not be the reply."""

from collections.abc import Sequence
from typing import NamedTuple

from talkturn.dialogue.segments import Place

# Someone who talks on this long after a question has answered it, or passed it over.
TALKED_OVER_SECONDS = 2.0
TURNS_BACK = 3


class Timing(NamedTuple):
    """A value for each turn. Without times, every next turn can be the reply."""

    speakers: Sequence[str | None]
    texts: Sequence[str]
    starts: Sequence[float | None]
    ends: Sequence[float | None]

    def is_out_of_order(self, reply: int, question: Place) -> bool:
        start, end, over = self.starts[question.turn], self.ends[question.turn], self.ends[reply]
        if start is None or end is None or over is None:
            return False
        # If speech has an even pace, the turn was over before the question began.
        if start < over < start + (end - start) * question.start / len(self.texts[question.turn]):
            return True
        return any(
            self.speakers[turn] == self.speakers[reply]
            and (self.ends[turn] or 0) > end + TALKED_OVER_SECONDS
            for turn in range(max(question.turn - TURNS_BACK, 0), question.turn)
        )
