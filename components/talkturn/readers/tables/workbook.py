"""Excel workbooks: a table for each sheet."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from talkturn.formulas import unescape_formula
from talkturn.readers import limits
from talkturn.readers.files import office_errors, read_archive
from talkturn.readers.tables.rows import GridRow, Table, cell_text, table_from_grid


def read_workbook(path: Path, expected: frozenset[str]) -> list[Table]:
    import openpyxl

    archive = read_archive(path, unpacked_limit=limits.UNPACKED_XLSX_BYTES)
    with office_errors(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and other things that we skip.
        book = openpyxl.load_workbook(archive, read_only=True, data_only=True)
    tables = [
        table_from_grid(str(path), partial(_grid, path, sheet), expected, sheet=sheet.title)
        for sheet in book.worksheets
    ]
    return [
        replace(table, is_hidden=sheet.sheet_state != "visible")
        for table, sheet in zip(tables, book.worksheets, strict=True)
        if table
    ]


def _grid(path: Path, sheet: Any) -> Iterator[GridRow]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers declare too few rows, which would then be lost.
    with office_errors(path):
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [unescape_formula(cell_text(value)) for value in values]
            # Excel writes a carriage return, among others, as _x000D_.
            cells = [unescape(c).replace("\r\n", "\n").strip() if "_x" in c else c for c in cells]
            yield line, cells
