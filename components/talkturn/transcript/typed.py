"""Typed text: `Speaker: text`, with optional times."""

import re
from typing import NamedTuple

from talkturn.transcript.turns import Turn

PREFIX = re.compile(r"^(?:\[(\d+):(\d\d):(\d\d(?:\.\d+)?)\] )?([\w .]{1,40}):", re.MULTILINE)


class PlacedTurn(NamedTuple):
    """`turn.text` stands in the transcript, to the letter, at `offset`."""

    turn: Turn
    offset: int


def find_turns(text: str) -> list[PlacedTurn]:
    prefixes = list(PREFIX.finditer(text))
    if not prefixes:
        speech = text.strip()
        return [PlacedTurn(Turn(None, speech), text.index(speech))] if speech else []
    placed = []
    for prefix, end in zip(prefixes, [p.start() for p in prefixes[1:]] + [len(text)], strict=True):
        hours, minutes, seconds, speaker = prefix.groups()
        start = int(hours) * 3600 + int(minutes) * 60 + float(seconds) if hours else None
        speech = text[prefix.end() : end].strip()
        placed.append(PlacedTurn(Turn(speaker, speech, start), text.index(speech, prefix.end())))
    return placed


def write_turns(turns: list[Turn]) -> tuple[str, list[PlacedTurn]]:
    """Typed text for the turns, a line each, and where each turn stands in it."""
    lines, placed, offset = [], [], 0
    for turn in turns:
        prefix = f"{turn.speaker}: " if turn.speaker else ""
        placed.append(PlacedTurn(turn, offset + len(prefix)))
        lines.append(f"{prefix}{turn.text}\n")
        offset += len(lines[-1])
    return "".join(lines), placed


def read_turns(text: str) -> list[Turn]:
    return [Turn(t.speaker, " ".join(t.text.split()), t.start) for t, _ in find_turns(text)]
