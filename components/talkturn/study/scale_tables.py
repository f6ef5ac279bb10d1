"""Lining up ratings on scales: from a column, rows or a table for each rater."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from talkturn.errors import InputError
from talkturn.mi.coded_tables import EMPTY, NUMBER_COLUMNS, PERSON_COLUMNS, RATER_COLUMNS
from talkturn.readers import Row, Table, column_names, read_table
from talkturn.study.agreement_tables import rater_columns, rater_names
from talkturn.study.metadata import ID_COLUMNS

CONVERSATION_COLUMNS = (*ID_COLUMNS, "session", "tape", "visit", *PERSON_COLUMNS)
# A conversation's id, and which of its rows this is.
Item = tuple[str, str]


class Scale(NamedTuple):
    """The arguments of `measure_scale_agreement`."""

    ratings: dict[str, list[float | None]]
    conversations: list[str]


def as_number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))  # A decimal comma.
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class ScaleTables:
    """`columns` name a rater each. `scales` name a scale each; or all columns of numbers do."""

    def __init__(
        self,
        paths: Sequence[Path],
        *,
        columns: Sequence[str] = (),
        scales: Sequence[str] = (),
        conversation_column: str | None = None,
        sheet: str | None = None,
    ) -> None:
        expect = [*columns, *scales, conversation_column, *RATER_COLUMNS, *CONVERSATION_COLUMNS]
        self._tables = [read_table(path, expect=expect, sheet=sheet) for path in paths]
        self._names = rater_names(paths)
        self._columns, self._scales, self._id_column = columns, scales, conversation_column

    def are_of_turns(self) -> bool:
        """Whether rows are turns, whose numbers are more often codes than points on a scale."""
        signs = (*column_names.TEXT, *column_names.SPEAKER, *column_names.ROLE, *NUMBER_COLUMNS)
        return any(
            table.find(signs) not in (None, self._key_columns(table)[0])
            or any(place != "1" for (_, place), _, _ in self._rows(table, ""))
            for table in self._tables
        )

    def read(self) -> dict[str, Scale]:
        found: dict[str, dict[str, dict[Item, float]]] = defaultdict(lambda: defaultdict(dict))
        for table, name in zip(self._tables, self._names, strict=True):
            rows = list(self._rows(table, name))
            wide = [table.find((), column) or "" for column in self._columns]
            if not wide and not self._scales and len(self._tables) == 1:
                wide = rater_columns(table.columns, "(?:code|rating|score)")
            for column in wide or self._scale_columns(table):
                for item, rater, (line, cells) in rows:
                    if cells[column].lower() in EMPTY:
                        continue
                    if (number := as_number(cells[column])) is None:
                        raise InputError(table.source, f"'{column}' must hold a number", line)
                    scale, who = ("rating", column) if wide else (column.casefold(), rater)
                    if found[scale][who].setdefault(item, number) != number:
                        raise InputError(table.source, "this was rated in an earlier row", line)
        return {name: _lined_up(raters) for name, raters in found.items() if len(raters) > 1}

    def _key_columns(self, table: Table) -> list[str | None]:
        ids = table.find(CONVERSATION_COLUMNS, self._id_column)
        return [ids, table.find(NUMBER_COLUMNS), table.find(RATER_COLUMNS)]

    def _rows(self, table: Table, rater: str) -> Iterator[tuple[Item, str, Row]]:
        """Where no column has ids, a rater's rows are matched by their order."""
        ids, numbers, raters = self._key_columns(table)
        seen: Counter[tuple[str, str | None]] = Counter()
        for row in table:
            rater = (raters and row.cells[raters]) or rater  # Typists name only the first row.
            name = row.cells[ids].casefold() if ids else None
            seen[rater, name] += 1
            place = row.cells[numbers] if numbers else str(seen[rater, name])
            yield (place, "1") if name is None else (name, place), rater, row

    def _scale_columns(self, table: Table) -> list[str]:
        if self._scales:
            return [table.find((), name) or "" for name in self._scales]
        others = {*self._key_columns(table), table.find(PERSON_COLUMNS)}
        for _, cells in table:
            filled = {name: cell for name, cell in cells.items() if cell.lower() not in EMPTY}
            others |= {name for name, cell in filled.items() if as_number(cell) is None}
        return [name for name in table.columns if name not in others]


def _lined_up(raters: dict[str, dict[Item, float]]) -> Scale:
    items = list({item: None for ratings in raters.values() for item in ratings})
    ratings = {rater: list(map(own.get, items)) for rater, own in raters.items()}
    return Scale(ratings, [name for name, _ in items])
