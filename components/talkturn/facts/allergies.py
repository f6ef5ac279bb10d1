"""Allergies: to drugs, to their classes and to other things, and "none known"."""

from collections.abc import Iterator

from talkturn.dialogue import NO, YES, Exchange
from talkturn.facts.fact import ANSWERED, DENIED, IMPLIED, PRESENT, UNCLEAR, Fact
from talkturn.facts.medicines import Medicine
from talkturn.facts.merging import merge
from talkturn.facts.visit import Visit, says

ANY_DRUG, ANY_FOOD, SEASONAL = "drug allergy", "food allergy", "seasonal allergies"
_ALLERGY_WORDS = frozenset(["allergy", "allergies", "allergic", "nkda", "reactions", "reacted"])
# "An antibiotic, I think it was Septra" is one allergy.
_BROAD_CLASSES = ("antibiotic", "painkiller")
# Words after "allergic" in which its objects are looked for.
REACH = 14


def find_allergies(visit: Visit, medicines: list[Medicine]) -> list[Fact]:
    is_named = any(each.status == "allergy" and not each.is_class for each in medicines)
    facts = [
        Fact("allergy", each.name, status, each.span, evidence=list(each.evidence), type="drug")
        for each in medicines
        if (status := _status(each)) and not (is_named and each.name in _BROAD_CLASSES)
    ]
    drugs = {at for each in medicines for at in each.span}
    for at, word in enumerate(visit.spoken):
        if word in _ALLERGY_WORDS and visit.english[visit.turns[at]] and _is_meant(visit, at):
            facts += _read(visit, at, drugs)
    for fact in facts:
        if fact.status == PRESENT:
            _add_reaction(visit, fact, drugs)
    merged = merge(visit, sorted(facts, key=lambda fact: fact.span.start))
    # "No other allergies" beside penicillin must not read as "none known".
    if any(f.type == "drug" and f.name != ANY_DRUG and f.status == PRESENT for f in merged):
        return [fact for fact in merged if fact.name != ANY_DRUG]
    return merged


def _is_meant(visit: Visit, at: int) -> bool:
    """Not "anything for your allergies", and a reaction only if it is to medicines."""
    if visit.spoken[at].startswith("react"):
        return says("asks_reactions", visit.plain(range(at, at + 7)))
    return not says("treats_allergy", visit.before(at, 8))


def _status(medicine: Medicine) -> str | None:
    if medicine.status == "denied" and medicine.is_about_allergy:
        return DENIED
    return PRESENT if medicine.status == "allergy" else None


def _read(visit: Visit, at: int, drugs: set[int]) -> Iterator[Fact]:
    """What is said at one use of the word "allergy", other than of a named drug."""
    span = range(at, at + 1)
    assertion = visit.assertion(span)
    if assertion.other or (assertion.supposed and not assertion.asked):
        return
    near = range(max(visit.clause(at).start, at - 2), min(visit.sentence(at).stop, at + REACH))
    name = _general_name(visit, at, near, drugs)
    if assertion.asked:
        if (exchange := visit.exchange(at)) and exchange.reply is not None:
            yield from _answered(visit, span, name, exchange, drugs)
        return
    status = DENIED if assertion.negated else UNCLEAR if assertion.hedged else PRESENT
    strength = IMPLIED if visit.is_clinician(at) else ANSWERED
    if name and (status == DENIED or visit.spoken[at] == "nkda"):
        yield Fact("allergy", name, DENIED, span, strength, type=_type(name))
    elif strength != IMPLIED or says("on_list", visit.before(at, 5)):
        # Hay fever that is mentioned in passing is history.
        yield from (fact for fact in _listed(visit, near, status) if fact.name != SEASONAL)
        if status == PRESENT and visit.spoken[at + 1 : at + 2] == ["to"]:
            yield from _unlisted(visit, range(at + 2, near.stop), drugs)


def _general_name(visit: Visit, at: int, near: range, drugs: set[int]) -> str | None:
    beside = visit.plain(range(near.start, min(near.stop, at + 2)))
    is_named = not drugs.isdisjoint(near[:7]) or visit.terms_in(near, "allergen")
    if is_named or "other" in beside:
        return None
    if says("any_drug", visit.plain(near)) or not says("not_drugs", beside):
        return ANY_DRUG
    return ANY_FOOD if "food" in beside else None


def _type(name: str) -> str:
    return "drug" if name == ANY_DRUG else "other"


def _answered(
    visit: Visit, span: range, name: str | None, exchange: Exchange, drugs: set[int]
) -> Iterator[Fact]:
    answer = visit.answer(exchange)[:3]
    found = [fact for said in answer for fact in _listed(visit, said, PRESENT)]
    if name and exchange.polarity != NO and len(answer[0]) < 12:
        found += _unlisted(visit, answer[0], drugs)
    for fact in found:
        fact.evidence.append(visit.place(span))
    yield from found
    # A yes to "Any allergies?" may mean hay fever.
    is_unnamed = (
        exchange.polarity == YES and not found and says("any_drug", visit.question(exchange))
    )
    is_none = exchange.polarity == NO or says("knows_none", visit.plain(answer[0]))
    if name and (is_none or is_unnamed):
        reply = visit.dialogue.utterances.place(exchange.reply or 0)
        status = DENIED if is_none else UNCLEAR
        yield Fact("allergy", name, status, span, ANSWERED, [reply], type=_type(name))


def _listed(visit: Visit, span: range, status: str) -> Iterator[Fact]:
    end = 0
    for term in visit.terms_in(span, "allergen"):
        named = range(term.first, term.end)
        assertion = visit.assertion(named)
        if term.first >= end and not (assertion.other or assertion.asked):
            yield Fact(
                "allergy", term.name, DENIED if assertion.negated else status, named, type="other"
            )
        end = max(end, term.end)


def _unlisted(visit: Visit, span: range, drugs: set[int]) -> Iterator[Fact]:
    """The items of a bare list, as they were said: "just to kiwi and horse serum"."""
    known = {
        at for t in visit.terms_in(span, "allergen", "history", "symptom") for at in range(*t[:2])
    }
    item: list[int] = []
    for at in (*span, None):
        word = "." if at is None else visit.spoken[at]
        if at is not None and visit.words.is_content[at] and not says("not_allergen", word):
            item.append(at)
            continue
        ends_item = word in ("", "and", ".")
        if 0 < len(item) <= 2 and ends_item and not any(i in drugs or i in known for i in item):
            named = range(item[0], item[-1] + 1)
            yield Fact("allergy", visit.plain(named), PRESENT, named, type="other")
        if not ends_item and (item or not says("leads_item", word)):
            return
        item = []


def _add_reaction(visit: Visit, fact: Fact, drugs: set[int]) -> None:
    word = fact.span.start
    sentence = visit.sentence(word)
    spans = [range(word, sentence.stop), sentence]
    if visit.turns[sentence.stop : sentence.stop + 1] == [visit.turns[word]]:
        spans.append(visit.sentence(sentence.stop))
    for exchange in visit.exchanges_after(word, 1):
        if says("asks_reaction", visit.question(exchange)):
            spans += visit.answer(exchange)
    if reaction := visit.quote("reaction", *spans):
        denial = visit.dialogue.assertion(*reaction).negated
        between = range(fact.span.stop, visit.span(reaction).start)
        is_own = fact.type == "drug" or drugs.isdisjoint(between)
        if is_own and (not denial or reaction.start - denial.end > 20):
            fact.details["reaction"] = reaction
