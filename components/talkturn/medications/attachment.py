"""Giving each attribute to the drug that it describes."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from talkturn.medications.attributes import MEAL, TAKEN_MARK, overwrite
from talkturn.medications.rules import pattern, word_set
from talkturn.medications.spans import ATTRIBUTES, Drug, Span

SENTENCE_END = re.compile(r"(?<!\bdr)(?<!\bst)(?<!\.\w)\.(?!\w)|[?!\n]")
# Characters between a drug and the furthest attribute that can be its own.
REACH = 200
# These say nothing but how a drug is given, so they need no tie to it.
SELF_EVIDENT = ("DOSE", "DOSEAMT", "REFL", "DISA")
SHARED = ("FREQ", "TIME", MEAL, "NEC", "DRT")
LEADS_TO_DRUG = re.compile(r"[ ~]*(?:(?:course|dose|supply|worth) )?(?:of|for|on) (?:\w+ ){0,2}")
LIST_JOINT = re.compile(r",? (?:(?:and|or|plus|&) )?(?:(?:the|my|an?|some|your) )?")
NEW_ITEM = re.compile(r"\b(?:and|but|then|plus|also|with)\b|[;.]")

Described = dict[str, Span]


def attach(folded: str, drugs: Sequence[Drug], spans: Sequence[Span]) -> list[Described]:
    """For each drug, its spans by the name of the attribute."""
    text = overwrite(folded, spans, TAKEN_MARK)
    owned: list[list[Span]] = [[] for _ in drugs]
    starts = [drug.start for drug in drugs]
    for span in spans:
        following = bisect_right(starts, span.start)
        owner = _owner(text, span, drugs, following, owned)
        if owner is not None:
            owned[owner].append(span)
    for index in reversed(range(len(drugs) - 1)):
        owned[index] += _shared(text, drugs[index], drugs[index + 1], *owned[index : index + 2])
    return [_choose(folded, sorted(found)) for found in owned]


def _owner(
    text: str, span: Span, drugs: Sequence[Drug], following: int, owned: list[list[Span]]
) -> int | None:
    last = following - 1
    since = until = None
    if following > 0 and span.start - drugs[last].end <= REACH:
        since = text[drugs[last].end : span.start]
    if following < len(drugs) and drugs[following].start - span.end <= REACH:
        until = text[span.end : drugs[following].start]
    leads = until is not None and _leads(span, until, text[max(span.start - 40, 0) : span.start])
    if since is None or not _follows(span, since):
        return following if leads else None
    if leads and until is not None:
        if LEADS_TO_DRUG.fullmatch(until) and (since.strip(" ~") or " of " in until):
            return following
        repeated = any(other.label == span.label for other in owned[last])
        opened = NEW_ITEM.search(since.rpartition(TAKEN_MARK)[2]) or (repeated and "," in since)
        if opened and not re.search(r"\b(?:and|but|plus|or)\b|,", until):
            return following
    return last


def _words(gap: str) -> list[str]:
    return re.findall(r"[a-z]+", gap)


def _leads(span: Span, gap: str, before: str) -> bool:
    """Whether an attribute can describe the drug that comes after it."""
    if SENTENCE_END.search(gap):
        return False
    if LEADS_TO_DRUG.fullmatch(gap) and (span.label not in SHARED or span.label == "DRT"):
        return True
    clause = _words(re.split(r"[,.;?!]|\b(?:and|but|so)\b", before)[-1])
    if span.label not in SELF_EVIDENT and not word_set("dosing").issuperset(clause[-2:]):
        return False
    return word_set("dosing").issuperset(_words(gap)) and len(_words(gap)) <= 6


def _follows(span: Span, gap: str) -> bool:
    """Whether an attribute can describe the drug that came before it."""
    *earlier, sentence = SENTENCE_END.split(gap)
    if any(len(_words(part)) > 1 and TAKEN_MARK not in part for part in earlier[1:]):
        return False  # A whole sentence about something else lies between.
    words = _words(sentence)
    breaks = [index for index, word in enumerate(words) if word in word_set("breaks")]
    clause = words[breaks[-1] + 1 :] if breaks else words
    if span.label in SELF_EVIDENT:
        return not re.search(r"\b(?:level|sodium|salt|protein|alcohol|drink|sugar|a1c)", sentence)
    if word_set("dosing").issuperset(clause):
        # In "I walk and stretch, and do it daily", "it" is no longer the drug.
        return word_set("other events").isdisjoint(words) or bool({"take", "use"} & set(clause))
    if earlier or breaks:
        return False
    # In "Advil for my headaches twice a day", the headaches are the reason and not an event.
    without_reason = re.sub(r"\b(?:for|on|to help)(?: \w+){1,3}", "", sentence)
    return len(words) <= 7 and word_set("other events").isdisjoint(_words(without_reason))


def _shared(
    text: str, drug: Drug, after: Drug, own: list[Span], next_own: list[Span]
) -> list[Span]:
    """In "aspirin and Plavix every morning", both are taken every morning."""
    gap = text[drug.end : after.start]
    late = [span for span in next_own if span.label in SHARED and span.start >= after.end]
    if not late or any(span.label in SHARED for span in own):
        return []
    if re.search(r"\b(?:both|all|each)\b", text[after.end : late[0].start]):
        return late if len(gap) < 40 and not SENTENCE_END.search(gap) else []
    dosed = any(span.label == "DOSE" for span in next_own)
    return late if LIST_JOINT.fullmatch(gap) and not dosed else []


def _choose(folded: str, spans: list[Span]) -> Described:
    """The first value of each attribute stands, unless the speaker corrects or changes it."""
    chosen: Described = {}
    for span in spans:
        first = chosen.get(span.label)
        if first is None or _replaces(folded, first, span):
            chosen[span.label] = span
    schedule = _schedule(folded, chosen)
    if meal := chosen.pop(MEAL, None):
        chosen.setdefault("TIME", meal)
    if schedule:
        chosen["FREQ"] = schedule
    return {ATTRIBUTES[label]: span for label, span in chosen.items()}


def _replaces(folded: str, first: Span, second: Span) -> bool:
    kinds = ("corrected", "changed") if first.label in ("DOSE", "FREQ") else ("corrected",)
    gap = folded[first.end : second.start]
    return any(pattern("attributes", kind).fullmatch(gap) for kind in kinds)


def _schedule(folded: str, chosen: Described) -> Span | None:
    """How often, as it was said. "At night" and "as needed" also answer that question."""
    parts = sorted(chosen[label] for label in ("FREQ", "TIME", "NEC") if label in chosen)
    main = next((chosen[key] for key in ("FREQ", "TIME", "NEC", MEAL) if key in chosen), None)
    if main is None:
        return None
    start, end, _ = main
    for part in parts:
        if part.start >= end and folded[end : part.start] == " ":
            end = part.end
    return Span(start, end, "FREQ")
