"""The status of a symptom, a condition or a habit that the clinician asks about."""

from collections.abc import Mapping

from talkturn.dialogue import MAYBE, NO, YES, Answer, Assertion, Exchange
from talkturn.facts.fact import ANSWERED, DENIED, HABITS, IMPLIED, PAST, PRESENT, UNCLEAR, Fact
from talkturn.facts.mentions import Mention
from talkturn.facts.visit import Visit, says

STATUS_OF = {YES: PRESENT, NO: DENIED, MAYBE: UNCLEAR}
# These name a question, and the answer is the fact.
DESCRIBED = ("occupation", "lives with")

# The concepts that each utterance names.
Names = Mapping[int, set[str]]


def read_question(visit: Visit, mention: Mention, assertion: Assertion, names: Names) -> Fact | None:
    exchange = visit.exchange(mention.head.start)
    if not exchange or exchange.reply is None:
        return None
    fact = Fact(mention.kind, mention.name, PRESENT, mention.span, ANSWERED)
    fact.evidence = [visit.dialogue.utterances.place(exchange.reply)]
    before = visit.before(mention.span.start)
    if mention.is_probe:
        return _rated(visit, fact, exchange)
    if mention.name in DESCRIBED:
        return _described(visit, fact, exchange)
    is_open = says("open_question", before)
    if is_open and mention.kind == "social":
        return _habit(visit, fact, exchange, None)
    is_noun = len(mention.span) == 1 or mention.span.stop == mention.head.stop == mention.span.start + 2
    is_definite = is_noun and not mention.is_absent and says("taken_for_granted", before)
    is_definite = is_definite and not (visit.spoken[mention.span.start - 1] == "your" and len(mention.span) > 1 and says("is_your", before))
    if is_open or is_definite:
        # "When did the cough start?" shows a cough, whatever the answer.
        fact.strength, fact.evidence = IMPLIED, []
        is_granted = says("asks_onset", before) or (is_definite and (is_open or mention.kind == "history"))
        return fact if is_granted and not (mention.is_vague or mention.is_absent) else None
    answer = visit.dialogue.answer(*visit.place(mention.span))
    if not answer or says("not_asking", before):
        return None
    asked, told = (set().union(*(names.get(i, ()) for i in each)) for each in (exchange.questions, exchange.answer[:4]))
    status = _answered(visit, mention, answer, asked - {mention.name}, told)
    fact.evidence = [answer.place, *filter(None, [answer.corrected])]
    fact.corrects = answer.corrected is not None
    if mention.kind == "social" and not asked - {mention.name}:
        if habit := _habit(visit, fact, exchange, status):
            return habit
    if mention.is_absent:
        # "Are your bowels OK?" "No." is as often "no trouble" as "not OK".
        status = DENIED if status == PRESENT else None
    if not status:
        return None
    fact.status, fact.strength = status, IMPLIED if mention.name in told else ANSWERED
    return fact


def _answered(visit: Visit, mention: Mention, answer: Answer, others: set[str], told: set[str]) -> str | None:
    """The dialogue layer compares words. Knowing which words are one concept, we can do better."""
    exchange = answer.exchange
    is_last = visit.dialogue.utterances.of_word(mention.head.start) == exchange.question
    status = STATUS_OF.get(answer.polarity)
    if mention.name in told or answer.corrected:
        return status
    reply = " ".join(map(visit.plain, visit.answer(exchange)[:2]))
    if exchange.polarity == NO and (is_last or others) and not says("excepts", reply):
        return DENIED if status != PRESENT or told or not answer.is_listed else status
    if told and status != DENIED:
        # The answer is about something else, or about another item of the list.
        is_yes = not (told & others) and not others and says("yes", reply)
        return PRESENT if is_yes else None
    if status == UNCLEAR and exchange.polarity == YES and not others and is_last:
        return PRESENT  # "Any fever or temperature?" names one thing.
    return status


def _habit(visit: Visit, fact: Fact, exchange: Exchange, status: str | None) -> Fact | None:
    """An amount is a yes, and "No, I gave up" is more than a no."""
    answer = visit.answer(exchange)
    text = " ".join(map(visit.plain, answer))
    if fact.name not in HABITS:
        return None
    if says("given_up", text) and not says("goes_on", text):
        fact.status = PAST
    elif says("sometimes", text) or (status != DENIED and visit.quote("amount", *answer)):
        fact.status = PRESENT
    elif exchange.polarity == NO and status is None:
        fact.status = DENIED
    else:
        return None
    if fact.status == PRESENT and says("asks_past", visit.question(exchange)):
        fact.status = PAST
    return fact


def _rated(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    """After "How is your appetite?", "Not great" affirms its loss and "Fine" denies it."""
    for span in visit.answer(exchange)[:2]:
        if place := visit.quote("rating", span):
            words = visit.span(place)
            is_poor = says("poor", visit.plain(words))
            fact.status = PRESENT if is_poor != bool(visit.assertion(words).negated) else DENIED
            fact.evidence = [visit.place(span)]
            return fact if words.start - span.start < 12 else None
    fact.status = DENIED
    return fact if exchange.is_plain and exchange.polarity == NO else None


def _described(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    said = [at for span in visit.answer(exchange) for at in span if visit.words.is_content[at] and not says("yes", visit.spoken[at])]
    if not said or (exchange.polarity == NO and fact.name == "occupation"):
        return None
    clause = visit.clause(said[0])
    if says("alone", visit.plain(clause)) and fact.name == "lives with":
        fact.name = "lives alone"
    else:
        fact.quote = fact.details["words"] = visit.place(clause)
    return fact
