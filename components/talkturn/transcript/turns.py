"""A conversation before it is a Doc."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

# Speech with no speaker and no punctuation is cut at the first segment's end past this length.
UNPUNCTUATED_CHARACTERS = 200
SENTENCE_ENDS = (".", "?", "!")
_MARK = re.compile(r"[\[(<][^\[(<]{1,40}[\])>]\.?|\W+")


@dataclass(slots=True)
class Turn:
    """What one speaker said. Times are in seconds."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    # Where this is None, the role comes from the speaker's name or is inferred.
    role: str | None = None
    # A table's other columns, as plain JSON values.
    columns: dict[str, Any] = field(default_factory=dict)
    # What a reader had to guess here. `gather_notices` moves it to the conversation's notices.
    guesses: tuple[str, ...] = field(default=(), compare=False, repr=False)


@dataclass(slots=True)
class Conversation:
    id: str
    turns: list[Turn]
    source: str | None = None
    # What was set aside or guessed in reading: {"turn": its index or None, "message": ...}.
    notices: list[dict[str, Any]] = field(default_factory=list)


def is_mark(text: str) -> bool:
    """As `[silence]`, which is nobody's speech."""
    return _MARK.fullmatch(text) is not None


def join_segments(segments: Iterable[Turn]) -> list[Turn]:
    """Join the consecutive cues or recogniser segments of one speaker.

    Where there is no speaker, a turn ends with a sentence, so that topics can still change.
    """
    runs: list[list[Turn]] = []
    length = 0
    for segment in segments:
        last = runs[-1][-1] if runs else None
        if (
            last is None
            or (last.speaker, last.role) != (segment.speaker, segment.role)
            or (
                not last.speaker
                and (last.text.endswith(SENTENCE_ENDS) or length > UNPUNCTUATED_CHARACTERS)
            )
        ):
            runs.append([])
            length = 0
        runs[-1].append(segment)
        length += len(segment.text)
    return [run[0] if len(run) == 1 else _join(run) for run in runs]


def _join(run: list[Turn]) -> Turn:
    return replace(
        run[0],
        text=" ".join(segment.text for segment in run if segment.text),
        start=next((segment.start for segment in run if segment.start is not None), None),
        end=max((segment.end for segment in run if segment.end is not None), default=None),
        guesses=tuple(dict.fromkeys(guess for segment in run for guess in segment.guesses)),
    )
