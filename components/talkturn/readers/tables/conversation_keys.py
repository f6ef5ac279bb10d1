"""Which columns of a table tell its conversations apart, so that no two patients are merged."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise

from talkturn.errors import InputError
from talkturn.readers.tables import column_names as usual
from talkturn.readers.tables.rows import Table, name_key

Key = tuple[str, ...]
SAMPLE_ROWS = 200
GUESSED = (
    "The column '{}' was taken to tell conversations apart. Name another with "
    "--conversation-column."
)
MAY_PART = (
    "The rows were read as one conversation. If the column '{}' tells several apart, name it "
    "with --conversation-column."
)
AMBIGUOUS = (
    "one speaker has several values of '{}', so the table may hold several patients. Name the "
    "column of conversations with --conversation-column, or of speakers with --speaker-column"
)


def find_keys(
    table: Table,
    free: Sequence[str],
    conversation: str | None,
    speaker: str | None,
    notices: list[str],
) -> list[str]:
    """The columns whose values name a conversation together, as a patient and a session do.

    `free` has the columns that are put to no other use.
    """
    keys = [conversation] if conversation else []
    people = [column for column in free if usual.PERSON.fullmatch(name_key(column))]
    is_unique = name_key(conversation or "").endswith("id")
    records = [] if is_unique else [c for c in free if usual.RECORD.fullmatch(name_key(c))]
    if not conversation:
        records += [c for c in free if usual.OCCASION.fullmatch(name_key(c))]
    naming = {*map(name_key, usual.SUBJECT), "id"}
    for column in people + records:
        shared = _is_shared(table, column, speaker)
        is_sure = column in people or usual.OCCASION.fullmatch(name_key(column))
        is_candidate = is_sure if shared is None else shared
        is_name = not keys and name_key(column) in naming
        if is_candidate and (is_name or _splits(table, keys, column)):
            keys.insert(0, column)
    for column in () if keys else free:
        if usual.PART.search(column.lower()) or not _is_shared(table, column, speaker):
            continue
        if usual.IDENTIFIER.fullmatch(column) and _splits(table, keys, column):
            keys.append(column)
            notices.append(GUESSED.format(column))
        elif not keys and "date" not in column.lower() and _stands_in_blocks(table, column):
            notices.append(MAY_PART.format(column))
    for column in people:
        if speaker and not is_unique and column not in keys:
            _refuse_patients_in_sequence(table, [*keys, speaker], column)
    return keys


def _is_shared(table: Table, column: str, speaker: str | None) -> bool | None:
    """Whether a value outlasts a change of speaker, as no row's number or speaker's id does.

    None if the speaker never changes.
    """
    if speaker is None:
        return None
    rows = [(row[speaker], row[column]) for _, row in islice(table, SAMPLE_ROWS) if row[speaker]]
    if len({name for name, _ in rows}) < 2:
        return None
    values = [value for _, value in rows if value]
    if rows[0][1] and len(set(values)) == len(values):  # Only on a conversation's first row.
        rows = list(accumulate(rows, lambda above, row: (row[0], row[1] or above[1])))
    shared = [a[1] == b[1] for a, b in pairwise(row for row in rows if row[1]) if a[0] != b[0]]
    return sum(shared) > len(shared) / 2


def _values(table: Table, keys: Sequence[str], column: str) -> Iterator[tuple[int, Key, str]]:
    """The column's filled cells, with their line and keys. An empty key continues the one above."""
    key = ("",) * len(keys)
    for line, cells in table:
        key = tuple(cells[name] or above for name, above in zip(keys, key, strict=True))
        if cells[column]:
            yield line, key, cells[column]


def _splits(table: Table, keys: Sequence[str], column: str) -> bool:
    first: dict[Key, str] = {}
    rows = _values(table, keys, column)
    return any(first.setdefault(key, value) != value for _, key, value in rows)


def _stands_in_blocks(table: Table, column: str) -> bool:
    """It has several values, and none returns."""
    seen = set()
    for value, _ in groupby(value for _, _, value in _values(table, [], column)):
        if value in seen:
            return False
        seen.add(value)
    return len(seen) > 1


def _refuse_patients_in_sequence(table: Table, keys: Sequence[str], column: str) -> None:
    """The members of a group take turns. Separate patients follow each other, and never return."""
    last: dict[Key, str] = {}
    gone: dict[tuple[Key, str], int] = {}
    for line, key, value in _values(table, keys, column):
        if (key, value) in gone:
            return
        if last.setdefault(key, value) != value:
            gone[key, last[key]], last[key] = line, value
    if gone:
        raise InputError(table.source, AMBIGUOUS.format(column), min(gone.values()))
