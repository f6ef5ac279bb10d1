"""A table's rows as turns, and its turns as conversations."""

import logging
from collections.abc import Iterator
from datetime import datetime

from talkturn.errors import InputError
from talkturn.readers.checks import check_text, collect_turns
from talkturn.readers.options import ReadOptions
from talkturn.readers.tables import column_names as usual
from talkturn.readers.tables.grouping import group_rows
from talkturn.readers.tables.layout import Layout, find_layout
from talkturn.readers.tables.rows import Table, name_key
from talkturn.transcript import Conversation, Turn, role_of
from talkturn.transcript.names import likeness
from talkturn.transcript.times import parse_time
from talkturn.transcript.typed import read_turns
from talkturn.transcript.typed.prefixes import find_prefixes

logger = logging.getLogger("talkturn")
PREFIX_CHARACTERS = 80
ADVICE = ". Name the column that tells conversations apart with --conversation-column"


def table_conversations(
    tables: list[Table], name: str, options: ReadOptions
) -> Iterator[Conversation]:
    """Sheets with no conversation on them, such as a codebook, are passed over."""
    found, faults = [], []
    for table in tables:
        try:
            found.append((table, find_layout(table, options)))
        except InputError as fault:
            faults.append((table, fault))
    if not found:
        raise faults[0][1]
    for table, error in faults:
        if table.find(usual.SPEAKER):
            logger.warning(
                "%s: sheet '%s' was not read: %s", table.source, table.sheet, error.cause
            )
    found = [(table, layout) for table, layout in found if layout.speaker] or found
    empty = True
    for table, layout in found:
        sheet_name = f"{name}/{table.sheet}" if len(found) > 1 else name
        read = _row_conversations if _holds_dialogues(table, layout) else _conversations
        for conversation in read(table, layout, sheet_name):
            empty = False
            yield conversation
    if empty:
        raise InputError(tables[0].source, "the table is empty below its header")


def _named_rows(table: Table, layout: Layout, name: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that is a turn, with its conversation's name."""
    content = [c for c in (layout.speaker, layout.text, *layout.required.values()) if c]
    keys = dict.fromkeys(layout.keys, "")
    for line, cells in table:
        check_text(cells[layout.text] if layout.text else "", table.source, line)
        continues = keys and all(cells[column] == key != "" for column, key in keys.items())
        if layout.speaker and layout.text and not continues and not any(map(cells.get, content)):
            continue  # Totals, units or a remark.
        # Merged cells, and typists, name only a conversation's first row.
        keys = {column: cells[column] or key for column, key in keys.items()}
        yield "/".join(filter(None, keys.values())) or name, cells


def _conversations(table: Table, layout: Layout, name: str) -> Iterator[Conversation]:
    for conversation, rows in group_rows(_named_rows(table, layout, name)):
        clock = _Clock()
        turns = (_turn(cells, layout, clock) for cells in rows)
        collected = collect_turns(turns, table.source, advice=ADVICE)
        if not layout.speaker:
            _take_typed_speakers(collected)
        yield Conversation(conversation, collected, table.source)


def _take_typed_speakers(turns: list[Turn]) -> None:
    """A typed transcript that was pasted into one column has a prefix in most of its cells."""
    if 2 * sum(":" in turn.text[:PREFIX_CHARACTERS] for turn in turns) <= len(turns):
        return
    lines = [(turn, prefix) for turn in turns for prefix in find_prefixes(turn.text)[:1]]
    named = [(turn, p) for turn, p in lines if p.name and likeness(p.name) and not p.first]
    names = {prefix.name for _, prefix in named}
    if 2 * len(named) > len(turns) and len(names) > 1 and any(map(role_of, names)):
        for turn, prefix in named:
            turn.speaker, turn.text = prefix.name, turn.text[prefix.end :].strip()
            turn.start = prefix.times[0] if turn.start is None else turn.start


def _is_in_milliseconds(column: str) -> bool:
    return column.lower().rstrip(")]").endswith("ms")


class _Clock:
    """Reads times. Dates count from the first of the conversation."""

    def __init__(self) -> None:
        self.origin: datetime | None = None

    def take(self, cells: dict[str, str], column: str | None) -> float | None:
        """A cell that is not a plain time stays among the other columns, so nothing is lost."""
        if column not in cells:
            return None
        if (seconds := parse_time(cells[column])) is not None or not cells[column]:
            in_milliseconds = cells.pop(column)[-1:].isdigit() and _is_in_milliseconds(column)
            return seconds / 1000 if seconds and in_milliseconds else seconds
        try:
            moment = datetime.fromisoformat(cells[column])
            self.origin = self.origin or moment
            return (moment - self.origin).total_seconds()
        except (ValueError, TypeError):
            return None


def _turn(cells: dict[str, str], layout: Layout, clock: _Clock) -> Turn:
    text, speaker = (cells[column] if column else "" for column in (layout.text, layout.speaker))
    role = role_of(cells[layout.role]) if layout.role else None
    used = {layout.text, layout.speaker, *layout.keys[-1:], *layout.required.values()}
    if layout.role and (role or not cells[layout.role]):
        used.add(layout.role)
    others = {column: cell for column, cell in cells.items() if column not in used}
    start, end = clock.take(others, layout.start), clock.take(others, layout.end)
    others.update({name: cells[column] for name, column in layout.required.items()})
    return Turn(" ".join(speaker.removesuffix(":").split()) or None, text, start, end, role, others)


def _holds_dialogues(table: Table, layout: Layout) -> bool:
    """ACI-Bench and MTS-Dialog have a whole typed conversation in each cell."""
    if layout.speaker or not layout.text or name_key(layout.text) not in usual.DIALOGUE:
        return False
    first = next((cells[layout.text] for _, cells in table if cells[layout.text]), "")
    return sum(turn.speaker is not None for turn in read_turns(first)) > 1


def _row_conversations(table: Table, layout: Layout, name: str) -> Iterator[Conversation]:
    """The row's other cells go with its first turn, since they may hold a whole note."""
    identifier = layout.conversation or table.find(["id"])
    rows = (
        (cells.pop(identifier or "", "") or f"{name}/{number}", cells)
        for number, (_, cells) in enumerate(table, 1)
    )
    for conversation, group in group_rows(rows):
        turns = []
        for cells in group:
            said = read_turns(cells.pop(layout.text)) or [Turn(None, "")]
            said[0].columns = cells
            turns += said
        yield Conversation(conversation, collect_turns(turns, table.source), table.source)
