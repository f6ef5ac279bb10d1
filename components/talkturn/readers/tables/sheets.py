"""Which sheets of a workbook hold conversations."""

import re
from dataclasses import replace
from itertools import islice

from talkturn.errors import InputError
from talkturn.readers.options import ReadOptions
from talkturn.readers.tables.conversation_keys import SAMPLE_ROWS
from talkturn.readers.tables.layout import Layout, find_layout
from talkturn.readers.tables.rows import Table
from talkturn.transcript import role_of

NOT_SPEECH = re.compile(r"(?i)code ?book|codes|read ?me|legend|dictionary|metadata|instructions")
SKIPPED = "The sheet '{}' was not read: {}. Read it with --sheet and the options for columns."
GUESSED = "The sheet has no usual headers. Its columns of speakers and of text were guessed."


def choose_sheets(
    tables: list[Table], options: ReadOptions
) -> tuple[list[tuple[Table, Layout]], list[str]]:
    """The tables to read, and a notice for each other one but a codebook or the like."""
    found, faults = [], []
    causes = {table.sheet: "it is hidden" for table in tables if table.is_hidden}
    for table in tables:
        try:
            if table.sheet not in causes or len(causes) == len(tables):
                found.append((table, find_layout(table, options)))
        except InputError as fault:
            faults.append((table, fault))
    if not found:
        raise faults[0][1]
    if any(layout.speaker for _, layout in found):
        unclear = [table for table, _ in faults] + [t for t, layout in found if not layout.speaker]
        found = [(table, layout) for table, layout in found if layout.speaker]
        found += [(table, layout) for table in unclear if (layout := _guess(table, options))]
        found.sort(key=lambda pair: tables.index(pair[0]))
    read = {table.sheet for table, _ in found}
    return found, [
        SKIPPED.format(table.sheet, causes.get(table.sheet, "its headers are not those of turns"))
        for table in tables
        if table.sheet not in read and not NOT_SPEECH.search(str(table.sheet))
    ]


def _guess(table: Table, options: ReadOptions) -> Layout | None:
    """One column has roles, and the longest has speech."""
    rows = [cells for _, cells in islice(table, SAMPLE_ROWS)]
    speakers = [c for c in table.columns if all(role_of(row[c]) for row in rows if row[c])]
    speakers = [c for c in speakers if len({role_of(row[c]) for row in rows} - {None}) > 1]
    text = max(table.columns, key=lambda column: sum(row[column].count(" ") for row in rows))
    is_spoken = any(row[text].endswith((".", "?")) for row in rows)
    # With no header at all, the first turn would be lost.
    if not speakers or not is_spoken or role_of(speakers[0]) or NOT_SPEECH.search(str(table.sheet)):
        return None
    try:
        layout = find_layout(table, replace(options, text_column=text, speaker_column=speakers[0]))
    except InputError:
        return None
    return replace(layout, notices=[*layout.notices, GUESSED])
