"""Marking evidence within a turn's text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from talkturn.phq9 import ITEMS
from talkturn.report.findings import status_name
from talkturn.report.formatting import spaced
from talkturn.report.records import Record
from talkturn.report.rows import evidence_rows, medication_rows

KINDS = ("suicide", "symptom", "drug")  # Where marks overlap, the earlier kind is drawn.


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    note: str


def find_marks(record: Record) -> dict[int, list[Mark]]:
    marks = defaultdict(list)
    for row in evidence_rows(record):
        kind = "suicide" if (row["item"], row["status"]) == ("suicide", "present") else "symptom"
        note = f"{ITEMS[row['item']]}: {status_name(row['item'], row['status'])}"
        marks[row["turn"]].append(Mark(row["start"], row["end"], kind, note))
    for row in medication_rows(record):
        note = f"{row['ingredient'] or row['drug']}: {spaced(row['status'])}"
        for start, end in [(row["start"], row["end"]), *row["offsets"].values()]:
            marks[row["turn"]].append(Mark(start, end, "drug", note))
    return dict(marks)


def highlight(text: str, marks: Sequence[Mark], inserts: Mapping[int, str] | None = None) -> Markup:
    """The text as HTML, with every character kept. `inserts` is HTML to put at some offsets."""
    if not marks and not inserts:
        return escape(text)
    inserts = inserts or {}
    edges = (edge for mark in marks for edge in (mark.start, mark.end))
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.start].append(mark)
    pieces = [inserts.get(0, "")]
    over: list[Mark] = []
    for start, end in pairwise(sorted({0, len(text), *edges, *inserts})):
        over = [mark for mark in over + starting[start] if mark.end > start]
        piece: str = escape(text[start:end])
        if over:
            kind = min((mark.kind for mark in over), key=KINDS.index)
            note = escape("; ".join(dict.fromkeys(mark.note for mark in over)))
            piece = f'<mark class="{kind}" title="{note}">{piece}</mark>'
        pieces += [piece, inserts.get(end, "")]
    return Markup("".join(pieces))
