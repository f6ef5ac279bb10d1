"""Times as people and programs write them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

_TIME = re.compile(
    r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,9})(?:[.,](\d*))?(e[-+]?0?\d)? ?(s|secs?|ms)?"
)
_CLOCK = re.compile(r"(\d{1,3}):(\d\d?)(?::(\d\d?))?(?: ?([AaPp])[Mm])?")
# Only before a decimal mark of another kind: `1,200` alone is read as 1.2.
_THOUSANDS = re.compile(r"(?<=\d)(?:,(?=\d{3}\.)|\.(?=\d{3},)|[ '](?=\d{3}\b))")


def parse_time(text: str) -> float | None:
    """Seconds in `12.5`, `12,5`, `0:03`, `1:02:10,250` or `900 ms`. None for anything else."""
    if not (match := _TIME.fullmatch(text) or _TIME.fullmatch(_plain(text))):
        return None
    hours, minutes, seconds, fraction, exponent, unit = match.groups(default="")
    whole = int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds)
    return float(f"{whole}.{fraction}{exponent}") / (1000 if unit == "ms" else 1)


def is_newest_first(stamps: Sequence[str | None]) -> bool:
    """For the times of typed turns, which may have a date, and AM or PM."""
    moments: list[tuple[Any, ...]] = []
    for stamp in stamps:
        if not (clock := _CLOCK.search(stamp or "")) or (len(moments) == 2 and _rises(moments)):
            return False
        hours, minutes, seconds = (int(part or 0) for part in clock.groups()[:3])
        hours = hours % 12 + 12 * (clock[4].lower() == "p") if clock[4] else hours
        date = tuple(map(int, re.findall(r"\d+", str(stamp)[: clock.start()])))
        moments.append((date, hours, minutes, seconds))
    # The day or the month may come first. Dates that fall when read either way do fall.
    swapped = [(date[2:] + date[1::-1], *time) for date, *time in moments]
    is_year_first = bool(moments) and moments[0][0][:1] > (31,)
    falls = not _rises(moments) and (is_year_first or not _rises(swapped))
    return len(moments) > 2 and falls and moments[0] != moments[-1]


def _rises(moments: Sequence[tuple[Any, ...]]) -> bool:
    return any(earlier < later for earlier, later in pairwise(moments))


def _plain(text: str) -> str:
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", text).lower().strip("[]() \t"))


def turn_seconds(starts: list[float | None], ends: list[float | None]) -> list[float | None]:
    """A turn with no end time lasts until the next one starts."""
    pairs = zip(ends, [*starts[1:], None], strict=False)
    stops = [next_start if end is None else end for end, next_start in pairs]
    return [
        None if start is None or stop is None or stop < start else stop - start
        for start, stop in zip(starts, stops, strict=True)
    ]
