"""The result tables as pandas DataFrames."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from talkturn.errors import import_extra
from talkturn.report.records import Record, read_records, to_record, upgraded
from talkturn.report.tables import TABLES, Table

if TYPE_CHECKING:
    from pandas import DataFrame

# With these types, a missing count or flag stays missing.
DTYPES = {str: "string", int: "Int64", float: "float64", bool: "boolean"}


def to_frames(results: Doc | Iterable[Doc | Record] | str | Path) -> dict[str, "DataFrame"]:
    """The tables by name, from annotated Docs, records, or the folder that `--out` wrote.

    A Doc with no id takes its place in `results`, from "0".
    """
    pandas = import_extra("pandas", extra="pandas")
    if isinstance(results, str | Path):
        results = read_records(results)
    rows: dict[Table, list[list[Any]]] = {table: [] for table in TABLES}
    for index, result in enumerate([results] if isinstance(results, Doc) else results):
        record = to_record(result) if isinstance(result, Doc) else upgraded(result)
        if record["id"] is None:
            record = {**record, "id": str(index)}
        for table, found in rows.items():
            found.extend(table.rows(record))
    frames = {
        table.name: pandas.DataFrame(found, columns=table.header).astype(
            {column.name: DTYPES[column.type] for column in table.columns}
        )
        for table, found in rows.items()
    }
    for table in (table for table in TABLES if table.packed):
        cells = frames[table.name].pop(table.header[-1]).fillna("{}")
        own = pandas.DataFrame([json.loads(cell) for cell in cells])
        own.columns = [
            column.name for column in table.unpacked(own.columns)[len(table.columns) - 1 :]
        ]
        frames[table.name] = frames[table.name].join(own)
    return frames
