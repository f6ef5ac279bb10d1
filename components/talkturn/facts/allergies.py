"""Allergies: to drugs, to their classes and to other things, and "none known"."""

import re
from collections.abc import Iterator

from talkturn.dialogue import NO, YES, Exchange
from talkturn.facts.fact import ANSWERED, DENIED, IMPLIED, PRESENT, UNCLEAR, Fact
from talkturn.facts.medicines import Medicine
from talkturn.facts.merging import merge
from talkturn.facts.visit import Visit, says

ANY_DRUG = "drug allergy"
_ALLERGY_WORDS = frozenset(["allergy", "allergies", "allergic", "nkda"])
_DRUGS = re.compile(r"\b(?:drugs?|medic\w+|meds|tablets|pills|to anything|nkda)\b")
_NOT_DRUGS = re.compile(
    r"\b(?:seasonal|environmental|food|foods|pets?|your|my|his|her|the|shots?|test\w*|season|reaction)\b"
)
# Words after "allergic" in which its object is looked for.
REACH = 14


def find_allergies(visit: Visit, medicines: list[Medicine]) -> list[Fact]:
    # "An antibiotic, I think it was Septra" is one allergy.
    named = any(each.status == "allergy" and not each.is_class for each in medicines)
    facts = [
        Fact(
            "allergy",
            each.name,
            PRESENT if each.status == "allergy" else DENIED,
            each.span,
            evidence=list(each.evidence),
            type="drug",
        )
        for each in medicines
        if each.status == "allergy"
        and not (each.name == "antibiotic" and named)
        or (each.status == "denied" and each.is_about_allergy)
    ]
    drugs = {at for each in medicines for at in each.span}
    for at, word in enumerate(visit.spoken):
        if word in _ALLERGY_WORDS and visit.english[visit.turns[at]]:
            facts += _read(visit, at, drugs)
    for fact in facts:
        if fact.status == PRESENT:
            _add_reaction(visit, fact)
    merged = merge(visit, sorted(facts, key=lambda fact: fact.span.start))
    # "No other allergies" beside penicillin must not read as "none known".
    if any(
        fact.type == "drug" and fact.name != ANY_DRUG and fact.status == PRESENT for fact in merged
    ):
        return [fact for fact in merged if fact.name != ANY_DRUG]
    return merged


def _read(visit: Visit, at: int, drugs: set[int]) -> Iterator[Fact]:
    span, clause = range(at, at + 1), visit.clause(at)
    assertion = visit.assertion(span)
    if assertion.other or (assertion.supposed and not assertion.asked):
        return
    near = range(max(clause.start, at - 3), min(visit.sentence(at).stop, at + REACH))
    beside = visit.plain(range(near.start, min(near.stop, at + 2)))
    is_general = drugs.isdisjoint(range(near.start, min(near.stop, at + 5))) and not visit.terms_in(
        near, "allergen"
    )
    is_general = is_general and (
        not _NOT_DRUGS.search(beside) or bool(_DRUGS.search(visit.plain(near)))
    )
    name = ANY_DRUG if is_general else "food allergy" if "food" in beside else None
    if assertion.asked:
        if (exchange := visit.exchange(at)) and exchange.reply is not None:
            yield from _answered(visit, span, name, exchange)
        return
    status = DENIED if assertion.negated else UNCLEAR if assertion.hedged else PRESENT
    strength = IMPLIED if visit.is_clinician(at) else ANSWERED
    if visit.spoken[at] == "nkda":
        yield Fact("allergy", ANY_DRUG, DENIED, span, strength, type="drug")
    elif name and status == DENIED and "other" not in beside:
        yield Fact("allergy", name, status, span, strength, type=_type(name))
    elif strength != IMPLIED or "you" in visit.before(at, 5):
        listed = list(
            _allergens(
                visit,
                range(near.start + 1 if near.start < at - 2 else near.start, near.stop),
                status,
            )
        )
        yield from listed or (_unlisted(visit, at, drugs) if status == PRESENT else ())


def _type(name: str) -> str:
    return "drug" if name == ANY_DRUG else "other"


def _answered(visit: Visit, span: range, name: str | None, exchange: Exchange) -> Iterator[Fact]:
    answer, reply = visit.answer(exchange)[:3], visit.dialogue.utterances.place(exchange.reply or 0)
    listed = [fact for said in answer for fact in _allergens(visit, said, PRESENT)]
    for fact in listed:
        fact.evidence.append(visit.place(span))
    yield from listed
    if name and not re.search(r"\b(?:other|else)\b", visit.before(span.start, 4)):
        status = {NO: DENIED, YES: None if listed else UNCLEAR}.get(exchange.polarity)
        # A yes to "Any allergies?" may mean hay fever.
        if status == DENIED or (status and re.search("drug|medic", visit.question(exchange))):
            yield Fact("allergy", name, status, span, ANSWERED, [reply], type=_type(name))


def _allergens(visit: Visit, span: range, status: str) -> Iterator[Fact]:
    end = 0
    for term in visit.terms_in(span, "allergen"):
        named = range(term.first, term.end)
        assertion = visit.assertion(named)
        if term.first >= end and not (assertion.other or assertion.asked):
            yield Fact(
                "allergy", term.name, DENIED if assertion.negated else status, named, type="other"
            )
        end = max(end, term.end)


def _unlisted(visit: Visit, at: int, drugs: set[int]) -> Iterator[Fact]:
    """Whatever follows "allergic to", as it was said."""
    stop = visit.clause(at).stop
    if visit.spoken[at + 1 : at + 2] != ["to"] or not drugs.isdisjoint(
        range(at, min(stop, at + REACH))
    ):
        return
    first = end = next(
        (i for i in range(at + 2, min(stop, at + 5)) if visit.words.is_content[i]), stop
    )
    while end < min(stop, first + 2) and visit.words.is_content[end]:
        end += 1
    name = visit.plain(range(first, end))
    if (
        name
        and not _DRUGS.search(name)
        and not re.search(r"\b(?:stuff|things?|anything|think|know)\b", name)
    ):
        yield Fact("allergy", name, PRESENT, range(first, end), type="other")


def _add_reaction(visit: Visit, fact: Fact) -> None:
    word = fact.span.start
    sentence = visit.sentence(word)
    spans = [range(word, sentence.stop), sentence]
    if sentence.stop < len(visit.turns) and visit.turns[sentence.stop] == visit.turns[word]:
        spans.append(visit.sentence(sentence.stop))
    for exchange in visit.exchanges_after(word, 1):
        if says("asks_reaction", visit.question(exchange)):
            spans += visit.answer(exchange)
    reaction = visit.quote("reaction", *spans)
    if reaction and not visit.dialogue.assertion(*reaction).negated:
        fact.details["reaction"] = reaction
