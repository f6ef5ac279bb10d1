"""Typed text: `Speaker: text` and its kin, with optional times."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from talkturn.transcript.names import Likeness, likeness, mend_misspelt_roles
from talkturn.transcript.notices import Notice, gather_notices
from talkturn.transcript.roles import WORDS
from talkturn.transcript.times import is_newest_first
from talkturn.transcript.turns import Turn, join_segments
from talkturn.transcript.typed.colonless_labels import add_colonless_speakers
from talkturn.transcript.typed.inline_labels import add_inline_speakers
from talkturn.transcript.typed.lone_times import add_lone_times
from talkturn.transcript.typed.margins import footer_start, title_end
from talkturn.transcript.typed.prefixes import (
    Prefix,
    blank_line_numbers,
    find_bare_prefixes,
    find_prefixes,
    plain_spaces,
)
from talkturn.transcript.typed.speakers import OFTEN, choose_speakers, is_sure

# A name with no colon that is still set apart: by a tab or a dash, by Markdown, or as `Q.`.
_MARKED = re.compile(r"\t$|\*\*$|# |\b[QA]\.\s$|[-–|=]\s$|—$|[;>] $|>$|(?<=[a-z]) [A-Z][a-z]+\)$")
# Captions' sign that someone else speaks.
_CHANGE = re.compile(r"(?<!\S)(?:>>+|\[SPEAKER_TURN\])(?!\S)")
# The stamps that f4 and MAXQDA put after speech.
_STAMP = re.compile(r"#\d\d:\d\d:\d\d[-.]\d{1,3}#")
TITLE_SET_ASIDE = "Text above this turn was taken for a title, and was not analysed."
LABEL_IN_SPEECH = "A line of this turn opens with what may be a speaker. It was read as speech."
MAY_BE_LIST = (
    "This label was read as a new speaker, but may be an item of a list in the turn above."
)
UNLABELLED_LINE = "A line of this turn has no speaker, and may be someone else's."
_NEW_LINE = re.compile(r"[.?!]\s*\n")
NEWEST_FIRST = "The turns stand newest first. talkturn.read puts such a file in order."
REVERSED = "The turns stand newest first. They were read from the bottom up."
ONE_SPEAKER = "Only one speaker was found, and many lines have none. They were read as theirs."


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
    for (turn, _), is_segment in _parse(blank_line_numbers(plain_spaces(_STAMP.sub("", text)))):
        if not is_segment:
            turns += join_segments(segments)
            segments = []
        segments.append(replace(turn, text=" ".join(turn.text.split())))
    turns += join_segments(segments)
    if turns and NEWEST_FIRST in turns[0].guesses:
        turns[0].guesses = tuple(guess for guess in turns[0].guesses if guess != NEWEST_FIRST)
        turns.reverse()
        turns[0].guesses += (REVERSED,)
    return turns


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
        bare = _bare_speakers(text)
        if len(bare) > len(speakers) + 1:
            speakers = choose_speakers(text, bare)
    return add_inline_speakers(text, add_colonless_speakers(text, speakers))


def speaker_changes(text: str, speakers: list[Prefix]) -> list[Prefix]:
    """Each `>>` that names nobody."""
    firsts = [prefix.first for prefix in speakers]
    changes = []
    for sign in _CHANGE.finditer(text) if ">>" in text or "[SPEAKER_TURN]" in text else ():
        place = bisect(firsts, sign.start())
        if not place or speakers[place - 1].end <= sign.start():
            changes.append(Prefix(*sign.span(), None, None, "change"))
    return changes


def _bare_speakers(text: str) -> list[Prefix]:
    """With no colon to go by, `Okay` on its own line must not pass for a name."""
    bare = [prefix for prefix in find_bare_prefixes(text) if likeness(str(prefix.name))]
    lines = sum(map(bool, map(str.strip, text.split("\n"))))
    names = {p.name for p in bare if likeness(str(p.name)) == Likeness.SURE}
    marked = {p for p in bare if _MARKED.search(text, p.first, p.end)}
    uses = Counter(p.name for p in marked)
    if not (names or sum(count > 1 for count in uses.values()) > 1 or len(marked) > 0.7 * lines):
        marked = set()
    uses = Counter(p.name for p in bare if _is_plain_name(str(p.name)))
    recurring = {name for name, count in uses.items() if count > 1}
    if len(recurring) > 1 and lines / 3 <= sum(uses[name] for name in recurring) <= lines / 2:
        names |= recurring
    return [p for p in bare if p.name in names or p in marked]


def _is_plain_name(label: str) -> bool:
    is_word = label.lower() in WORDS["openers"] | WORDS["replies"] or label[-1] in ".,"
    return likeness(label) >= Likeness.NAME and not is_word


def _parse(original: str) -> list[tuple[PlacedTurn, bool]]:
    """Each turn, and whether it is a segment: one that its speaker's last turn may run on into."""
    text = blank_line_numbers(plain_spaces(original))
    prefixes = find_prefixes(text)
    speakers = find_speakers(text, prefixes)
    start, is_title_sure = title_end(text, speakers, prefixes) if speakers else (0, True)
    speakers = [prefix for prefix in speakers if prefix.first >= start]
    marks = add_lone_times(text, speakers, prefixes)
    marks = sorted(marks + [p for p in speaker_changes(text, marks) if p.first >= start])
    stops = [prefix.first for prefix in marks] + [footer_start(text)]
    found = []
    speaker: str | None = None
    pending: Prefix | None = None
    for prefix, stop in zip([Prefix(start, start, None, None, "bare"), *marks], stops, strict=True):
        said = text[prefix.end : stop]
        length = len(said.strip())
        speaker = None if prefix.style == "change" else prefix.name or speaker
        if not (length or prefix.name):
            pending = prefix  # A time on the line above a name.
            continue
        gap = len(said) - len(said.lstrip()) if length else int(text.startswith(" ", prefix.end))
        offset = prefix.end + gap
        timed = pending if pending and not prefix.time else prefix
        turn = Turn(speaker, original[offset : offset + length], *timed.times)
        turn.guesses = (prefix.guess,) if prefix.guess else ()
        is_segment = not prefix.name or bool(prefix.time and "\n" in text[prefix.end : offset])
        is_change = "change" in (prefix.style, pending and pending.style)
        found.append((PlacedTurn(turn, offset), is_segment and not is_change))
        pending = None
    if is_newest_first([prefix.time for prefix in speakers]):
        found[0][0].turn.guesses += (NEWEST_FIRST,)
    if speakers:
        mend_misspelt_roles([placed.turn for placed, _ in found])
        _note_lists([placed.turn for placed, _ in found])
        _note_doubts([placed for placed, _ in found], prefixes, is_title_sure=is_title_sure)
    return found


