"""What is known of a whole conversation, such as its arm, site or therapist."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from talkturn.errors import InputError
from talkturn.mi.coded_tables import EMPTY
from talkturn.readers import read_table
from talkturn.readers.formats import SUFFIXES
from talkturn.readers.tables import name_key
from talkturn.report.formatting import counted
from talkturn.typed_labels import listed

ID_COLUMNS = (
    *("conversation_id", "conversation", "file", "file_name", "transcript", "transcript_id"),
    *("recording", "recording_id", "session_id", "visit_id", "encounter_id", "interview_id", "id"),
)

Values = dict[str, Any]


def constant_columns(turns: Sequence[Mapping[str, Any] | None]) -> Values:
    """The input columns that have one value in all of a conversation's turns, or only the first."""
    found = {}
    for name, value in ((turns[0] if turns else None) or {}).items():
        later = [(turn or {}).get(name) for turn in turns[1:]]
        is_constant = all(each == value for each in later) or not any(later)
        if is_constant and value is not None and str(value).lower() not in EMPTY:
            found[name] = value
    return found


def join_metadata(own: Values, given: Values) -> Values:
    """A metadata table's value wins over that of the input's column of the same name."""
    names = {name_key(name): name for name in given}
    own = {names.get(name_key(name), name): value for name, value in own.items()}
    return given | {name: value for name, value in own.items() if given.get(name) is None}


class Metadata:
    """A table with a row for each conversation. It remembers which ids it was asked for.

    The ids are in `id_column`, or a column with a usual name, or else the first.
    """

    def __init__(self, source: Any, *, id_column: str | None = None) -> None:
        table = read_table(source, expect=[id_column, *ID_COLUMNS])
        key = table.find(ID_COLUMNS, id_column) or table.columns[0]
        self.source, self.id_column = table.source, key
        self.columns = [name for name in table.columns if name != key]
        self._rows: dict[str, Values] = {}
        for line, cells in table:
            row = {n: None if cells[n].lower() in EMPTY else cells[n] for n in self.columns}
            if not cells[key]:
                raise InputError(self.source, f"this row has no id in '{key}'", line)
            if self._rows.setdefault(cells[key], row) != row:
                cause = (
                    f"an earlier row has the same '{key}'. Give each conversation one row, or "
                    "name the column of ids with --metadata-id"
                )
                raise InputError(self.source, cause, line)
        if not self._rows or not self.columns:
            raise InputError(self.source, "this needs a column of ids, another column, and a row")
        self._loose: dict[str, list[str]] = defaultdict(list)
        for name in self._rows:
            self._loose[_loosely(name)].append(name)
        self._takers: dict[str, list[str]] = defaultdict(list)
        self._without_row: list[str] = []

    def row(self, conversation_id: str) -> Values:
        """Every column. An id may differ in case, leading zeros, a file's suffix and its folder."""
        loose = _loosely(conversation_id)
        names = self._loose.get(loose) or self._loose.get(loose.rpartition("/")[2], [])
        names = [conversation_id] if conversation_id in self._rows else names
        if len(names) != 1:
            self._without_row.append(conversation_id)
            return dict.fromkeys(self.columns)
        self._takers[names[0]].append(conversation_id)
        return dict(self._rows[names[0]])

    def mismatches(self) -> Iterator[str]:
        """Messages that name the ids that did not match, once every conversation has asked."""
        unused = [name for name in self._rows if name not in self._takers]
        shared = [name for name, takers in self._takers.items() if len(set(takers)) > 1]
        if names := list(dict.fromkeys(self._without_row)):
            lacking = counted(len(names), "conversation")
            yield f"{self.source} has no row for {lacking}: {listed(names)}"
        if unused:
            rows = f"{counted(len(unused), 'row')} whose '{self.id_column}'"
            yield f"{self.source} has {rows} is no conversation's: {listed(unused)}"
        if shared:
            yield f"{self.source} has one row for several conversations: {listed(shared)}"


def _loosely(name: str) -> str:
    path = PurePosixPath(name.casefold().replace("\\", "/"))
    bare = str(path).removesuffix(path.suffix) if path.suffix in SUFFIXES else str(path)
    return re.sub(r"(?<![^/])0+(?=\d+$)", "", bare)
