"""Times that stand with no name, as Otter's do. A line of speech may also start with `10:30`."""

import re

from talkturn.transcript.typed.prefixes import Prefix

_REST_OF_LINE = re.compile(r"[: \t]*+$", re.MULTILINE)
_SPOKEN_TIME = re.compile(r"(?i)(?!.*\d{4}).*m")  # As `10:30 am`, with no year.
_DATED = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d")
_WORD = re.compile(r"\S")


def add_lone_times(text: str, speakers: list[Prefix], prefixes: list[Prefix]) -> list[Prefix]:
    """The speakers' prefixes, and among them each time that is not speech or title."""
    named = {prefix.first: prefix for prefix in speakers}
    timed = {prefix.first: prefix for prefix in prefixes if prefix.time}
    start = speakers[0].first if speakers else 0
    has_headers = bool(speakers) and speakers[0].style == "bare"
    marks: list[Prefix] = []
    for first, prefix in sorted((timed | named).items()):
        if first in named:
            marks.append(prefix)
            continue
        time = str(prefix.time)
        alone = _REST_OF_LINE.match(text, first + len(time))
        end = alone.end() if alone else first + len(time)
        following = _next_word(text, end)
        if not text.startswith(time, first) or following < start:
            continue
        # `10:30` may be all of an answer, or end one, and then it gives no turn a time.
        is_answer = bool(marks) and _next_word(text, marks[-1].end) == first
        is_unused = following == len(text) or bool(following in named and named[following].time)
        stands_out = (
            has_headers or time.count(":") > 1 or not text[max(first - 3, 0) : first].strip()
        ) and not _SPOKEN_TIME.fullmatch(time)
        is_clock_line = stands_out and not is_answer and not is_unused
        if time[0] == "[" or (alone and (time[0] == "(" or is_clock_line)):
            marks.append(Prefix(first, end, None, time, "bare"))
        elif (
            not alone
            and _DATED.match(time)
            and _DATED.match(speakers[0].time or "" if speakers else "")
        ):
            marks.append(Prefix(first, end, None, time, "change"))  # The chat app's own line.
    return marks


def _next_word(text: str, position: int) -> int:
    word = _WORD.search(text, position)
    return word.start() if word else len(text)