def _note_lists(turns: list[Turn]) -> None:
    """`Zoloft: Twice a day.` looks like a turn, but follows a colon or stands beside its like."""
    uses = Counter(turn.speaker for turn in turns)
    if len(uses) < 3 or sum(count > 1 for count in uses.values()) < 2:
        return
    is_lone = [bool(t.speaker) and uses[t.speaker] == 1 and not is_sure(t.speaker) for t in turns]
    for number, (above, turn) in enumerate(pairwise(turns), 1):
        in_run = is_lone[number - 1] or any(is_lone[number + 1 : number + 2])
        if is_lone[number] and turn.start is None and (in_run or above.text.endswith(":")):
            turn.guesses += (MAY_BE_LIST,)


def _note_doubts(placed: list[PlacedTurn], prefixes: list[Prefix], *, is_title_sure: bool) -> None:
    first = placed[0].turn
    if not is_title_sure:
        first.guesses += (TITLE_SET_ASIDE,)
    wrapped = sum(turn.text.count("\n") for turn, _ in placed)
    if wrapped > 2 * len(placed) and len({turn.speaker for turn, _ in placed} - {None}) == 1:
        first.guesses += (ONE_SPEAKER,)
    repeats = [a for (a, _), (b, _) in pairwise(placed) if a.speaker == b.speaker]
    if all(_NEW_LINE.search(turn.text) and turn.start is None for turn in repeats):
        for turn in repeats:
            turn.guesses += (UNLABELLED_LINE,)
    offsets = [offset for _, offset in placed]
    for prefix in prefixes if wrapped else ():
        turn, offset = placed[bisect(offsets, prefix.first) - 1]
        is_inside = offset < prefix.first and prefix.end <= offset + len(turn.text)
        is_name = prefix.style == "colon" and likeness(str(prefix.name)) >= Likeness.NAME
        if is_inside and is_name and LABEL_IN_SPEECH not in turn.guesses:
            turn.guesses += (LABEL_IN_SPEECH,)
