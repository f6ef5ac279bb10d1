"""Tables whose rows name their own cells: JSON Lines, a JSON list, a pandas DataFrame."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.readers.files import encoding_of, parse_json, read_lines
from talkturn.readers.tables.rows import GridRow, Table, cell_text, distinct_names

FRAME_ROWS = 10_000


def is_json_lines(path: Path) -> bool:
    """Either kind of JSON is saved under either suffix, so the first two lines decide."""
    head = list(islice(filter(None, map(str.strip, read_lines(path, encoding_of(path)))), 2))
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return not (head and (head[0][0] == "[" or head[0] == "{"))
    return len(head) == 2 and all(line[0] == "{" and line[-1] == "}" for line in head)


def read_json_lines(path: Path) -> list[Table]:
    return tables_from_records(path, partial(_json_lines, path, encoding_of(path)))


def _json_lines(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(read_lines(path, encoding), 1):
        if text.strip():
            yield line, parse_json(text, path, line=line)


def tables_from_records(
    path: Path, records: Callable[[], Iterable[tuple[int, Any]]]
) -> list[Table]:
    """Any record may bring a new key, so the columns take a pass of their own."""
    columns = list({key: None for _, row in _rows(path, records()) for key in row})

    def body() -> Iterator[GridRow]:
        for line, row in _rows(path, records()):
            yield line, [cell_text(row.get(column)) for column in columns]

    return [Table(str(path), distinct_names(columns), None, body)] if columns else []


def _rows(path: Path, records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """A record with a list of `turns`, as `talkturn analyze` writes, gives a row for each."""
    for number, (line, record) in enumerate(records, 1):
        rows = [record]
        if isinstance(record, dict) and isinstance(record.get("turns"), list):
            name = {"conversation_id": record.get("conversation_id", record.get("id", number))}
            rows = [name | turn if isinstance(turn, dict) else turn for turn in record["turns"]]
        for row in rows:
            if not isinstance(row, dict):
                raise InputError(path, 'each row must be a JSON object, as {"text": "..."}', line)
            yield line, row


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def read_frame(frame: Any) -> Table:
    """Lines count the rows from 1. An index with a name is a column."""
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(level=named)

    def body() -> Iterator[GridRow]:
        for first in range(0, len(frame), FRAME_ROWS):
            part = frame.iloc[first : first + FRAME_ROWS].astype(object)
            rows = part.where(part.notna(), None).itertuples(index=False, name=None)
            for line, values in enumerate(rows, first + 1):
                yield line, [cell_text(value) for value in values]

    return Table("DataFrame", distinct_names([str(name) for name in frame.columns]), None, body)
