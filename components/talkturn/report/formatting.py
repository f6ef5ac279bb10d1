"""Values as people read them, for the terminal and the pages."""

import re

MISSING = "–"
# Control characters move a terminal's cursor, and direction overrides reorder what is shown.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    return _INVISIBLE.sub("\ufffd", " ".join(str(text).split()))


def clock(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    minutes, second = divmod(max(0, round(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.0%}"


def number(value: float | None, decimals: int = 0) -> str:
    return MISSING if value is None else f"{value:,.{decimals}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spaced(label: str | None) -> str:
    return MISSING if label is None else label.replace("_", " ")
