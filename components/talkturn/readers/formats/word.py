"""Word documents: typed paragraphs, Teams' transcripts, and tables."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from talkturn.readers import limits
from talkturn.readers.files import office_errors, read_archive
from talkturn.readers.tables import column_names
from talkturn.readers.tables.rows import GridRow, Table, count_expected, name_key, table_from_grid
from talkturn.transcript import role_of
from talkturn.transcript.times import parse_time
from talkturn.transcript.typed import read_turns

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
CHARACTERS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}noBreakHyphen": "-"}
# Settings, text that a tracked change removed, and the second copy of a text box.
SKIPPED = {f"{W}pPr", f"{W}del", f"{W}moveFrom", FALLBACK}
TEAMS_NOTICE = re.compile(r"^[^:\n]{1,80} (?:started|stopped) transcription *$", re.MULTILINE)
TEXT_KEYS = frozenset(map(name_key, column_names.TEXT))


def read_word(path: Path, expected: frozenset[str]) -> Table | str:
    """The table of turns, if the document has one with a header. Or else its text."""
    import docx

    archive = read_archive(path, unpacked_limit=limits.UNPACKED_DOCX_BYTES)
    with office_errors(path):
        body = docx.Document(archive).element.body
    blocks = [
        _rows(block) if block.tag == f"{W}tbl" else [[_text(block)]]
        for block in _children(body, f"{W}p", f"{W}tbl")
    ]
    if table := _table_of_turns(blocks, expected):
        grid: list[GridRow] = list(enumerate(table, 1))
        return table_from_grid(str(path), grid.copy, expected) or ""
    return TEAMS_NOTICE.sub("", "\n".join(_line(row) for rows in blocks for row in rows))


def _table_of_turns(blocks: list[list[list[str]]], expected: frozenset[str]) -> list[list[str]]:
    """The rows from a header on, over any page breaks, unless typed turns say more than they do."""
    rows = [row for block in blocks for row in block if len(row) > 1]
    first = next((n for n, row in enumerate(rows) if is_header(row, expected)), len(rows))
    if not (table := rows[first:]):
        return []
    paragraphs = "\n".join(row[0] for block in blocks for row in block if len(row) == 1)
    typed = sum(len(turn.text) for turn in read_turns(paragraphs) if turn.speaker)
    return table if typed <= sum(len(cell) for row in table[1:] for cell in row) else []


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Content controls and other wrappers are looked through."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in SKIPPED:
            yield from _children(child, *tags)


def _text(paragraph: Any) -> str:
    """python-docx's own `text` leaves out tracked insertions, such as corrections."""
    parts = _children(paragraph, f"{W}t", *CHARACTERS)
    return "".join(CHARACTERS.get(part.tag) or part.text or "" for part in parts)


def _rows(table: Any) -> list[list[str]]:
    return [
        [
            "\n".join(map(_text, _children(cell, f"{W}p"))).strip()
            for cell in _children(row, f"{W}tc")
        ]
        for row in _children(table, f"{W}tr")
    ]


def is_header(row: list[str], expected: frozenset[str]) -> bool:
    return count_expected(row, TEXT_KEYS) > 0 and count_expected(row, expected) > 1


def _line(row: list[str]) -> str:
    """A row of a table with no header, as a typed line."""
    cells = [cell for cell in row if cell]
    if cells and not row[-1] and len(cells[-1].split()) < 3 and role_of(cells[-1]):
        cells.append("")  # A speaker who says nothing.
    if len(cells) < 2:
        return "".join(cells)
    *labels, said = cells
    name = next(
        (c for c in labels if not c[0].isdigit() and c[0] not in "[(" and len(c) < 60), None
    )
    if name is None:
        return said if all(parse_time(cell) is not None for cell in labels) else " ".join(cells)
    after = cells[cells.index(name) + 1 :]
    times = [c for c in cells if ":" in c and parse_time(c) is not None and c is not said]
    time = f"[{times[0].strip('[]()')}] " if times else ""
    return f"{time}{name.rstrip(':')}: {' '.join(cell for cell in after if cell not in times)}"
