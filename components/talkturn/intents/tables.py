"""Reading an export of messages, and the table in which a user has renamed the clusters."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from talkturn.errors import InputError
from talkturn.intents.results import RESERVED, UNKNOWN, Cluster, Message, intent_key, sender_role
from talkturn.intents.sampling import MOST_CLUSTERS
from talkturn.readers import column_names, read_table
from talkturn.readers.tables import Row, Table
from talkturn.typed_labels import is_free_text, stray_names, stray_sentences, usual_spellings

logger = logging.getLogger("talkturn")

TEXT = (*column_names.TEXT, "question", "query")
ROLE = (*column_names.ROLE, "direction", *column_names.SPEAKER)
STRAY = "%s, line %d: a note in '%s' is no label. If it is an intent, label a second message so."


def read_messages(
    source: Any,
    *,
    text_column: str | None = None,
    role_column: str | None = None,
    label_column: str | None = None,
    sheet: str | None = None,
    roles: bool = True,
) -> list[Message]:
    """A message for each row of a file or DataFrame. Without `roles`, none has a role."""
    expect = [text_column, role_column, label_column, *TEXT, "direction"]
    table = read_table(source, expect=expect, sheet=sheet)
    text = table.require(TEXT, text_column, option="--text-column")
    role = table.find(ROLE, role_column) if roles else None
    label = table.find((), label_column)
    # Sorted, so that the rows' order does not decide between equally common spellings.
    typed = sorted((cells[label] for _, cells in table), reverse=True) if label else []
    spellings = usual_spellings(typed, intent_key)
    if label and (label == text or not 0 < len(spellings) <= MOST_CLUSTERS):
        cause = f"'{label}' must be a column of its own with 1 to {MOST_CLUSTERS} intents"
        raise InputError(table.source, cause)
    if is_free_text(typed):
        raise InputError(table.source, f"'{label}' holds free text, and not the names of intents")
    # A label is saved with the router, so a note that strayed into the column must not become one.
    labels = [spellings[each] for each in typed if each and intent_key(each) != UNKNOWN]
    strays, messages = stray_sentences(labels) | stray_names(labels), []
    for line, cells in _rows(table):
        given = spellings.get(cells[label]) if label else None
        if given in strays:
            logger.warning(STRAY, table.source, line, label)
        if given and (given in strays or intent_key(given) == UNKNOWN):
            given = None
        sender = sender_role(cells[role]) if role else None
        messages.append(Message(cells.pop(text), sender, given, line, cells))
    if not messages:
        raise InputError(table.source, "the table has a header but no messages")
    with_role = sum(message.role is not None for message in messages)
    if role and role_column and not with_role:
        cause = f"'{role}' holds no role, such as patient, provider, inbound or outbound"
        raise InputError(table.source, cause)
    if not role_column and 0 < with_role < len(messages) / 2:
        return [replace(message, role=None) for message in messages]  # It is a column of names.
    return messages


def _rows(table: Table) -> Iterator[Row]:
    """With one column, a cell written as "" is an empty message. A blank line is not."""
    if len(table.columns) > 1 or table.sheet:
        return iter(table)
    empty = [Row(line, {table.columns[0]: ""}) for line, cells in table.body() if cells == [""]]
    return iter(sorted([*table, *empty], key=lambda row: row.line))


@dataclass(frozen=True)
class Renaming:
    """An edited clusters.csv."""

    source: str
    names: dict[int, str]
    keys: dict[int, str]
    counts: int | dict[str, int]

    def check(self, clusters: Sequence[Cluster]) -> None:
        """A name must never land on a cluster other than the one it was written for."""
        if not self.keys.items() <= {cluster.id: cluster.key for cluster in clusters}.items():
            cause = (
                "these names are for other clusters. Keep every row of the table, and give the "
                "messages, pipeline and options of the run that wrote it"
            )
            raise InputError(self.source, cause)


def read_renaming(source: Any) -> Renaming:
    table = read_table(source, expect=["cluster", "name", "key"])
    cluster, name, key, role = (
        table.find((), wanted) for wanted in ("cluster", "name", "key", "role")
    )
    assert cluster and name and key and role  # `find` raises if a chosen column is missing.
    names: dict[int, str] = {}
    keys, roles = {}, Counter[str]()
    for line, cells in table:
        if not cells[cluster].isdecimal() or int(cells[cluster]) in names:
            raise InputError(table.source, "each row needs a cluster number of its own", line)
        if intent_key(cells[name]) == UNKNOWN:
            raise InputError(table.source, RESERVED, line)
        names[int(cells[cluster])], keys[int(cells[cluster])] = cells[name], cells[key]
        roles[cells[role]] += 1
    if not names:
        raise InputError(table.source, "the table has a header but no clusters")
    counts = len(names) if set(roles) == {""} else {role: n for role, n in roles.items() if role}
    return Renaming(table.source, names, keys, counts)
