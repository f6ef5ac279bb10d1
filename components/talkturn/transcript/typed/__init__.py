"""Typed text: `Speaker: text` and its kin, with optional times."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from talkturn.transcript.names import Likeness, likeness
from talkturn.transcript.notices import Notice, gather_notices
from talkturn.transcript.turns import Turn, join_segments
from talkturn.transcript.typed.lone_times import add_lone_times
from talkturn.transcript.typed.margins import footer_start, title_end
from talkturn.transcript.typed.prefixes import (
    Prefix,
    blank_line_numbers,
    find_bare_prefixes,
    find_prefixes,
    plain_spaces,
)
from talkturn.transcript.typed.speakers import OFTEN, add_run_on_speakers, choose_speakers

# A name with no colon that is still set apart: by a tab, by Markdown, or as `Q.` and `A.`.
_MARKED = re.compile(r"\t$|\*\*$|# |\b[QA]\.\s$")


class PlacedTurn(NamedTuple):
    """`turn.text` stands in the transcript, to the letter, at `offset`."""

    turn: Turn
    offset: int


def find_turns(text: str) -> list[PlacedTurn]:
    """A turn for each prefix, empty or not. Text with no prefix is one turn."""
    return [placed for placed, _ in _parse(text)]


def parse_typed(text: str) -> tuple[list[PlacedTurn], list[Notice]]:
    placed = find_turns(text)
    return placed, gather_notices([turn for turn, _ in placed])


def read_turns(text: str) -> list[Turn]:
    """As `find_turns`, with wrapped lines joined, and a recogniser's segments too."""
    turns: list[Turn] = []
    segments: list[Turn] = []
    for (turn, _), is_segment in _parse(blank_line_numbers(plain_spaces(text))):
        if not is_segment:
            turns += join_segments(segments)
            segments = []
        segments.append(replace(turn, text=" ".join(turn.text.split())))
    return turns + join_segments(segments)


def write_turns(turns: list[Turn]) -> tuple[str, list[PlacedTurn]]:
    """Typed text for the turns, a line each, and where each turn stands in it."""
    lines, placed, offset = [], [], 0
    for turn in turns:
        prefix = f"{turn.speaker}: " if turn.speaker else ""
        placed.append(PlacedTurn(turn, offset + len(prefix)))
        lines.append(f"{prefix}{turn.text}\n")
        offset += len(lines[-1])
    return "".join(lines), placed


def find_speakers(text: str, prefixes: list[Prefix]) -> list[Prefix]:
    """The prefixes that name a speaker. `text` has been through `plain_spaces`."""
    speakers = choose_speakers(text, prefixes)
    if len(speakers) < OFTEN and text.count("\n") >= len(speakers):
        bare = find_bare_prefixes(text)
        # With no colon to go by, `Okay` on its own line must not pass for a name.
        names = {prefix.name for prefix in bare if likeness(str(prefix.name)) == Likeness.SURE}
        marked = {p for p in bare if _MARKED.search(text, p.first, p.end)}
        recurring = [name for name, uses in Counter(p.name for p in marked).items() if uses > 1]
        has_cast = names or sum(bool(likeness(str(name))) for name in recurring) > 1
        bare = [p for p in bare if has_cast and (p.name in names or p in marked)]
        if len(bare) > len(speakers) + 1:
            return choose_speakers(text, bare)
    return speakers


def _parse(original: str) -> list[tuple[PlacedTurn, bool]]:
    """Each turn, and whether it is a segment: one that its speaker's last turn may run on into."""
    text = blank_line_numbers(plain_spaces(original))
    prefixes = find_prefixes(text)
    speakers = find_speakers(text, prefixes)
    start = title_end(text, speakers, prefixes) if speakers else 0
    speakers = add_run_on_speakers(text, [prefix for prefix in speakers if prefix.first >= start])
    marks = add_lone_times(text, speakers, prefixes)
    stops = [prefix.first for prefix in marks] + [footer_start(text)]
    found = []
    speaker: str | None = None
    pending: Prefix | None = None
    for prefix, stop in zip([Prefix(start, start, None, None, "bare"), *marks], stops, strict=True):
        said = text[prefix.end : stop]
        length = len(said.strip())
        if not (length or prefix.name):
            pending = prefix  # A time on the line above a name.
            continue
        gap = len(said) - len(said.lstrip()) if length else int(text.startswith(" ", prefix.end))
        offset = prefix.end + gap
        speaker = prefix.name or speaker
        timed = pending if pending and not prefix.time else prefix
        turn = Turn(speaker, original[offset : offset + length], *timed.times)
        is_segment = not prefix.name or bool(prefix.time and "\n" in text[prefix.end : offset])
        found.append((PlacedTurn(turn, offset), is_segment))
        pending = None
    return found
