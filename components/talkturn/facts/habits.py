"""The status of smoking, drinking or drug use that the clinician asks about."""

from talkturn.dialogue import NO, YES, Exchange, Place
from talkturn.facts.fact import DENIED, HABITS, PAST, PRESENT, Fact
from talkturn.facts.visit import Visit, says


def read_habit(visit: Visit, fact: Fact, exchange: Exchange, status: str | None) -> Fact | None:
    """An amount is a yes, and "No, I gave up" is more than a no."""
    if fact.name not in HABITS:
        return None
    answer = visit.answer(exchange)
    text = " ".join(map(visit.plain, answer))
    if says("given_up", text) and not says("goes_on", text):
        fact.status = PAST
    elif (
        says("sometimes", text)
        or (status != DENIED and visit.quote("amount", *answer))
        or (status is None and exchange.polarity != NO and visit.quote("tally", *answer[:1]))
    ):
        fact.status = PRESENT
    elif exchange.polarity == NO and status is None:
        fact.status = DENIED
    elif status == DENIED and (former := _once_did(visit, fact)):
        fact.status, fact.evidence = PAST, [*fact.evidence, former]
    else:
        return None
    is_past = says("asks_past", visit.question(exchange)) and not says("does_now", text)
    fact.status = PAST if fact.status == PRESENT and is_past else fact.status
    return fact


def _once_did(visit: Visit, fact: Fact) -> Place | None:
    """The yes to a bare "Have you ever?" that comes next."""
    for later in visit.exchanges_after(fact.span.stop, 1):
        is_asked = says("asks_ever", visit.question(later))
        if is_asked and later.polarity == YES and later.reply is not None:
            return visit.dialogue.utterances.place(later.reply)
    return None
