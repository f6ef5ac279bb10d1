"""What was set aside or guessed. A notice never quotes what was said."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from talkturn.transcript.turns import Turn, is_mark

# {"turn": its index or None, "message": ...}
Notice = dict[str, Any]
# A guess that was made more often than this gets one notice, at its first turn.
LISTED_GUESSES = 5
NO_SPEAKER = "This turn has no speaker, so results that need a role leave it out."
NO_SPEAKERS = "No speakers were found, so results that need a role are missing."


def add_notice(doc: Doc, message: str, turn: int | None = None) -> None:
    """A component that runs twice gives its notice once."""
    notice, notices = {"turn": turn, "message": message}, list(doc._.notices or ())
    if notice not in notices:
        doc._.notices = [*notices, notice]


def gather_notices(turns: Sequence[Turn], messages: Iterable[str] = ()) -> list[Notice]:
    """Messages about the whole conversation, then the guesses, which are taken off the turns."""
    guessed = defaultdict(list)
    for index, turn in enumerate(turns):
        for guess in turn.guesses:
            guessed[guess].append(index)
        turn.guesses = ()
        if not turn.speaker and turn.text and not is_mark(turn.text):
            guessed[NO_SPEAKER].append(index)
    if NO_SPEAKER in guessed and not any(turn.speaker or turn.role for turn in turns):
        messages = [*messages, NO_SPEAKERS]
        del guessed[NO_SPEAKER]
    notices: list[Notice] = []
    for guess, indices in guessed.items():
        if len(indices) > LISTED_GUESSES:
            guess, indices = f"{guess} The same holds for {len(indices) - 1:,} more.", indices[:1]
        notices += [{"turn": index, "message": guess} for index in indices]
    whole: list[Notice] = [{"turn": None, "message": text} for text in dict.fromkeys(messages)]
    return whole + sorted(notices, key=lambda notice: notice["turn"])
