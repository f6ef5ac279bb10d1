"""Speakers' labels that open no line: after a mark, or where line breaks are missing."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from talkturn.transcript.names import Likeness, likeness, name_key
from talkturn.transcript.roles import ROLE_WORDS, name_words, role_of
from talkturn.transcript.typed.prefixes import BRACKETED_TIME, Prefix
from talkturn.transcript.typed.speakers import follows_sentence, is_list_item, is_sure, leads_on

NO_BREAK = "The speaker's label stands inside a line. It was taken to start this turn."
# How far back from its colon a label may start.
REACH = 90
_COLON = re.compile(r":(?!//)(?:(?<!\d:)|(?!\d))")
_BRACKETED = re.compile(r"\[(?<=[\s.?!]\[)([^\W\d_][\w .'’-]{0,40})\]:?")
_AFTER_SENTENCE = re.compile(
    r"(?:(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)[.?!…]|[\])>*]) *"
    r"((?:(?:Dr|Mrs?|Ms)\.? )?[A-Z][\w'’-]{0,30}(?: [A-Z\d]\w{0,30})?"
    r"(?: [(\[][a-z ]{1,40}[)\]])?)\Z"
)
_LAST_WORD = re.compile(r"(?<![\w'’-])[^\W\d_][\w'’-]{0,30}(?: \d\d?)?\Z")
_WORD_START = re.compile(r"(?<![\w'’-])\w")
_TIME_AT_END = re.compile(rf"({BRACKETED_TIME}) *\Z")
_MARK_OPENS_LINE = re.compile(r"(?:\n|\A)[ \t]*+(?:[\[(<*][^\[(<\n]{1,80}[\])>*][ \t]*+)++\Z")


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
    apart = [prefix for prefix in found if not leads_on(text, prefix.first)]
    runs_on = 0 < len(speakers) <= len(apart)
    if runs_on:  # A speaker who is cut short may end on `my`. Then the label's capital tells.
        apart = [p for p in found if not (str(p.name).islower() and leads_on(text, p.first))]
    chosen: list[Prefix] = []
    for prefix in apart:
        name = str(prefix.name)
        place = bisect(firsts, prefix.first)
        before = max(speakers[place - 1 : place] + chosen[-1:], default=None)
        is_new_role = is_sure(name) and role_of(name) not in roles and len(labels) < 2
        if _MARK_OPENS_LINE.search(text[max(prefix.first - REACH, 0) : prefix.first]):
            if name in labels or likeness(name) >= Likeness.NAME:
                chosen.append(prefix)
        elif (
            before is None
            or name == before.name
            or not _is_typed_like(text, prefix, before, runs_on)
        ):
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
        if lead.strip() and not lead.rstrip(" \t").endswith("\n"):
            style = "bracket" if is_bracketed else "colon"
            yield Prefix(first, match.end(), name, time and time[1], style)
            floor = match.end()


def _label_at_end(window: str, labels: set[str]) -> str | None:
    for start in _WORD_START.finditer(window):
        if window[start.start() :] in labels:
            return window[start.start() :]
    phrase, word = _AFTER_SENTENCE.search(window), _LAST_WORD.search(window)
    # In `Bye Patient`, the label is the role alone. In `Family Doctor`, it is both words.
    is_role_alone = (
        phrase and word and role_of(word[0]) and name_words(phrase[1])[0] not in ROLE_WORDS
    )
    return phrase[1] if phrase and not is_role_alone else word[0] if word else None


def _is_typed_like(text: str, prefix: Prefix, before: Prefix, runs_on: bool) -> bool:
    """Lower case counts only where the turn before has it too, or for speech after a sentence."""

    def lower_case(prefix: Prefix) -> tuple[bool, bool]:
        return str(prefix.name).islower(), text[prefix.end : prefix.end + 9].lstrip()[:1].islower()

    label, speech = (a <= b for a, b in zip(lower_case(prefix), lower_case(before), strict=True))
    return label and (speech or runs_on or follows_sentence(text, prefix.first))
