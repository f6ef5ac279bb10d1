"""Times as people and programs write them."""

import re

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,9})(?:[.,](\d*))?\s?(s|secs?|ms)?")


def parse_time(text: str) -> float | None:
    """Seconds in `12.5`, `12,5`, `0:03`, `1:02:10,250` or `900 ms`. None for anything else."""
    if not (match := _TIME.fullmatch(text.strip().strip("[]()"))):
        return None
    hours, minutes, seconds, fraction, unit = match.groups(default="")
    whole = int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds)
    return float(f"{whole}.{fraction}") / (1000 if unit == "ms" else 1)
