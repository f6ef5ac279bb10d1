"""The labels of a coded table, as people type them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from talkturn.errors import InputError
from talkturn.mi.coding.behaviours import TURN_CODES
from talkturn.readers import read_table
from talkturn.topics.names import TOPIC_NAMES
from talkturn.transcript import Conversation
from talkturn.typed_labels import is_free_text, stray_names, stray_sentences, usual_spellings

MIN_ROWS, MAX_LABELS = 10, 300
UNCODED = {"", "n/a", "#n/a"}
OUR_LABELS = {label.lower() for label in (*TOPIC_NAMES, *TURN_CODES, "question", "reflection")}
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


def check_labels(
    labels: list[list[str | None]], conversations: Sequence[Conversation], columns: Sequence[str]
) -> None:
    """A pipeline saves its labels, so none may be something that was said."""
    column = f"the column '{', '.join(columns)}'"
    source = (conversations[0].source if conversations else None) or "the table"
    given = [label for each in labels for label in each if label]
    counts = Counter(given)
    once = sum(count == 1 for count in counts.values())
    enough = len(given) >= MIN_ROWS
    if is_free_text(given) or (enough and 2 * once > len(given)):
        raise InputError(source, f"{column} holds free text, or labels that are seldom repeated")
    if len(counts) == 1 or len(counts) > MAX_LABELS:
        found = f"{column} has {len(counts)} different labels"
        raise InputError(source, f"{found}; training takes from 2 to {MAX_LABELS}")
    if not enough:
        found = f"{column} labels only {len(given)} turns"
        raise InputError(source, f"{found}; training needs at least {MIN_ROWS}")
    sentences = stray_sentences(given)
    for conversation, each in zip(conversations, labels, strict=True):
        for number, label in enumerate(each):
            if label in sentences:
                place = f"turn {number} of the conversation '{conversation.id}'"
                found = f"{column} has a sentence or contact details for a label in {place}"
                cause = f"{found}; shorten or empty it"
                raise InputError(conversation.source or source, cause)


def without_notes(labels: list[list[str | None]]) -> tuple[list[list[str | None]], int]:
    """Leave out the labels that stand once and are no known code or plain word, and count them.

    Nothing can be learned of such a label, and it may be a note or somebody's name.
    """
    counts = Counter(label for each in labels for label in each if label)
    notes = {label for label, count in counts.items() if count == 1 and len(label.split()) > 1}
    notes |= {label for label in stray_names(counts.elements()) if label.lower() not in OUR_LABELS}
    return [[None if label in notes else label for label in each] for each in labels], len(notes)
