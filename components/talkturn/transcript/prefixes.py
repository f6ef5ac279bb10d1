"""What may be a speaker's prefix at the start of a line. `speakers` decides which ones are."""

import re
from typing import NamedTuple

from talkturn.transcript.times import parse_time

_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,6})?(?!\d)"
_BRACKETED_TIME = r"[\[(](?=[^\])\n]{0,20}\d(?::\d|\.\d+s))\d[-–\d:.,/ >sAPMapm]{2,60}[\])]"
_TIME = rf"(?:{_BRACKETED_TIME}|{_CLOCK}(?:\ ?(?:-->|-|–)\ ?{_CLOCK})?)"
_NAME = r"[^\W\d_][-\w .,'’()/&#@|]{0,59}?"
_GAP = r"[ \t]*+"
_BOLD = r"\*{0,2}+"
_PREFIX = re.compile(
    rf"""^(?:\A")?{_GAP}  # A cell that was pasted from a spreadsheet starts with a quote.
    (?:(?:[-•*>]{{1,2}}|\d{{1,4}}[.)]?)[ \t]++)?  # A bullet or a line number.
    (?P<before>{_TIME}{_GAP}(?:[-–|:][ \t]++)?)?
    (?:
        \[{_GAP}(?P<bracketed>{_NAME}){_GAP}\](?:{_GAP}:)?
      | {_BOLD}(?P<name>{_NAME}|\d\d?(?=:\s)){_BOLD}{_GAP}
        (?:(?:[-–|]\ )?(?P<after>{_TIME}){_BOLD}{_GAP})?
        (?:
            (?P<colon>(?<!\d):|:(?!\d)|：)(?!//)(?:\*\*)?
          | (?(after)|(?(before)|(?!)))$  # With no colon, a name needs a time and its own line.
        )
      | (?(before)|(?!))  # A time alone.
    )
    (?:{_GAP}(?P<last>{_BRACKETED_TIME}))?""",
    re.MULTILINE | re.VERBOSE,
)
_BARE_PREFIX = rf"(?m)^[ \t]*+({_TIME}{_GAP})?({_NAME})(?:\t|\ +[-–—]\s|\ *$)"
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

    @property
    def times(self) -> tuple[float | None, float | None]:
        if not self.time:
            return None, None
        start, _, end = re.sub(r"-->|–", "-", self.time.strip("[]()-–|: \t")).partition("-")
        if "-" in end:  # A date.
            return None, None
        return parse_time(start), parse_time(end)


def plain_spaces(text: str) -> str:
    """The text with one kind of line end and of space, and every character where it was."""
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain)
    return text


def find_prefixes(text: str) -> list[Prefix]:
    """`Name:`, `[name]`, `Name  0:03` or a time alone, each with its time before or after."""
    prefixes = []
    for match in _PREFIX.finditer(text):
        before, bracketed, name, after, colon, last = match.groups()
        style = "colon" if colon else "bracket" if bracketed else "bare"
        prefixes.append(Prefix(*match.span(), name or bracketed, before or after or last, style))
    return prefixes


def find_bare_prefixes(text: str) -> list[Prefix]:
    """A name before a tab or a dash, or on a line of its own."""
    return [Prefix(*m.span(), m[2], m[1], "bare") for m in re.finditer(_BARE_PREFIX, text)]
