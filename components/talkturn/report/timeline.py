"""Where runs of one label lie along a conversation."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from talkturn.report.formatting import clock
from talkturn.report.records import Record
from talkturn.report.rows import word_count
from talkturn.topics.visit import find_segments

TICKS = 4


class Run(NamedTuple):
    """Turns `first` to `last`. `left` and `width` are in percent of the conversation."""

    label: str
    first: int
    last: int
    left: float
    width: float


class Timeline:
    """`edges` has each turn's start and then the last one's end, in seconds or in words."""

    def __init__(self, edges: Sequence[float], *, timed: bool = False) -> None:
        self.edges, self.timed = edges, timed
        self.length = edges[-1] - edges[0] or 1

    @classmethod
    def of(cls, record: Record) -> "Timeline":
        """In seconds where every turn has a time and they are in order, or else in words."""
        turns = record["turns"]
        starts = [turn["start"] for turn in turns]
        if turns and None not in starts and all(a <= b for a, b in pairwise(starts)):
            end = max(turns[-1]["end"] or 0, starts[-1])
            if end > starts[0]:
                return cls([*starts, end], timed=True)
        return cls([0, *accumulate(map(word_count, turns))])

    def runs(self, labels: Sequence[str | None]) -> list[Run]:
        runs = []
        for segment in find_segments(labels):
            label, first, last = segment["topic"], segment["first"], segment["last"]
            if label is not None:
                left, right = self._place(first), self._place(last + 1)
                runs.append(Run(label, first, last, round(left, 2), round(right - left, 2)))
        return runs

    def lanes(self, labels: Sequence[str | None]) -> dict[str, list[Run]]:
        """Each label's runs, in the order that the labels first come up."""
        lanes: dict[str, list[Run]] = {}
        for run in self.runs(labels):
            lanes.setdefault(run.label, []).append(run)
        return lanes

    def ticks(self) -> list[str]:
        places = [self.edges[0] + self.length * tick / TICKS for tick in range(TICKS + 1)]
        return [clock(place) if self.timed else f"{place:,.0f}" for place in places]

    def _place(self, turn: int) -> float:
        return 100 * (self.edges[turn] - self.edges[0]) / self.length
