"""Speakers' labels with no colon: a slip in one line, or the layout of them all."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from talkturn.transcript.names import name_key
from talkturn.transcript.roles import PATIENT, WORDS, role_of
from talkturn.transcript.typed.prefixes import TIME, Prefix
from talkturn.transcript.typed.speakers import follows_sentence, is_sure, leads_on

NO_COLON = "The speaker's label has no colon. It was taken to start this turn."
_OPENING = re.compile(
    rf"^[ \t]*+(?:[-•]\ |\d{{1,4}}[.)]\ )?(?:(?P<time>{TIME})[ \t]*+)?[*_(]{{0,2}}(?=\w)",
    re.MULTILINE,
)
_WORD = re.compile(r"(?:[\w'’]|-(?=\w)){1,30}")
_GAP = re.compile(
    r"[ \t]*+(?P<mark>[;.,>=|?)*]{1,3}|[-–]{1,2}(?=\s)|—)?+[ \t]*+(?P<word>\n?\S{0,20})"
)


class Setting(NamedTuple):
    """What the lines around a label say for it."""

    # The line before it does not run on into it.
    may_open: bool
    # Without it, one speaker would have two turns in a row, or the last word.
    alternates: bool
    # It alternates, and more: it answers a question, or every other line has a label.
    is_certain: bool
    # The other turns open in lower case too.
    is_lower_case: bool


def add_colonless_speakers(text: str, speakers: list[Prefix]) -> list[Prefix]:
    """`Patient; Yes`, `Pt. Yes` or `Patient Yes`."""
    if speakers and text.count("\n", 0, -1) < len(speakers):
        return speakers
    names = [_key(str(prefix.name)) for prefix in speakers]
    cast, firsts = set(names), [prefix.first for prefix in speakers]
    lines = list(_OPENING.finditer(text))
    is_wrapped = 0 < 1.5 * len(speakers) < len(lines) - 1
    is_only_slip = len(lines) == len(speakers) + 1 > 3
    has_capitals = not all(str(prefix.name).islower() for prefix in speakers[:2])
    is_lower_case = {text[p.end : p.end + 9].lstrip()[:1].islower() for p in speakers[:4]} == {True}
    found = []
    for line in lines:
        first, place = line.start(), bisect(firsts, line.end())
        if place and speakers[place - 1].end > first:
            continue
        before, after = names[place - 1 : place], names[place : place + 1]
        is_asked = text[max(first - 5, 0) : first].rstrip().endswith("?")
        needs_other = before == after or (not after and (is_asked or not is_wrapped))
        is_certain = bool(after) or is_asked or is_only_slip or not speakers
        may_open = follows_sentence(text, first) or not (is_wrapped or leads_on(text, first))
        for label in _opening_labels(text, line.end(), cast):
            gap = _GAP.match(text, line.end() + len(label))
            if gap is None or (has_capitals and label.islower()):
                continue
            alternates = needs_other and [_key(label)] != before
            setting = Setting(may_open, alternates, alternates and is_certain, is_lower_case)
            is_known = _key(label) in cast or len(cast) < 2 or alternates or gap["mark"] == ";"
            if is_known and _is_label(label, gap, setting):
                guess = NO_COLON if speakers else None
                found.append(Prefix(first, gap.start("word"), label, line["time"], "bare", guess))
                break
    if not speakers:
        is_layout = len(found) >= min(len(lines) / 2, 4)
        return found if is_layout and len({_key(str(p.name)) for p in found}) > 1 else []
    return sorted(speakers + found)


def _key(label: str) -> str:
    return name_key(label).rstrip(".")


def _opening_labels(text: str, first: int, cast: set[str]) -> Iterator[str]:
    """The line's first words, longest first, where they are a speaker's name or a role."""
    line = text[first : first + 60].partition("\n")[0]
    for word in reversed(list(_WORD.finditer(line))[:4]):
        label = line[: word.end()]
        is_one_word = word.start() == 0 or (word[0].isdigit() and label.count(" ") == 1)
        if label.casefold() in cast or (is_one_word and label[0].isupper() and is_sure(label)):
            yield label


def _is_label(label: str, gap: re.Match[str], setting: Setting) -> bool:
    """Whether what follows a name makes it a label, and not the first word of a sentence."""
    may_open, alternates, is_certain, is_lower_case = setting
    mark, word = gap["mark"], gap["word"].strip()
    if mark == ";" and (may_open or not label.islower()):
        return True
    if not may_open or not word or ("\n" in gap["word"] and not alternates):
        return False
    if label.upper() in ("A", "B", "I") or label.isdigit():  # Also words, and the items of a list.
        return is_certain and bool(mark) and mark != ","
    first_word = re.split(r"\W", word)[0].lower()
    is_reply = first_word in WORDS["replies"]
    is_opener = is_reply or (first_word in WORDS["openers"] and not word[0].islower())
    # As in `Doctor, I feel ill` and `Doctor Lee told me`.
    is_addressed = role_of(label) != PATIENT and len(label) > 1 and not label[-1].isdigit()
    if mark in (",", "?"):
        return not is_addressed and (is_opener or alternates)
    if mark and not (mark == "." and label.lower() in WORDS["titles"] - {"doctor"}):
        return not word[0].islower() or is_opener or alternates
    if word[0].islower():
        is_plain = (
            bool(mark) or len(label) == 1 or label.islower() or (is_certain and is_lower_case)
        )
        return (alternates and (is_reply or is_plain)) or (is_reply and not is_addressed)
    return is_opener or is_certain or not is_addressed
