"""Word documents: typed paragraphs, Teams' transcripts, and tables."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from talkturn.readers import limits
from talkturn.readers.files import office_errors, read_archive
from talkturn.readers.tables import column_names
from talkturn.readers.tables.rows import (
    UNKNOWN_SPEAKER,
    Table,
    count_expected,
    distinct_names,
    name_key,
)
from talkturn.transcript import Turn, role_of
from talkturn.transcript.times import parse_time
from talkturn.transcript.typed import read_turns
from talkturn.transcript.typed.margins import is_remark, is_speech

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
CHARACTERS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}noBreakHyphen": "-"}
# Settings, text that a tracked change removed, and the second copy of a text box.
SKIPPED = {f"{W}pPr", f"{W}del", f"{W}moveFrom", FALLBACK}
TEAMS_NOTICE = re.compile(r"^[^:\n]{1,80} (?:started|stopped) transcription *$", re.MULTILINE)
TEXT_KEYS = frozenset(map(name_key, column_names.TEXT))
SPEAKER_NAMES = (*column_names.SPEAKER, *column_names.ROLE, *column_names.LOOSE_SPEAKER)
SPEAKER_KEYS = frozenset(map(name_key, SPEAKER_NAMES))
SET_ASIDE = "Text outside the table was taken for a heading, and was not analysed."
Rows = list[list[str]]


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
    if (table := _table_of_turns(blocks, expected, str(path))) is not None:
        return table
    return _typed_text([row for rows in blocks for row in rows])


def _typed_text(rows: list[list[str]]) -> str:
    return TEAMS_NOTICE.sub("", "\n".join(map(_line, rows)))


def _table_of_turns(blocks: list[Rows], expected: frozenset[str], source: str) -> Table | None:
    """The rows from a header on, and among them the turns that were typed around the table."""
    header: list[str] = []
    places: dict[int, int] = {}
    grid: Rows = []
    typed: Rows = []
    notices: list[str] = []
    tabled = 0
    for block in blocks:
        is_part = any(len(row) == len(places) > 1 for row in block)
        for row in block:
            if len(row) > 1 and is_header(row, expected):
                header, is_part = header or row, True
                places = _places(row, header)
            elif is_part and len(row) > 1:
                grid += _typed_rows(typed, header, notices)
                cells = dict(zip(places.values(), row, strict=False))
                grid.append([cells.get(n, "") for n in range(len(header))] + row[len(places) :])
                typed, tabled = [], tabled + sum(map(len, row))
            else:
                typed.append(row)
    if not tabled:
        return None
    grid += _typed_rows(typed, header, notices)
    is_details = _place(header, SPEAKER_NAMES) is None and 2 * tabled < len(_typed_text(grid))
    rows = list(enumerate(grid, 2))
    columns = distinct_names(header)
    return None if is_details else Table(source, columns, 1, rows.copy, notices=tuple(notices))


def _places(row: list[str], header: list[str]) -> dict[int, int]:
    """Where each column of a later table belongs in the first, which may have another order."""
    places = {n: n for n in range(len(row))}
    for names in (column_names.TEXT, SPEAKER_NAMES):
        own, first = _place(row, names), _place(header, names)
        if own is not None and first is not None:
            other = next((n for n in places if places[n] == first), own)
            places[other], places[own] = places[own], first
    return places


def _place(header: list[str], names: Sequence[str]) -> int | None:
    keys = [name_key(cell) for cell in header]
    return next((keys.index(key) for key in map(name_key, names) if key in keys), None)


def _typed_rows(typed: Rows, header: list[str], notices: list[str]) -> Rows:
    """Paragraphs as rows of the table. Titles and page headings give none."""
    text = _typed_text(typed)
    turns = read_turns(text)
    if not any(turn.speaker for turn in turns):
        turns = [Turn(None, line) for line in text.splitlines() if is_speech(line)]
        notices += [
            SET_ASIDE for line in text.splitlines() if is_remark(line) and not is_speech(line)
        ]
    rows = []
    for turn in turns:
        notices += turn.guesses
        cells = {_place(header, SPEAKER_NAMES): turn.speaker or UNKNOWN_SPEAKER}
        said = f"{turn.speaker}: {turn.text}" if None in cells and turn.speaker else turn.text
        cells[_place(header, column_names.TEXT)] = said
        rows.append([cells.get(n, "") for n in range(len(header))])
    return rows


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
    return count_expected(row, TEXT_KEYS) > 0 and count_expected(row, expected | SPEAKER_KEYS) > 1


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
