"""Which column of a table holds what."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

from talkturn.readers import column_names as usual
from talkturn.readers.options import ReadOptions
from talkturn.readers.table import Table, name_key

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    text: str | None
    speaker: str | None
    role: str | None
    conversation: str | None
    # Set where conversations are numbered within it, as each patient's session 1, 2 and 3.
    subject: str | None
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
    subject = None
    if speaker and not options.conversation_column and not _is_explicit(conversation):
        # Beside a conversation's name, an `id` is the turn's, however often it recurs.
        subjects = candidates(usual.SUBJECT if conversation else (*usual.SUBJECT, "id"))
        subject = next((c for c in subjects if _is_shared(table, c, speaker)), None)
    if conversation is None:
        conversation, subject = subject, None
    elif subject and not _is_numbered_within(table, conversation, subject):
        subject = None
    start, end = first(usual.START, options.start_column), first(usual.END, options.end_column)
    required = {name: str(table.find((), name)) for name in options.required_columns}
    return Layout(text, speaker, role, conversation, subject, start, end, required)


def _text_column(table: Table, columns: list[str]) -> str | None:
    """A column called `utterance` may only number the rows."""
    if len(columns) > 1:
        sample = [cells for _, cells in islice(table, SAMPLE_ROWS)]
        columns = [c for c in columns if not all(cells[c].isdigit() for cells in sample)] or columns
    return next(iter(columns), None)


def _is_explicit(conversation: str | None) -> bool:
    return name_key(conversation or "") == name_key(usual.CONVERSATION[0])


def _is_shared(table: Table, column: str, speaker: str) -> bool:
    """Whether a value outlasts a change of speaker, as no row's number or speaker's id does."""
    rows = (cells for _, cells in islice(table, SAMPLE_ROWS) if cells[column] and cells[speaker])
    shared = [a[column] == b[column] for a, b in pairwise(rows) if a[speaker] != b[speaker]]
    return sum(shared) > len(shared) / 2


def _is_numbered_within(table: Table, conversation: str, subject: str) -> bool:
    subjects: dict[str, str] = {}
    return any(
        subjects.setdefault(cells[conversation], cells[subject]) != cells[subject]
        for _, cells in table
        if cells[conversation] and cells[subject]
    )
