"""Orders for medicines, tests, referrals and visits, as in SIMORD (Corbeil et al. 2025)."""

import re
from collections.abc import Iterator

from talkturn.facts.assessment import as_said, widen
from talkturn.facts.fact import PRESENT, Fact
from talkturn.facts.medicines import Medicine
from talkturn.facts.visit import Visit, frame, says

TYPES = ("lab", "imaging", "referral", "other")
CHANGES = ("increased", "decreased", "refilled", "stopped")
# The most words from "I'll order" to what is ordered.
REACH = 22
# These are left out beside an order of their type that says more.
_GENERAL = ("blood tests", "imaging")


def find_orders(visit: Visit, medicines: list[Medicine]) -> list[Fact]:
    found: dict[str, Fact] = {}
    for key, fact in [*_prescriptions(visit, medicines), *_tests(visit), *_follow_ups(visit)]:
        first = found.setdefault(key, fact)
        if first is not fact:
            first.evidence.append(visit.place(fact.span))
            first.details = fact.details | first.details
            is_dated = "when" in fact.details and fact.details["when"] == first.details["when"]
            if is_dated if key == "followup" else first.name.lower() in fact.name.lower():
                first.evidence.append(visit.place(first.span))
                first.name, first.span = fact.name, fact.span
    specific = {fact.type for key, fact in found.items() if key not in _GENERAL}
    return [fact for key, fact in found.items() if key not in _GENERAL or fact.type not in specific]


def _prescriptions(visit: Visit, medicines: list[Medicine]) -> Iterator[tuple[str, Fact]]:
    ordered = [
        each
        for each in medicines
        if each.by_clinician
        and each.is_cued
        and (each.status == "starting" or each.change in CHANGES)
    ]
    for index, each in enumerate(ordered):
        following = ordered[index + 1 : index + 2]
        if each.is_class and any(
            not o.is_class and o.span.start - each.span.stop < 40 for o in following
        ):
            continue
        form = frame("drug_form").match(visit.after(each.span.stop, 4))
        span = range(each.span.start, each.span.stop + (len(form[0].split()) if form else 0))
        name = as_said(visit, span)
        fact = Fact("order", f"stop {name}" if each.change == "stopped" else name, PRESENT, span)
        fact.type, fact.details = "medication", dict(each.details)
        fact.change = each.change if each.change in CHANGES else None
        yield f"{each.name} {each.change == 'stopped'}", fact


def _lead(visit: Visit, word: int) -> str:
    """The words since the last full stop. Without punctuation, a list is often cut in two."""
    first = max(int(visit.words.turn_starts[visit.turns[word]]), word - REACH)
    return re.split(r"[.?!] ", visit.plain(range(first, word)) + " ")[-1].strip()


def _is_decided(visit: Visit, span: range, before: str) -> bool:
    assertion = visit.dialogue.assertions.of(span)
    lead = visit.plain(range(max(visit.sentence(span.start).start, span.start - REACH), span.start))
    is_conditional = says("warns", lead) and assertion.supposed and "also" not in lead
    return not (is_conditional or assertion.negated or says("undecided", before))


def _tests(visit: Visit) -> Iterator[tuple[str, Fact]]:
    end = 0
    for term in visit.terms_in(range(len(visit.turns)), *TYPES):
        if term.first < end or not visit.is_clinician(term.first):
            continue
        end, span = term.end, range(term.first, term.end)
        before = _lead(visit, term.first)
        cues = list(frame("orders").finditer(before))
        if not cues or says("reports", before[cues[-1].end() :]):
            continue
        near = " ".join(before[: cues[-1].start()].split()[-4:]) + " " + before[cues[-1].start() :]
        if says("result_follows", visit.after(end, 6)) and "to see" not in visit.after(end, 6):
            continue
        if not _is_decided(visit, span, near) or says("done", near):
            continue
        span = widen(visit, span, before=0)
        span = range(_site_start(visit, term.first), span.stop)
        fact = Fact("order", as_said(visit, span), PRESENT, span, type=term.section)
        if when := visit.quote(
            "when", range(span.stop, min(span.stop + 8, visit.clause(term.first).stop))
        ):
            fact.details["when"] = when
        is_one = term.name not in ("specialist", "serology", "swab", "endoscopy", "splint")
        yield term.name if is_one else visit.plain(range(term.first, term.end))[:6], fact


def _site_start(visit: Visit, first: int) -> int:
    """Takes in "right knee" before "MRI", and "renal artery" before "ultrasound"."""
    start = max(visit.clause(first).start, first - 3)
    sites = {at for t in visit.terms_in(range(start, first), "sites") for at in range(*t[:2])}
    while first > start and (first - 1 in sites or says("test_site", visit.spoken[first - 1])):
        first -= 1
    return first


def _follow_ups(visit: Visit) -> Iterator[tuple[str, Fact]]:
    """A visit that is planned or has a date, and does not hang on getting worse."""
    for sentence, text in visit.statements:
        for match in frame("follow_up").finditer(text):
            first, last = (visit.locate(sentence, at) for at in (match.start(), match.end() - 1))
            span = range(first, last + 1)
            before, after = visit.before(first, 10), visit.after(span.stop, 8)
            later = range(last, min(span.stop + 14, sentence.stop))
            when = visit.quote("when", later, range(max(sentence.start, first - 12), first))
            is_timed = when is not None and visit.text(when).lower() != "today"
            is_planned = says("plans", before) and not says("needs_a_date", match[0])
            is_planned = is_planned and not says("warns", f"{visit.before(first, 45)} {after}")
            is_planned &= match[0] != "appointment" or says("books", before)
            is_ordered = (is_timed or is_planned) and not says("sooner", after)
            if is_ordered and not says("done", before) and _is_decided(visit, span, before):
                span = range(first, span.stop + after.startswith(("back", "again")))
                fact = Fact("order", as_said(visit, span), PRESENT, span, type="followup")
                fact.details = {"when": when} if when else {}
                yield "followup", fact
