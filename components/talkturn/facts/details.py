"""Onset, severity and amount, in the speaker's words, and which symptom is the complaint."""

from talkturn.dialogue import NO, Place
from talkturn.facts.fact import DENIED, HABITS, IMPLIED, PAST, PRESENT, Fact
from talkturn.facts.questions import DESCRIBED
from talkturn.facts.visit import Visit, says

# People open with these on their way to the real complaint.
_GENERAL = ("stress", "feeling unwell", "anxiety", "pain", "injury")
# How many questions after the complaint can still be about it.
COMPLAINT_REACH = 14


def add_details(visit: Visit, fact: Fact) -> None:
    """For what one passage says, before merging."""
    if fact.status == DENIED or (fact.strength == IMPLIED and fact.kind == "social"):
        return
    word = fact.span.start
    is_asked = bool(fact.evidence) and visit.is_clinician(word)
    exchange = visit.exchange(word)
    spans = visit.answer(exchange)[:2] if is_asked and exchange else [visit.clause(word)]
    if fact.name in HABITS:
        _describe_habit(visit, fact, spans if is_asked else [visit.sentence(word)])
    elif fact.name in DESCRIBED:
        fact.details.setdefault("words", visit.place(visit.clause(word)))
    elif fact.kind != "family":
        _put(fact, "onset", visit.quote("onset", *spans))
        if fact.kind == "symptom":
            _put(fact, "severity", visit.quote("severity", *spans))


def _put(fact: Fact, name: str, place: Place | None) -> None:
    if place:
        fact.details.setdefault(name, place)


def _describe_habit(visit: Visit, fact: Fact, spans: list[range]) -> None:
    text = " ".join(map(visit.plain, spans))
    if fact.status == PRESENT and says("given_up", text) and not says("goes_on", text):
        fact.status = PAST
    others = {term.name for span in spans for term in visit.terms_in(span, "social")} - {fact.name}
    if others:
        spans = [visit.clause(fact.span.start)] * (not visit.is_clinician(fact.span.start))
    for exchange in visit.exchanges_after(fact.span.stop, 1):
        asked = visit.terms_in(visit.dialogue.utterances.words(exchange.question), "social")
        if says("asks_amount", visit.question(exchange)) and all(
            t.name == fact.name for t in asked
        ):
            spans += visit.answer(exchange)
    _put(fact, "amount", visit.quote("amount", *spans))
    if fact.status == PAST:
        ago = visit.quote("onset", *spans)
        _put(fact, "when", ago if ago and visit.text(ago).endswith("ago") else None)


def mark_complaint(visit: Visit, facts: list[Fact]) -> None:
    """The complaint is the first symptom that is affirmed. Questions about "it" are about that."""
    symptoms = [fact for fact in facts if fact.kind == "symptom" and fact.status == PRESENT]
    firsts = {id(fact): min([visit.place(fact.span), *fact.evidence]) for fact in symptoms}
    symptoms.sort(key=lambda fact: firsts[id(fact)])
    if not symptoms:
        return
    opening = firsts[id(symptoms[0])].turn
    early = [fact for fact in symptoms if firsts[id(fact)].turn <= opening + 4]
    complaint = next((fact for fact in early if fact.name not in _GENERAL), symptoms[0])
    word = visit.span(firsts[id(complaint)]).start
    if _is_late(visit, word, facts):
        return
    complaint.is_complaint = True
    others = {fact.name for fact in facts if fact.kind == "symptom"} - {complaint.name, "pain"}
    _put(complaint, "onset", visit.quote("onset", visit.sentence(word)))
    for exchange in visit.exchanges_after(word - 12, COMPLAINT_REACH):
        question, answer = visit.question(exchange), visit.answer(exchange)
        asked = visit.terms_in(
            visit.dialogue.utterances.words(exchange.question), "symptom", "social"
        )
        if any(term.name in others or term.section == "social" for term in asked):
            continue
        if says("asks_onset", question):
            _put(
                complaint, "onset", visit.quote("onset", *answer) or visit.quote("length", *answer)
            )
        elif says("asks_radiation", question) and exchange.polarity != NO:
            _put(complaint, "radiation", visit.quote("radiation", *answer[:2]))
        elif says("asks_character", question):
            said = visit.quote("character", *answer[:2])
            _put(complaint, "character", said if said and not visit.dialogue.assertion(*said).negated else None)
        elif says("asks_severity", question):
            _put(
                complaint,
                "severity",
                visit.quote("severity", *answer) or visit.quote("score", *answer[:1]),
            )
    if opened := visit.answering(word):
        _put(complaint, "onset", visit.quote("onset", *visit.answer(opened)))


def _is_late(visit: Visit, word: int, facts: list[Fact]) -> bool:
    """A symptom that comes up in a review of systems is not why the patient came."""
    denials = sum(fact.status == DENIED and fact.span.start < word for fact in facts)
    return denials > 2 or word > max(400, len(visit.turns) // 2)
