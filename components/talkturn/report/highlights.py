"""Marking evidence within a turn's text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from talkturn.phq9 import ITEMS
from talkturn.report.formatting import spaced
from talkturn.report.records import Record
from talkturn.report.rows import evidence_rows, medication_rows

KINDS = ("suicide", "symptom", "drug")  # Where marks overlap, the earlier kind is drawn.
MARK = Markup('<mark class="{}" title="{}">{}</mark>')


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    note: str


def find_marks(record: Record) -> dict[int, list[Mark]]:
    marks = defaultdict(list)
    for row in evidence_rows(record):
        urgent = row["item"] == "suicide" and row["status"] != "denied"
        note = f"{ITEMS[row['item']]}: {row['status']}"
        marks[row["turn"]].append(Mark(row["start"], row["end"], KINDS[not urgent], note))
    for row in medication_rows(record):
        note = f"{row['ingredient'] or row['drug']}: {spaced(row['status'])}"
        for start, end in [(row["start"], row["end"]), *row["offsets"].values()]:
            marks[row["turn"]].append(Mark(start, end, "drug", note))
    return dict(marks)


def highlight(text: str, marks: Sequence[Mark]) -> Markup:
    """The text as HTML, with every character kept."""
    if not marks:
        return escape(text)
    cuts = sorted({0, len(text), *(edge for mark in marks for edge in (mark.start, mark.end))})
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.start].append(mark)
    pieces: list[Markup] = []
    over: list[Mark] = []
    for start, end in pairwise(cuts):
        over = [mark for mark in over + starting[start] if mark.end > start]
        if over:
            kind = min((mark.kind for mark in over), key=KINDS.index)
            note = "; ".join(dict.fromkeys(mark.note for mark in over))
            pieces.append(MARK.format(kind, note, text[start:end]))
        else:
            pieces.append(escape(text[start:end]))
    return Markup().join(pieces)
