"""Which column of a table holds what."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from talkturn.readers.options import ReadOptions
from talkturn.readers.tables import column_names as usual
from talkturn.readers.tables.conversation_keys import SAMPLE_ROWS, find_keys
from talkturn.readers.tables.rows import Table, name_key


@dataclass(frozen=True)
class Layout:
    text: str | None
    speaker: str | None
    role: str | None
    conversation: str | None
    # The columns that name a conversation together, as a patient and a session's number do.
    keys: list[str]
    start: str | None
    end: str | None
    # From the user's spelling to the table's.
    required: dict[str, str]


def find_layout(table: Table, options: ReadOptions) -> Layout:
    chosen = {name_key(name) for name in options.chosen_columns}

    def candidates(names: Iterable[str], choice: str | None = None) -> list[str]:
        if choice:
            return [str(table.find((), choice))]
        found = [table.find([name]) for name in names if name_key(name) not in chosen]
        return [column for column in found if column]

    def first(names: Iterable[str], choice: str | None) -> str | None:
        return next(iter(candidates(names, choice)), None)

    text = _text_column(table, candidates(usual.TEXT, options.text_column))
    if text is None and options.require_text:
        table.require(usual.TEXT, option="--text-column")
    role = first(usual.ROLE, options.role_column)
    speaker = first(usual.SPEAKER, options.speaker_column) or role
    speaker = speaker or first(usual.LOOSE_SPEAKER, None)
    conversation = first(usual.CONVERSATION, options.conversation_column)
    start, end = first(usual.START, options.start_column), first(usual.END, options.end_column)
    required = {name: str(table.find((), name)) for name in options.required_columns}
    keys = [str(conversation)]
    if not options.conversation_column:
        used = {text, speaker, role, conversation, start, end, *required.values()}
        free = [column for column in table.columns if column not in used]
        keys = find_keys(table, free, conversation, speaker)
    return Layout(text, speaker, role, conversation, keys, start, end, required)


def _text_column(table: Table, columns: list[str]) -> str | None:
    """A column called `utterance` may only number the rows."""
    if len(columns) > 1:
        sample = [cells for _, cells in islice(table, SAMPLE_ROWS)]
        columns = [c for c in columns if not all(cells[c].isdigit() for cells in sample)] or columns
    return next(iter(columns), None)
