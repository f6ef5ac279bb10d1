"""What was set aside or guessed. A notice never quotes what was said."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from talkturn.transcript.turns import Turn

# {"turn": its index or None, "message": ...}
Notice = dict[str, Any]
# A guess that was made more often than this gets one notice, at its first turn.
LISTED_GUESSES = 5


def add_notice(doc: Doc, message: str, turn: int | None = None) -> None:
    """A component that runs twice gives its notice once."""
    notice, notices = {"turn": turn, "message": message}, list(doc._.notices or ())
    if notice not in notices:
        doc._.notices = [*notices, notice]


def gather_notices(turns: Sequence[Turn], messages: Iterable[str] = ()) -> list[Notice]:
    """Messages about the whole conversation, then the guesses, which are taken off the turns."""
    guessed = defaultdict(list)
    for index, turn in enumerate(turns):
        if turn.guess:
            guessed[turn.guess].append(index)
            turn.guess = None
    notices: list[Notice] = []
    for guess, indices in guessed.items():
        if len(indices) > LISTED_GUESSES:
            guess, indices = f"{guess} The same holds for {len(indices) - 1:,} more.", indices[:1]
        notices += [{"turn": index, "message": guess} for index in indices]
    whole: list[Notice] = [{"turn": None, "message": text} for text in dict.fromkeys(messages)]
    return whole + sorted(notices, key=lambda notice: notice["turn"])
