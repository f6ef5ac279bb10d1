"""Speakers that a slip of typing hides: a label with no colon, or one that starts no line."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from talkturn.transcript.names import Likeness, likeness, name_key
from talkturn.transcript.roles import PATIENT, WORDS, role_of
from talkturn.transcript.typed.prefixes import BRACKETED_TIME, Prefix
from talkturn.transcript.typed.speakers import follows_sentence, is_list_item, is_sure

NO_COLON = "The speaker's label has no colon. It was taken to start this turn."
NO_BREAK = "The speaker's label stands inside a line. It was taken to start this turn."
# How far back from its colon a label may start.
REACH = 90
_OPENING = re.compile(r"^[ \t]*+(?=\w)", re.MULTILINE)
_GAP = re.compile(r"[ \t]*+(?P<mark>[;.,>=|\"]|[-–—]{1,2}(?=\s)|—)?+[ \t]*+(?P<word>\n?\S{0,20})")
_WORDS = re.compile(r"[^\s;.,>=|\"—]{1,30}\.?")
_COLON = re.compile(r"(?<!\d):(?!//)|:(?![\d/])")
_BRACKETED = re.compile(r"(?<=[\s.?!])\[([^\W\d_][\w .'’-]{0,40})\]:?")
_AFTER_SENTENCE = re.compile(
    r"(?:(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)[.?!…]|[\])>*]) *"
    r"((?:(?:Dr|Mrs?|Ms)\.? )?[A-Z][\w'’-]{0,30}(?: [A-Z\d]\w{0,30})?"
    r"(?: [(\[][a-z ]{1,40}[)\]])?)\Z"
)
_LAST_WORD = re.compile(r"(?<![\w'’-])[^\W\d_][\w'’-]{0,30}(?: \d\d?)?\Z")
_WORD_START = re.compile(r"(?<![\w'’-])\w")
_TIME_AT_END = re.compile(rf"({BRACKETED_TIME}) *\Z")
_MARK_OPENS_LINE = re.compile(r"(?:\n|\A)[ \t]*+(?:[\[(<*][^\[(<\n]{1,80}[\])>*][ \t]*+)++\Z")
# After these, a label is part of a sentence: `I told my doctor: no more.`
_LEADS_ON = re.compile(
    r"(?i)(?:\b(?:the|my|your|his|her|our|their|an?|to|said|says|told|asked|like|dear)|[\"“:])\s*\Z"
)


def add_colonless_speakers(text: str, speakers: list[Prefix]) -> list[Prefix]:
    """`Patient; Yes`, `Pt. Yes` or `Patient Yes`, in one line or in all of them."""
    if speakers and text.count("\n", 0, -1) < len(speakers):
        return speakers
    cast = {name_key(str(prefix.name)) for prefix in speakers}
    firsts = [prefix.first for prefix in speakers]
    openings = [line.end() for line in _OPENING.finditer(text)]
    is_wrapped = len(openings) > 1.5 * len(speakers) + 1 and bool(speakers)
    found = []
    for first in openings:
        place = bisect(firsts, first)
        if place and speakers[place - 1].end > first:
            continue
        around = [
            name_key(str(speakers[n].name)) for n in (place - 1, place) if 0 <= n < len(speakers)
        ]
        is_between = len(around) == 2 and around[0] == around[1]
        may_open = follows_sentence(text, first) or not (is_wrapped or _leads_on(text, first))
        for label in _opening_labels(text, first, cast):
            gap = _GAP.match(text, first + len(label))
            assert gap
            alternates = not speakers or (is_between and name_key(label) != around[0])
            if _is_slip(label, gap, may_open=may_open, alternates=alternates):
                guess = NO_COLON if speakers else None
                found.append(Prefix(first, gap.start("word"), label, None, "bare", guess))
                break
    if not speakers:
        is_layout = len(found) >= min(len(openings) / 2, 4)
        return found if is_layout and len({name_key(str(p.name)) for p in found}) > 1 else []
    return sorted(speakers + found)


def _opening_labels(text: str, first: int, cast: set[str]) -> Iterator[str]:
    """The line's first words, longest first, where they are a speaker's name or a role."""
    line = text[first : first + 60].partition("\n")[0]
    for word in reversed(list(_WORDS.finditer(line))[:4]):
        label = line[: word.end()].removesuffix(".")
        is_one_word = word.start() == 0 or (word[0][0].isdigit() and label.count(" ") == 1)
        is_new = is_one_word and len(cast) < 2 and is_sure(label) and label[0].isupper()
        if label.casefold() in cast or is_new:
            yield label


def _is_slip(label: str, gap: re.Match[str], *, may_open: bool, alternates: bool) -> bool:
    """`alternates`: without this label, one speaker would have two turns in a row."""
    mark, word = gap["mark"], gap["word"].strip()
    if mark == ";" and (may_open or not label.islower()):
        return True
    is_alone = "\n" in gap["word"]
    if not may_open or not word or (is_alone and not alternates):
        return False
    if label.upper() in ("A", "B", "I") or label.isdigit():  # Also words, and the items of a list.
        return alternates and bool(mark) and mark != ","
    is_opener = re.split(r"\W", word)[0].lower() in WORDS["openers"]
    # As in `Doctor, I feel ill` and `Doctor Lee told me`.
    is_addressed = role_of(label) != PATIENT and len(label) > 1 and not label[-1].isdigit()
    if mark == ",":
        return not is_addressed and (is_opener or alternates)
    if mark and label.lower() not in ("dr", "mr", "mrs", "ms"):
        return not word[0].islower() or is_opener or alternates
    if word[0].islower():
        return (alternates and (is_opener or len(label) == 1)) or (is_opener and not is_addressed)
    return is_opener or alternates or not is_addressed


def add_inline_speakers(text: str, speakers: list[Prefix]) -> list[Prefix]:
    """Labels after a mark such as `[laughs]`, or where one line break or all are missing."""
    labels = {str(prefix.name) for prefix in speakers}
    found = list(_inline_prefixes(text, speakers, labels))
    if not found:
        return speakers
    uses = Counter(name_key(str(prefix.name)) for prefix in speakers + found)
    roles = set(map(role_of, labels))
    firsts = [prefix.first for prefix in speakers]
    # Where most turns have a line of their own, a label inside one may be a quotation.
    runs_on = 0 < len(speakers) <= len(found)
    chosen: list[Prefix] = []
    for prefix in found:
        name = str(prefix.name)
        place = bisect(firsts, prefix.first)
        before = max(speakers[place - 1 : place] + chosen[-1:], default=None)
        is_new_role = is_sure(name) and role_of(name) not in roles and len(labels) < 2
        if _MARK_OPENS_LINE.search(text[max(prefix.first - REACH, 0) : prefix.first]):
            if name in labels or likeness(name) >= Likeness.NAME:
                chosen.append(prefix)
        elif before is None or name == before.name or not _is_typed_like(text, prefix, before):
            continue
        elif runs_on:
            is_second = len(uses) == 2 and follows_sentence(text, prefix.first) and name.istitle()
            if uses[name_key(name)] > 1 or is_sure(name) or (is_second and len(found) > 1):
                chosen.append(prefix)
        elif name in labels or is_new_role:
            is_next = place < len(speakers) and speakers[place].name == name
            if not is_next or text[max(prefix.first - 5, 0) : prefix.first].rstrip().endswith("?"):
                chosen.append(prefix._replace(guess=NO_BREAK))
    return sorted(speakers + chosen)


def _inline_prefixes(text: str, speakers: list[Prefix], labels: set[str]) -> Iterator[Prefix]:
    firsts = [prefix.first for prefix in speakers]
    is_bracketed = bool(speakers) and speakers[0].style == "bracket"
    floor = 0
    for match in (_BRACKETED if is_bracketed else _COLON).finditer(text):
        place = bisect(firsts, match.start())
        floor = max(floor, speakers[place - 1].end if place else 0)
        if match.start() < floor:
            continue
        window = text[max(match.start() - REACH, floor) : match.start()]
        name = match[1] if is_bracketed else _label_at_end(window, labels)
        if not name or not likeness(name) or is_list_item(name):
            continue
        if is_bracketed and name not in labels and likeness(name) < Likeness.NAME:
            continue
        lead = window if is_bracketed else window.removesuffix(name)
        time = _TIME_AT_END.search(lead)
        lead = lead[: time.start()] if time else lead
        first = match.start() - len(window) + len(lead)
        if lead.strip() and not lead.rstrip(" \t").endswith("\n") and not _leads_on(text, first):
            style = "bracket" if is_bracketed else "colon"
            yield Prefix(first, match.end(), name, time and time[1], style)
            floor = match.end()


def _label_at_end(window: str, labels: set[str]) -> str | None:
    for start in _WORD_START.finditer(window):
        if window[start.start() :] in labels:
            return window[start.start() :]
    if match := _AFTER_SENTENCE.search(window):
        return match[1]
    return match[0] if (match := _LAST_WORD.search(window)) else None


def _leads_on(text: str, first: int) -> bool:
    return _LEADS_ON.search(text[max(first - 12, 0) : first]) is not None


def _is_typed_like(text: str, prefix: Prefix, before: Prefix) -> bool:
    """A label or speech in lower case counts only where the turn before has the same."""

    def lower_case(prefix: Prefix) -> tuple[bool, bool]:
        return str(prefix.name).islower(), text[prefix.end : prefix.end + 9].lstrip()[:1].islower()

    pairs = zip(lower_case(prefix), lower_case(before), strict=True)
    return all(theirs or not ours for ours, theirs in pairs)
