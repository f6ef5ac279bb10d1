"""The labels of a coded table, as people type them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers import read_table
from talkturn.transcript import Conversation
from talkturn.typed_labels import usual_spellings

UNCODED = {"", "n/a", "#n/a"}
OLD_COLUMN = ("from", "old", "code", "label", "topic")
NEW_COLUMN = ("to", "new", "merged", "group")


def label_key(label: str) -> str:
    """The same for spellings that differ only in case or spaces."""
    return "".join(label.split()).casefold()


def read_merges(path: str | Path) -> dict[str, str]:
    """A table with the columns `from` and `to`. An empty `to` leaves the label's turns uncoded."""
    table = read_table(path, expect=[*OLD_COLUMN, *NEW_COLUMN])
    old, new = table.find(OLD_COLUMN, None), table.find(NEW_COLUMN, None)
    if old is None or new is None:
        raise InputError(path, "a map of codes needs the columns 'from' and 'to'")
    merges: dict[str, str] = {}
    for line, cells in table:
        if label_key(merges.setdefault(label_key(cells[old]), cells[new])) != label_key(cells[new]):
            raise InputError(path, f"'{cells[old]}' is merged into two different labels", line)
    return {key: label for key, label in merges.items() if key not in UNCODED}


def clean_labels(
    conversations: Iterable[Conversation], columns: Sequence[str], merges: Mapping[str, str]
) -> list[list[str | None]]:
    """Each turn's label, from the first of `columns` that has one, in its commonest spelling."""

    def label_in(cells: Mapping[str, str]) -> str:
        typed = next((cells[name] for name in columns if label_key(cells[name]) not in UNCODED), "")
        return " ".join(merges.get(label_key(typed), typed).split())

    labels = [[label_in(turn.columns) for turn in each.turns] for each in conversations]
    usual = usual_spellings((label for each in labels for label in each), label_key)
    return [
        [None if label_key(label) in UNCODED else usual[label] for label in each] for each in labels
    ]
