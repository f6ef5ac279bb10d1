"""CSV and its kin. The separator comes from the header, whatever the file is called."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from talkturn.errors import InputError
from talkturn.formulas import unescape_formula
from talkturn.readers import limits
from talkturn.readers.files import encoding_of, read_lines
from talkturn.readers.tables.rows import (
    GridRow,
    Table,
    count_expected,
    filled_head,
    find_header,
    table_from_grid,
)

# A table of one column has no separator, so a comma in a row is part of its text.
NO_SEPARATOR = "\x1f"
SEPARATORS = (NO_SEPARATOR, ",", "\t", ";", "|")


def read_delimited(path: Path, expected: frozenset[str]) -> list[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TURN_CHARACTERS))
    grid = partial(_grid, path, encoding_of(path))
    separator = max(SEPARATORS, key=lambda s: _fit(filled_head(grid(s, strict=False)), expected))
    quoted = True
    if separator in ("\t", NO_SEPARATOR):
        quoted = _quotes_pair_up(grid(separator))
    table = table_from_grid(str(path), partial(grid, separator, quoted=quoted), expected)
    return [table] if table else []


def _grid(
    path: Path, encoding: str, separator: str, *, quoted: bool = True, strict: bool = True
) -> Iterator[GridRow]:
    """Unless `strict`, it reads past faults of quoting, as a wrong separator makes them."""
    reader = csv.reader(
        read_lines(path, encoding),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            yield line, [unescape_formula(cell.strip()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(path, _cause(error), line) from None


def _cause(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a cell is longer than the limit of {limits.TURN_CHARACTERS:,} characters"
    return 'a quoted cell does not end at a separator. Close it, and write a quote in it as ""'


def _fit(head: list[GridRow], expected: frozenset[str]) -> tuple[int, float]:
    """The expected names in the header, then the share of rows that it splits evenly."""
    if not head:
        return -1, 0
    line, header = find_header(head, expected)
    rows = [cells for number, cells in head if number >= line]
    even = sum(len(cells) == len(header) for cells in rows) / len(rows)
    return count_expected(header, expected), even if len(header) > 1 and len(rows) > 1 else 0


def _quotes_pair_up(grid: Iterator[GridRow]) -> bool:
    """Many tools write tab-separated text with no quoting, so a quote there may be speech."""
    with suppress(InputError):
        return all(True for _ in grid)
    return False
