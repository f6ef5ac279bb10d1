"""CSV that opens rightly in Excel, R and pandas, and never runs as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from talkturn.formulas import escape_formula
from talkturn.report.files import atomic_file

BOM = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.


def to_cell(value: Any) -> Any:
    if isinstance(value, str):
        return escape_formula(value.replace("\0", "\ufffd"))  # R and pandas stop at a NUL.
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return None if value != value else value  # NaN is missing too.


def free_names(names: Iterable[str], header: Iterable[str]) -> dict[str, str]:
    """What an input's own columns are called when they stand beside `header`."""
    taken, found = set(header), {}
    for name in names:
        free = name
        while free.lower() in taken:
            free = f"input_{free}"
        taken.add(free.lower())
        found[name] = free
    return found


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(to_cell, row) for row in rows)
    return text.getvalue()


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Iterable[Any]], *, overwrite: bool = True
) -> None:
    """Stream rows of plain values to a file, atomically. None is an empty cell."""
    with atomic_file(path, overwrite=overwrite) as file:
        file.write(BOM + csv_lines([header]))
        csv.writer(file).writerows(map(to_cell, row) for row in rows)
