"""One fact for each medicine, from the mentions that `talkturn_medications` left on the Doc."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from talkturn.dialogue import Place
from talkturn.facts.fact import Fact
from talkturn.facts.visit import Visit

STATUSES = ("taking", "starting", "stopped", "denied", "unclear")
DETAILS = {
    "strength": "dose",
    "dose_amount": "amount",
    "frequency": "frequency",
    "duration": "duration",
}

# A drug this many words after a class is what the class meant.
NAMED_NEXT = 16

Column = Sequence[list[dict[str, Any]] | None]


class Medicine(NamedTuple):
    """One mention."""

    name: str
    status: str
    span: range
    is_class: bool
    by_clinician: bool
    # Whether words of its own, or an answer, gave the status.
    is_cued: bool
    change: str | None
    is_about_allergy: bool
    details: dict[str, Place]
    evidence: list[Place]


def read_medicines(visit: Visit, drugs: Column, classes: Column) -> list[Medicine]:
    found = [
        _medicine(visit, turn, mention)
        for column in (drugs, classes)
        for turn, mentions in enumerate(column)
        for mention in mentions or ()
    ]
    return sorted(found, key=lambda medicine: medicine.span.start)


def _medicine(visit: Visit, turn: int, mention: dict[str, Any]) -> Medicine:
    span = visit.span(Place(turn, mention["start"], mention["end"]))
    other = mention["other_turn"]
    details, evidence = {}, []
    for source in filter(None, (other, mention)):
        for name, (start, end) in source["offsets"].items():
            if name in DETAILS:
                details[DETAILS[name]] = Place(source.get("turn", turn), start, end)
    if other and (said := visit.dialogue.utterances.of_turn(other["turn"])):
        evidence.append(visit.dialogue.utterances.place(said[0 if other["turn"] > turn else -1]))
    status = mention["status"]
    if status == "other_person" and visit.proxy and not visit.assertion(span).other:
        status = "taking"
    if (
        status == "denied"
        and mention["category"] == "CLASS"
        and "other" in visit.before(span.start, 3)
    ):
        status = "hypothetical"
    if (
        status == "starting"
        and not other
        and visit.assertion(span).asked
        and "did" in visit.before(span.start).split()
    ):
        status = "taking"  # "How did you feel after starting it?"
    if status == "hypothetical" and mention["category"] != "CLASS" and mention["ingredient"]:
        status = "unclear"
    return Medicine(
        mention["ingredient"] or mention["drug"].lower(),
        status,
        span,
        mention["category"] == "CLASS",
        visit.is_clinician(span.start),
        bool(mention["cue"] or (other and other["turn"] > turn)),
        mention.get("change"),
        mention.get("about_allergy", False),
        details,
        evidence,
    )


def reconcile(visit: Visit, medicines: list[Medicine]) -> list[Fact]:
    groups: dict[str, list[Medicine]] = {}
    for medicine in medicines:
        groups.setdefault(medicine.name, []).append(medicine)
    found = (_reconcile_one(visit, group) for group in groups.values())
    facts = [fact for fact in found if fact]
    named = [each.span.start for each in medicines if not each.is_class]
    return [
        fact
        for fact in facts
        if not (groups[fact.name][0].is_class and _is_named_next(visit, fact, named))
    ]


def _is_named_next(visit: Visit, fact: Fact, drugs: list[int]) -> bool:
    """As in "Any painkillers?" "Paracetamol.", and "a muscle relaxant, I'll write you Flexeril"."""
    at = bisect_left(drugs, fact.span.stop)
    if at == len(drugs) or drugs[at] - fact.span.stop > NAMED_NEXT:
        return False
    between = visit.spoken[fact.span.stop : drugs[at]]
    return any(between) and {"and", "or", "also", "too", "plus"}.isdisjoint(between[-5:])


def _reconcile_one(visit: Visit, group: list[Medicine]) -> Fact | None:
    """The latest word stands, but a drug that the patient already takes is not `starting`."""
    is_allergy = any(each.status == "allergy" for each in group)
    fact: Fact | None = None
    for each in group:
        if each.status not in STATUSES or (each.status == "denied" and each.is_about_allergy):
            continue
        if is_allergy and not (each.by_clinician and each.status == "starting"):
            continue
        status = _next_status(fact, each)
        if fact is None or (status != fact.status and fact.status in ("unclear", "denied")):
            evidence = [visit.place(fact.span), *fact.evidence] if fact else []
            fact = Fact("medication", each.name, status, each.span, evidence=evidence)
        _update(visit, fact, each, status)
    return None if fact and fact.status == "unclear" and group[0].is_class else fact


def _next_status(fact: Fact | None, new: Medicine) -> str:
    if fact is None or fact.status == "unclear":
        return new.status
    if new.status == "unclear" or not new.is_cued:
        return fact.status
    if (fact.status, new.status) == ("starting", "taking"):
        return "starting" if fact.change else "taking"
    if (fact.status, new.status) == ("taking", "starting"):
        return "starting" if new.is_class else "taking"
    if new.status == "denied" and fact.status != "denied":
        return (
            "stopped"
            if fact.status == "taking" and not new.by_clinician and not new.is_class
            else fact.status
        )
    if (fact.status, new.status) == ("stopped", "taking") and new.by_clinician and not new.change:
        return fact.status
    return new.status


def _update(visit: Visit, fact: Fact, new: Medicine, status: str) -> None:
    """The latest dose is the current one. After "let's increase it", the old one no longer is."""
    fact.evidence += [visit.place(new.span), *new.evidence]
    is_decided = new.by_clinician and new.is_cued
    change = new.change or ("started" if new.status == status == "starting" else None)
    if is_decided and change and change != fact.change:
        fact.change, fact.quote = change, visit.place(visit.clause(new.span.start))
        is_new_dose = "dose" in new.details or "frequency" not in new.details
        if change in ("increased", "decreased") and is_new_dose and "dose" in fact.details:
            fact.details["previous_dose"] = fact.details.pop("dose")
    fact.status = status
    fact.details.update(new.details)
