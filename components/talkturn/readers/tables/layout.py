"""Which column of a table holds what."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from talkturn.readers.options import ReadOptions
from talkturn.readers.tables import column_names as usual
from talkturn.readers.tables.conversation_keys import SAMPLE_ROWS, find_keys
from talkturn.readers.tables.rows import Table, name_key

TWO_TEXTS = "Two columns are called '{}'. Where both are filled, only the first was analysed."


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
    # Other columns of the text's name. A row whose text is empty may have it there.
    text_twins: list[str]
    date: str | None
    # It numbers the turns.
    number: str | None
    notices: list[str]


def find_layout(table: Table, options: ReadOptions) -> Layout:
    chosen = {name_key(name) for name in options.chosen_columns}

    def candidates(names: Iterable[str], choice: str | None = None) -> list[str]:
        if choice:
            return [str(table.find((), choice))]
        found = [table.find([name]) for name in names if name_key(name) not in chosen]
        return [column for column in found if column]

    sample = [cells for _, cells in islice(table, SAMPLE_ROWS)]

    def first(names: Iterable[str], choice: str | None) -> str | None:
        """An empty column gives way to one that is filled."""
        found = candidates(names, choice)
        found = [twin for column in found for twin in (column, *_twins(table, column))]
        return next((c for c in found if any(row[c] for row in sample)), next(iter(found), None))

    # A column called `utterance` may only number the rows.
    texts = candidates(usual.TEXT, options.text_column)
    texts = [c for c in texts if not all(row[c].isdigit() for row in sample)] or texts
    text = first(texts, options.text_column)
    if text is None and options.require_text:
        table.require(usual.TEXT, option="--text-column")
    twins = _twins(table, text) if text else []
    is_doubled = any("" != row[str(text)] != row[twin] != "" for row in sample for twin in twins)
    notices = [TWO_TEXTS.format(text)] if is_doubled else []
    role = first(usual.ROLE, options.role_column)
    speaker = first(usual.SPEAKER, options.speaker_column) or role
    speaker = speaker or first(usual.LOOSE_SPEAKER, None)
    conversation = first(usual.CONVERSATION, options.conversation_column)
    start, end = first(usual.START, options.start_column), first(usual.END, options.end_column)
    date = first(usual.DATE, None)
    if date and sample and ":" in sample[0][date]:  # It has the time too.
        start, date = start or date, None
    required = {name: str(table.find((), name)) for name in options.required_columns}
    keys = [str(conversation)]
    if not options.conversation_column:
        used = {text, speaker, role, conversation, start, end, *required.values()}
        free = [column for column in table.columns if column not in used]
        keys = find_keys(table, free, conversation, speaker, notices)
    number = first(usual.NUMBER, None)
    return Layout(
        text, speaker, role, conversation, keys, start, end, required, twins, date, number, notices
    )


def _twins(table: Table, column: str) -> list[str]:
    """Later columns of the same name, as `distinct_names` and pandas rename them."""
    return [
        other
        for number, other in enumerate(table.columns, 1)
        if other in (f"{column}_{number}", f"{column}.1")
        or (other != column and name_key(other) == name_key(column))
    ]
