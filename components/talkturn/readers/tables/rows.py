"""A table of any format: its header, its rows, and its columns by their usual names."""

import datetime
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple
from unicodedata import normalize

from talkturn.errors import InputError
from talkturn.readers import limits
from talkturn.readers.tables import column_names
from talkturn.transcript.turns import SENTENCE_ENDS
from talkturn.transcript.typed.margins import is_speech

# A line number and the cells on it.
GridRow = tuple[int, list[str]]
UNKNOWN_SPEAKER = "?"
ABOVE_HEADER = "Line {} stands above the header and may be speech. It was not read."
TOO_WIDE = (
    "this row has more cells than the header's {} columns. Name every column, and put text that "
    "holds the separator in double quotes"
)


class Row(NamedTuple):
    """`cells` has every column, as text with no white space around it. A missing value is ""."""

    line: int
    cells: dict[str, str]


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """`Start Time (s)`, `startTime` and `start_time` are one name."""
    return re.sub(r"\((s|secs?|seconds|[hms:]{4,})\)|[\W_]", "", normalize("NFKC", name).casefold())


def cell_text(value: Any) -> str:
    """A value as a CSV file of the same table would show it."""
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return clock.removesuffix(".000")
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


@dataclass(frozen=True)
class Table:
    """Each loop over a table streams it afresh. Empty rows are passed over."""

    source: str
    columns: list[str]
    header_line: int | None
    body: Callable[[], Iterable[GridRow]]
    sheet: str | None = None
    is_hidden: bool = False
    # What was set aside around the table.
    notices: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Row]:
        columns, width = self.columns, len(self.columns)
        for line, cells in self.body():
            # Exports that were joined end to end repeat their header.
            may_be_header = width > 1 and cells[width - 1 : width] == columns[-1:]
            if not any(cells) or (may_be_header and distinct_names(cells[:width]) == columns):
                continue
            row = dict(zip(columns, cells + [""] * (width - len(cells)), strict=False))
            if any(cells[width:]):
                if self.sheet is None:
                    raise InputError(self.source, TOO_WIDE.format(width), line)
                # A sheet has no separators to go astray, so these cells only lack a name.
                row |= {f"column_{n}": c for n, c in enumerate(cells, 1) if n > width and c}
            yield Row(line, row)

    def find(self, usual: Iterable[str], chosen: str | None = None) -> str | None:
        """The column that the user chose, which must exist, or the first of the usual names."""
        if chosen in self.columns:
            return chosen
        by_key = {name_key(column): column for column in reversed(self.columns)}
        if chosen is None:
            return next((by_key[key] for key in map(name_key, usual) if key in by_key), None)
        if name_key(chosen) not in by_key:
            raise self._missing(f"there is no column '{chosen}'")
        return by_key[name_key(chosen)]

    def require(self, usual: Sequence[str], chosen: str | None = None, *, option: str) -> str:
        """As `find`. `option` is the flag that names the column, such as `--text-column`."""
        if (column := self.find(usual, chosen)) is None:
            raise self._missing(f"there is no '{usual[0]}' column. Name it with {option}")
        return column

    def _missing(self, cause: str) -> InputError:
        # The first row of a table with no header is speech, which stays out of messages.
        is_header = count_expected(self.columns, map(name_key, column_names.ALL)) > 0
        if is_header and all(len(column.split()) < 4 for column in self.columns):
            cause += f". The columns are: {', '.join(self.columns[:30])}"
        return InputError(self.source, cause, self.header_line)


def reads_as_sentence(cell: str) -> bool:
    return cell.count(" ") > 1 and is_speech(cell)


def distinct_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        name = name or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def count_expected(cells: Iterable[str], expected: Iterable[str]) -> int:
    names = {name_key(cell) for cell in cells if 0 < len(cell) < 100 and cell[-1] not in "?!"}
    return len(names.intersection(expected))


def find_header(head: Sequence[GridRow], expected: frozenset[str]) -> GridRow:
    """The first row with the most expected names, of those as wide as most rows are.

    A title such as `Speaker,Dr Lee` has an expected name too, but fewer, or is narrower.
    """
    widths = [sum(map(bool, cells)) for _, cells in head]
    usual_width = Counter(reversed(widths)).most_common(1)[0][0]
    ranks = [
        (count_expected(cells, expected), width >= usual_width)
        for (_, cells), width in zip(head, widths, strict=True)
    ]
    return head[ranks.index(max(ranks))]


def filled_head(grid: Iterable[GridRow]) -> list[GridRow]:
    return list(islice((row for row in grid if any(row[1])), limits.TITLE_ROWS + 1))


def table_from_grid(
    source: str,
    grid: Callable[[], Iterable[GridRow]],
    expected: frozenset[str],
    *,
    sheet: str | None = None,
) -> Table | None:
    """None if every cell is empty."""
    if not (head := filled_head(grid())):
        return None
    header_line, header = find_header(head, expected)

    def body() -> Iterator[GridRow]:
        return (row for row in grid() if row[0] > header_line)

    if not header[-1]:  # Rows are padded to one width. Keep the unnamed columns that are used.
        rows = chain([(header_line, header)], body() if sheet is None else ())
        used = max(n for _, cells in rows for n, cell in enumerate(cells, 1) if cell)
        header = header[:used]
    above = [(line, list(filter(None, cells))) for line, cells in head if line < header_line]
    notices = tuple(
        ABOVE_HEADER.format(line)
        for line, cells in above
        if any(cell.endswith(SENTENCE_ENDS) and is_speech(cell) for cell in cells)
        or any(map(reads_as_sentence, cells))
    )
    return Table(source, distinct_names(header), header_line, body, sheet, notices=notices)
