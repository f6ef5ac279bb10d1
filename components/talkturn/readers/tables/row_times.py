"""The times in a conversation's rows, and the order that they give."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from talkturn.readers.repairs import MILLISECONDS, from_milliseconds, put_in_order
from talkturn.readers.tables.layout import Layout
from talkturn.transcript import Turn
from talkturn.transcript.times import parse_time

_DATES = (
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%d/%m/%y",
    "%Y/%m/%d",
    "%b %d %Y",
    "%d %b %Y",
    "%B %d %Y",
    "%d %B %Y",
    "",
)
_CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "")
_IN_MILLISECONDS = re.compile(r"(?i)(ms|msecs?|millis|milliseconds?)[)\]]?$")
# Days since 1900, from 2009 on. Seconds do not have so many decimals.
_EXCEL_DATE = re.compile(r"[45]\d{4}(\.\d+)?")
LONGEST_DATE = 40
EITHER_ORDER = "The dates may have the day or the month first, so the turns have no times."
MAY_BE_REVERSED = (
    "The dates in '{}' fall, so the rows may stand newest first. They were read as they stand. "
    "If those are their times, name the column with --start-column."
)


def set_times(turns: list[Turn], layout: Layout) -> list[str]:
    """Take the times out of the turns' other columns, and put the turns in order.

    A cell that is not a plain time stays among the columns, so nothing is lost.
    """
    notices = []
    cells = [turn.columns.get(layout.start or "", "") for turn in turns]
    days = [turn.columns.get(layout.date or "", "") for turn in turns]
    # Rows of one day may be a visit in its own order, so days alone must differ in every row.
    if len(set(days)) > 1 and (all(cells) or (not any(cells) and len(set(days)) == len(days))):
        cells = [f"{day} {cell}".strip() for day, cell in zip(days, cells, strict=True)]
    readings = _read_moments(cells)
    if layout.start or layout.end:
        for turn in turns:
            turn.start = None if readings else _take_seconds(turn.columns, layout.start, layout)
            turn.end = _take_seconds(turn.columns, layout.end, layout)
    if readings:
        notices += _set_moments(turns, readings, layout)
    elif not any(":" in cell for cell in cells) and not _IN_MILLISECONDS.search(layout.start or ""):
        notices += [MILLISECONDS] * from_milliseconds(turns)
    starts = [turn.start for turn in turns if turn.start is not None]
    if len(starts) == len(turns) and len(set(starts)) > 1:
        return notices + put_in_order(turns, starts, is_dated=bool(readings))
    numbers = [turn.columns.get(layout.number or "", "") for turn in turns]
    if all(number.isdecimal() and len(number) < 20 for number in numbers):
        return notices + put_in_order(turns, list(map(int, numbers)), is_dated=False)
    return notices + [MAY_BE_REVERSED.format(column) for column in _falling_dates(turns)]


def _falling_dates(turns: list[Turn]) -> Iterator[str]:
    """Under an unknown name, a date may as well say when the row was coded."""
    for column, first in turns[0].columns.items() if len(turns) > 2 else ():
        cells = [turn.columns.get(column, "") for turn in turns]
        if ":" in first and len(first) < LONGEST_DATE and first != cells[-1] and all(cells):
            for moments in _read_moments(cells)[:1]:
                if None not in moments and moments == sorted(filter(None, moments), reverse=True):
                    yield column


def _take_seconds(cells: dict[str, Any], column: str | None, layout: Layout) -> float | None:
    if column not in cells:
        return None
    cell = cells[column]
    seconds = parse_time(cell)
    if (seconds is not None or not cell) and column not in layout.required:
        del cells[column]
    is_milliseconds = cell[-1:].isdigit() and ":" not in cell and _IN_MILLISECONDS.search(column)
    return seconds / 1000 if seconds and is_milliseconds else seconds


def _set_moments(
    turns: list[Turn], readings: list[list[float | None]], layout: Layout
) -> list[str]:
    """Dates count from the first of the conversation."""
    origins = [min(moment for moment in reading if moment is not None) for reading in readings]
    starts = [
        [None if moment is None else moment - origin for moment in reading]
        for reading, origin in zip(readings, origins, strict=True)
    ]
    if starts[0] != starts[-1]:
        return [EITHER_ORDER]
    ends = _read_moments([turn.columns.get(layout.end or "", "") for turn in turns])
    for row, turn in enumerate(turns):
        turn.start = starts[0][row]
        if ends and (end := ends[0][row]) is not None and end >= origins[0]:
            turn.end = end - origins[0]
    return []


def _read_moments(cells: list[str]) -> list[list[float | None]]:
    """Each way to read the cells as dates, in seconds since 1970. There is none for plain times."""
    first = next(filter(None, cells), "")
    if all(map(_EXCEL_DATE.fullmatch, cells)) and any(len(cell) > 12 for cell in cells):
        return [[round(float(cell) * 86400, 2) for cell in cells]]
    if not first or parse_time(first) is not None:
        return []
    if _moment(first, None) is not None:
        return [[_moment(cell, None) for cell in cells]]
    dates = [date for date in _DATES if _dated(first, date) is not None]
    readings = [[_dated(cell, date) for cell in cells] for date in dates]
    return [reading for reading in readings if reading.count(None) == cells.count("")]


def _dated(cell: str, date: str) -> float | None:
    moments = (_moment(cell, f"{date} {clock}".strip()) for clock in _CLOCKS)
    return next((moment for moment in moments if moment is not None), None)


def _moment(cell: str, form: str | None) -> float | None:
    """With no form, the cell is an ISO date, or counts from 1970 in seconds or milliseconds."""
    if form is None and re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", cell):
        return int(cell) / 1000 if len(cell) == 13 and cell.isdigit() else float(cell)
    try:
        if form is None:
            moment = datetime.fromisoformat(cell)
        else:
            moment = datetime.strptime(re.sub("[-.]", "/", cell.replace(",", "")), form)
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
