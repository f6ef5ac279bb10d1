"""Merging what was said of one thing into one fact."""

from collections.abc import Iterable

from talkturn.facts.fact import DENIED, IMPLIED, PAST, PRESENT, UNCLEAR, Fact
from talkturn.facts.visit import Visit

# A vague name is left out beside one of these, or beside a name that ends in it.
_NARROWER = {
    "pain": (
        "ache",
        "aches",
        "sore throat",
        "painful urination",
        "painful swallowing",
        "chest tightness",
    ),
    "cramps": ("abdominal pain",),
    "injury": (),
    "bleeding": ("blood", "nosebleed", "blood in stool", "blood in urine"),
    "swelling": (),
    "redness": ("red eye",),
    "stiffness": (),
    "lump": ("swollen glands",),
    "discharge": ("runny nose",),
    "vision changes": ("vision", "aura"),
    "feeling feverish": ("fever",),
    "skin changes": ("rash",),
    "weight change": ("weight loss", "weight gain"),
    "urinary problems": ("urination", "frequency", "urine"),
    "thyroid disease": ("thyroidism",),
    "diabetes": (),
    "cancer": (),
    "arthritis": (),
    "surgery": ("ectomy", "removal", "replacement", "repair", "section"),
}


def _replaces(new: Fact, old: Fact) -> bool:
    if new.status == DENIED and new.is_qualified and old.status == PRESENT:
        return False
    if new.strength == IMPLIED or old.strength == IMPLIED:
        return new.strength > old.strength or (old.status == UNCLEAR and old.strength == IMPLIED)
    if new.status == old.status:
        return new.strength > old.strength
    if old.status == UNCLEAR or new.corrects:
        return True
    if new.status == DENIED:
        # One relative's illness is not undone by another's health.
        return old.strength < new.strength and old.status != PAST and new.kind != "family"
    if new.status == PAST:
        return old.status == DENIED or new.kind != "symptom"
    return new.status == PRESENT and (
        old.status == DENIED or not (old.corrects or old.kind != "symptom")
    )


def merge(visit: Visit, facts: Iterable[Fact]) -> list[Fact]:
    """A later statement wins, except that "not at night" does not take back "I have a cough"."""
    groups: dict[tuple[str, str], list[Fact]] = {}
    for fact in facts:
        groups.setdefault((fact.kind, fact.name), []).append(fact)
    merged = [_merge_one(visit, group) for group in groups.values()]
    return [fact for fact in merged if not _is_covered(fact, merged)]


def _merge_one(visit: Visit, group: list[Fact]) -> Fact:
    final = group[0]
    for fact in group[1:]:
        if _replaces(fact, final):
            final = fact
    # A clinician who goes on asking about "the diarrhea" did not hear it denied.
    later = [
        each for each in group if each.span.start > final.span.start and each.status == PRESENT
    ]
    if final.status == DENIED and len(later) > 1:
        final = later[0]
    for fact in group:
        if fact is final or (
            fact.strength == IMPLIED and not fact.evidence and fact is not group[0]
        ):
            continue
        final.evidence += [visit.place(fact.span), *fact.evidence]
        if fact.status == final.status:
            final.details = fact.details | final.details
    return final


def _is_covered(fact: Fact, facts: list[Fact]) -> bool:
    if fact.name.endswith(" problem"):
        site = fact.name.split()[0][:5]
        return fact.status != PRESENT or any(
            other.kind == fact.kind and other is not fact and site in other.name for other in facts
        )
    if fact.name not in _NARROWER:
        return False
    endings = (fact.name, *_NARROWER[fact.name])
    # "No surgeries" beside an appendectomy meant no others.
    is_outdone = fact.name in ("pain", "surgery")
    return any(
        other.kind == fact.kind
        and other.name != fact.name
        and other.name.endswith(endings)
        and (
            other.status == fact.status == PRESENT
            or (other.status == fact.status and " " not in fact.name)
            or (
                is_outdone
                and other.status in (PRESENT, PAST if fact.kind == "history" else PRESENT)
            )
        )
        for other in facts
    )
