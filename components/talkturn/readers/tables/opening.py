"""Opening a table, whatever its format."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.readers.files import file_errors, parse_json, read_text
from talkturn.readers.tables import column_names
from talkturn.readers.tables.delimited import read_delimited
from talkturn.readers.tables.records import (
    is_frame,
    is_json_lines,
    read_frame,
    read_json_lines,
    tables_from_records,
)
from talkturn.readers.tables.rows import Table, count_expected, name_key
from talkturn.readers.tables.workbook import read_workbook


def json_tables(path: Path, data: Any) -> list[Table]:
    records = data if isinstance(data, list) else [data]
    return tables_from_records(path, lambda: enumerate(records, 1))


def _read_json(path: Path, expected: frozenset[str]) -> list[Table]:
    if is_json_lines(path):
        return read_json_lines(path)
    return json_tables(path, parse_json(read_text(path), path))


JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), read_delimited),
    **dict.fromkeys(WORKBOOK_SUFFIXES, read_workbook),
    **dict.fromkeys(JSON_SUFFIXES, _read_json),
}


def expected_keys(expect: Iterable[str | None]) -> frozenset[str]:
    return frozenset(name_key(name) for name in (*expect, *column_names.ALL) if name)


def read_tables(
    source: Any, *, expect: Iterable[str | None] = (), sheet: str | None = None
) -> list[Table]:
    """A table for each sheet of a workbook, or the only one. There is at least one."""
    if is_frame(source):
        return [read_frame(source)]
    path, expected = Path(source), expected_keys(expect)
    if path.suffix.lower() not in TABLE_READERS:
        raise InputError(path, "this is not a table. Give a CSV, TSV, xlsx or JSON Lines file")
    with file_errors(path):
        tables = TABLE_READERS[path.suffix.lower()](path, expected)
    if not tables:
        raise InputError(path, "the file is empty")
    if sheet is not None and tables[0].sheet is not None:
        tables = [table for table in tables if str(table.sheet).casefold() == sheet.casefold()]
        if not tables:
            raise InputError(path, f"there is no sheet '{sheet}' with anything on it")
    return tables


def read_table(
    source: Any, *, expect: Iterable[str | None] = (), sheet: str | None = None
) -> Table:
    """The table in a CSV, TSV, xlsx or JSON Lines file, or in a DataFrame.

    `expect` adds to the usual column names by which the header is told from the titles above it.
    """
    expect = list(expect)
    tables, expected = read_tables(source, expect=expect, sheet=sheet), expected_keys(expect)
    tables = [table for table in tables if not table.is_hidden] or tables
    counts = [count_expected(table.columns, expected) for table in tables]
    best = [table for table, count in zip(tables, counts, strict=True) if count == max(counts)]
    if len(best) > 1:
        sheets = ", ".join(str(table.sheet) for table in best)
        raise InputError(source, f"several sheets hold a table ({sheets}). Choose with --sheet")
    return best[0]
