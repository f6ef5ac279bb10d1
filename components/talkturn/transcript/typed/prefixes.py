"""What may be a speaker's prefix at the start of a line. `speakers` decides which ones are."""

import re
from itertools import pairwise
from typing import NamedTuple

from talkturn.transcript.times import parse_time

_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,6})?(?!\d)"
_DATE = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|Today|Yesterday|(?:\d\d?\ )?"
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\ (?:\d\d?,\ )?\d{4})"
)
# The time of day, as chats give it.
_MOMENT = (
    rf"(?:{_DATE}(?:,?\ \ ?(?:at\ )?|T){_CLOCK}Z?(?:\ ?[AaPp][Mm]\b)?+|{_CLOCK}\ ?[AaPp][Mm]\b)"
)
_STAMP = r"(?=[^\])\n]{0,20}\d(?::\d|\.\d+s))\d[-–\d:.,/ >sAPMapm]{2,60}"
BRACKETED_TIME = rf"[\[({{](?:{_STAMP}|{_MOMENT})[\])}}]"
TIME = rf"(?:{BRACKETED_TIME}|{_MOMENT}|{_CLOCK}(?:\ ?(?:-->|-|–)\ ?{_CLOCK})?)"
_NAME = r"[^\W\d_][-\w\u0300-\u036f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff .,'’()/&#@|]{0,59}?"
_GAP = r"[ \t]*+"
_BOLD = r"[*_]{0,2}+"
_DIRECTION = r"(?:[\[({<][^\])}>\d:\n]{1,120}+[\])}>]|\*[a-z][a-z ,]{0,60}+\*)"
_PREFIX = re.compile(
    rf"""^(?:\A")?{_GAP}  # A cell that was pasted from a spreadsheet starts with a quote.
    (?:(?:[-•*>]{{1,2}}|\#{{1,6}}|[\[(\#]?\d{{1,4}}[.)\]]?)[ \t]++)?  # A bullet or a turn's number.
    (?P<emphasis>[*_]{{1,2}}+)?
    (?P<before>{TIME}{_GAP}(?:[-–|:][ \t]++)?)?
    (?:
        (?(before)From\ +(?P<sender>{_NAME})(?:\ +[Tt]o\ [^:\n]{{1,80}})?\ *:|(?!))
      | {_BOLD}(?:\[{_GAP}(?P<bracketed>{_NAME}){_GAP}\]
            | \((?P<voice>(?i:speaker)[ _]?[\w?]{{1,3}})\))
        (?:{_GAP}(?=\d+:\d\d:\d\d|{_MOMENT}:?{_GAP}$|{_CLOCK}{_GAP}\n[^\[\n])
            (?P<beside>{TIME}))?
        {_BOLD}(?:{_GAP}:{_BOLD})?
      | {_BOLD}(?P<name>{_NAME}(?:\ ?{_DIRECTION})?|\d\d?(?=:\s)|\+\d[-\d ()]{{6,20}}\d)
        {_BOLD}{_GAP}
        (?:(?:[-–—|,•·]\ )?(?P<after>{TIME}){_BOLD}{_GAP})?
        (?:
            (?:{_DIRECTION}{_GAP})?
            (?P<colon>(?<!\d):|:(?!\d)|：)(?!//)(?:\*\*|(?P=emphasis)|-(?=\ ))?
          | (?(after)|(?(before)|(?!)))$  # With no colon, a name needs a time and its own line.
        )
      | (?(before)|(?!))  # A time alone.
    )
    (?:{_GAP}(?P<last>{BRACKETED_TIME}))?""",
    re.MULTILINE | re.VERBOSE,
)
_BARE_PREFIX = rf"""(?mx)^{_GAP}(?:\d{{1,4}}[.)]?\t{_GAP})?
    (?:(?P<before>{TIME}){_GAP}(?:[-–|]\ )?)?
    (?:\#{{1,6}}\ )?(?P<wrapped>\*\*|[<(])?
    (?P<name>[QA](?=\.\s)|{_NAME}(?:\ ?{_DIRECTION})?)
    (?:
        (?(wrapped)(?:\*\*|[>)])|(?!))
      | (?<=\b[QA])\.\s
      | [ \t]++(?P<after>{TIME})[ \t]
      | \t | \ +(?:--|[-–|=])\s | \ *— | >\  | ;\  | \ {{3}} | \ *$
    )"""
_LINE_NUMBER = re.compile(
    r"^[ \t]*+[\[(#L]?(\d{1,5})(?:[.)\]]?(?=\s|$)|\.(?=[A-Z])|:(?= \w+:))", re.MULTILINE
)
NUMBERED_LINES = 4
_SPACES = {"\r\n": " \n", **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")}
_SPACES |= dict.fromkeys("\xa0\u202f\ufeff\u200b\u200e", " ")


class Prefix(NamedTuple):
    """It stands in the text from `first` to `end`. With no name, it is a time alone."""

    first: int
    end: int
    name: str | None
    time: str | None
    # "colon", "bracket", or "bare" for a name with neither.
    style: str
    guess: str | None = None

    @property
    def times(self) -> tuple[float | None, float | None]:
        if not self.time:
            return None, None
        start, _, end = re.sub(r"-->|–", "-", self.time.strip("[](){}-–|: \t")).partition("-")
        if "-" in end or start.count(".") > 1:  # A date.
            return None, None
        return parse_time(start), parse_time(end)


def plain_spaces(text: str) -> str:
    """The text with one kind of line end and of space, and every character where it was."""
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain)
    return text


def blank_line_numbers(text: str) -> str:
    """Spaces in place of numbers that count most of the lines, so that none is read as a dose."""
    numbers = [int(number) for number in _LINE_NUMBER.findall(text)]
    counted = sum(b == a + 1 for a, b in pairwise([0, *numbers]))
    if counted < NUMBERED_LINES or counted < 0.8 * len(list(filter(str.strip, text.split("\n")))):
        return text
    return _LINE_NUMBER.sub(lambda number: " " * len(number[0]), text)


def find_prefixes(text: str) -> list[Prefix]:
    """`Name:`, `[name]`, `Name  0:03` or a time alone, each with its time before or after."""
    prefixes = []
    for match in _PREFIX.finditer(text):
        _, before, sender, bracketed, voice, beside, name, after, colon, last = match.groups()
        style = "colon" if colon or sender else "bracket" if bracketed or voice else "bare"
        name, time = name or bracketed or voice or sender, before or after or beside or last
        prefixes.append(Prefix(*match.span(), name, time, style))
    return prefixes


def find_bare_prefixes(text: str) -> list[Prefix]:
    """A name with no colon: before a tab or a dash, in bold, or on a line of its own."""
    return [
        Prefix(*match.span(), match["name"], match["before"] or match["after"], "bare")
        for match in re.finditer(_BARE_PREFIX, text)
    ]
