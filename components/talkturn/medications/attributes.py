"""Finding strengths, frequencies and MedEx's other attributes, whichever drug they belong to."""

import re
from collections.abc import Sequence
from functools import cache

from talkturn.medications.rules import pattern, sections, word_set
from talkturn.medications.spans import Drug, Span

DRUG_MARK, NUMBER_MARK, TAKEN_MARK = "§", "#", "~"
# A time such as "with food". It is MedEx's TIME, but unlike "at night" it is no frequency.
MEAL = "MEAL"
# A number this small beside a drug counts tablets: "two Advil".
SMALL_COUNT = re.compile(r"(?:one|two|three|four|[1-4])(?:(?:-| or | to )(?:two|three|[23]))?")


@cache
def _spoken_number() -> re.Pattern[str]:
    word = rf"(?:{'|'.join(sorted(word_set('numbers')))})\b"
    # In "five hundred two times a day" and "two twenty milligram tablets" there are two numbers.
    count = r"(?:one|two|three|four) (?:times?|tablets?|pills?|puffs?|capsules?)\b"
    tablets = r"(?:one|two)(?= \w+(?: hundred)? milligram (?:tablet|pill|capsule))"
    link = rf"(?:(?<=[dt]) and | point | \. (?=five)| oh |[ -])(?!{count})"
    opening = r"(?:a (?=hundred|thousand)|point (?:oh )?)?"
    return re.compile(rf"\b(?:{tablets}|{opening}{word}(?:{link}{word})*(?: and a half)?)")


def overwrite(text: str, spans: Sequence[Span | Drug], mark: str) -> str:
    pieces, position = [], 0
    for start, end, *_ in spans:
        pieces += [text[position:start], mark * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def shadow(folded: str, drugs: Sequence[Drug]) -> str:
    """The text with drugs and spoken numbers blotted out, which keeps the patterns small."""
    plain = folded.replace(NUMBER_MARK, "№").replace(DRUG_MARK, "*").replace(TAKEN_MARK, " ")
    marked = overwrite(plain, drugs, DRUG_MARK)
    return _spoken_number().sub(lambda number: NUMBER_MARK * len(number[0]), marked)


def _search(section: str, text: str) -> list[re.Match[str]]:
    # Trying patterns only at the start of a word, or of the digits in "b12", is much quicker.
    return list(pattern("attributes", section, r"(?<![\w#])", r"(?![a-z#])").finditer(text))


def find_attributes(folded: str, drugs: Sequence[Drug]) -> list[Span]:
    """Sorted spans that overlap neither each other nor a drug."""
    text = shadow(folded, drugs)
    spans: list[Span] = []
    for label in filter(str.isupper, sections("attributes")):
        if found := [Span(*match.span(), label) for match in _search(label, text)]:
            text = overwrite(text, found, TAKEN_MARK)
            spans += found
    if drugs:
        spans += _bare_attributes(folded, text, spans)
    return sorted(spans)


def _bare_attributes(folded: str, text: str, spans: list[Span]) -> list[Span]:
    found = []
    for number in _search("bare number", text):
        start, end = number.span()
        before, after = text[max(start - 60, 0) : start], text[end : end + 30]
        if pattern("attributes", "counted").match(after):
            continue
        if SMALL_COUNT.fullmatch(folded, start, end):
            counts = re.match(r" (?:of (?:the |my )?)?§| ~| a day", after)
            if counts and not before.endswith("the "):
                found.append(Span(start, end, "DOSEAMT"))
        elif _is_strength(folded[start:end], before, after):
            found.append(Span(start, end, "DOSE"))
    text = overwrite(text, found, TAKEN_MARK)
    for match in _search("bare frequency", text):
        if re.search(r"[~§#\d],? ?$", text[max(match.start() - 3, 0) : match.start()]):
            found.append(Span(*match.span(), "FREQ"))
    return found


def _is_strength(number: str, before: str, after: str) -> bool:
    """A number without a unit is a strength only where the words tie it to a drug."""
    if re.search(r"§[ ,:(-]*(?:(?:at|the|is|it's|uh|um),? )?$", before):
        return not _is_blood_pressure(number)
    if re.match(r" of (?:the |my )?§", after):
        return True
    if re.search(
        r"[§~#\d](?: (?:dose|up|down|back|from|got|was|is|went|\w+ed))* to (?:the )?$", before
    ):
        return DRUG_MARK in before and not _is_blood_pressure(number)
    corrects = pattern("attributes", "corrected", r"(?:§,? [#\d.]+|~)", "$").search(before)
    return bool(corrects and re.search(r"sorry|mean|no\b|actually|make that", corrects[0]))


def _is_blood_pressure(number: str) -> bool:
    """Combinations such as Advair 250/50 and 100/50 look alike, but keep to round figures."""
    if " over " in number:
        return True
    pair = re.fullmatch(r"(\d{2,3})/(\d{2,3})", number)
    return bool(pair and 90 <= int(pair[1]) <= 220 and 55 <= int(pair[2]) <= 130)
