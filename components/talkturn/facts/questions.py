"""The status of a symptom, a condition or a habit that the clinician asks about."""

from collections.abc import Mapping

from talkturn.dialogue import MAYBE, NO, YES, Answer, Assertion, Exchange
from talkturn.facts.fact import ANSWERED, DENIED, IMPLIED, PRESENT, UNCLEAR, Fact
from talkturn.facts.habits import read_habit
from talkturn.facts.mentions import Mention
from talkturn.facts.visit import Visit, says

STATUS_OF = {YES: PRESENT, NO: DENIED, MAYBE: UNCLEAR}
# These name a question, and the fact is the answer's words that fit a frame.
DESCRIBED = {"occupation": "job", "lives with": "household", "last menstrual period": "length"}
# What is asked about, and what says the same in an answer.
_SHOWN_BY = {
    "muscle aches": "body aches",
    "body aches": "muscle aches",
    "leg swelling": "ankle swelling",
    "sore throat": "painful swallowing",
}

# The concepts that each utterance names, and whether it negates them.
Names = Mapping[int, Mapping[str, bool]]


def read_question(
    visit: Visit, mention: Mention, assertion: Assertion, names: Names
) -> Fact | None:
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
        return read_habit(visit, fact, exchange, None)
    is_definite = says("taken_for_granted", before) and _is_noun(visit, mention)
    if is_open or is_definite:
        # "When did the cough start?" shows a cough, whatever the answer.
        fact.strength, fact.evidence = IMPLIED, []
        is_over = says("is_over", visit.plain(visit.answer(exchange)[0]))
        is_granted = says("asks_onset", before) or (says("asks_how", before) and not is_over)
        is_granted |= is_definite and not says("asks_state", before)
        is_granted &= mention.kind != "history" or (
            before.endswith(("your", "diagnosed with", "besides", "had"))
            and mention.name != "surgery"
        )
        is_vague = mention.is_vague and (mention.name in ("pain", "injury") or not is_open)
        return fact if is_granted and not (is_vague or mention.is_absent) else None
    answer = visit.dialogue.answer(*visit.place(mention.span))
    if not answer or says("not_asking", before):
        return None
    others, told = _named(mention, exchange, names)
    status = _answered(visit, mention, answer, names)
    fact.evidence = [answer.place, *filter(None, [answer.corrected])]
    fact.corrects = answer.corrected is not None
    if mention.kind == "symptom" and not told:
        status = _narrowed(visit, fact, assertion, exchange, status, names)
    if not others and (habit := read_habit(visit, fact, exchange, status)):
        return habit
    if mention.is_absent and mention.name in told:
        return None
    if mention.is_absent:
        # "Are your bowels OK?" "No." is as often "no trouble" as "not OK".
        is_barely = says("barely", visit.plain(visit.answer(exchange)[0]))
        status = DENIED if is_barely else status
        is_unable = status == DENIED and says("asks_able", visit.question(exchange))
        status = DENIED if status == PRESENT else PRESENT if is_unable else None
    if not status:
        return None
    fact.status, fact.strength = status, IMPLIED if mention.name in told else ANSWERED
    return fact


def _named(mention: Mention, exchange: Exchange, names: Names) -> tuple[set[str], dict[str, bool]]:
    """The question's other concepts, and those of the answer."""
    asked = {name for index in exchange.questions[-6:] for name in names.get(index, ())}
    told = {name: no for index in exchange.answer[:4] for name, no in names.get(index, {}).items()}
    return asked - {mention.name}, told


def _is_noun(visit: Visit, mention: Mention) -> bool:
    """As "cough" and "tummy pain" are, and "heart racing" is not."""
    said = visit.plain(mention.span)
    is_pair = len(mention.span) == 2 and mention.head.stop == mention.span.stop and "pain" in said
    return not mention.is_absent and (" " not in said or said == mention.name or is_pair)


def _answered(visit: Visit, mention: Mention, answer: Answer, names: Names) -> str | None:
    """The dialogue layer compares words. Knowing which words are one concept, we can do better."""
    exchange = answer.exchange
    others, told = _named(mention, exchange, names)
    status = STATUS_OF.get(answer.polarity)
    if mention.name in told or answer.corrected:
        return status
    reply = " ".join(map(visit.plain, visit.answer(exchange)[:2]))
    if (vague := mention.name.rpartition(" ")[2]) in told:
        return DENIED if told[vague] else None if others else PRESENT  # "It's swollen."
    if _is_shown(mention.name, reply, others, told):
        return PRESENT
    if mention.name == "fever" and told.get("feeling feverish") is False and not others:
        return None
    if (told or others) and says("plain_no", reply) and not answer.is_named:
        return DENIED  # What follows "No, but" is about something else.
    if mention.name == "lives alone" and "with" in reply.split():
        return DENIED
    if says("unmeasured", reply):
        return None if told else UNCLEAR
    opens_no, opens_yes = says("opens_no", reply), says("yes", reply)
    if mention.name == "sick contacts" and (told or opens_no or opens_yes):
        return DENIED if exchange.polarity == NO or opens_no else PRESENT
    if mention.part in ("trouble", "loss") and status == DENIED and answer.is_named:
        # "Food doesn't taste right" negates the function, and not its loss.
        status = DENIED if opens_no or (exchange.polarity == NO and not opens_yes) else None
    is_last = visit.dialogue.utterances.of_word(mention.head.start) == exchange.question
    if exchange.polarity == YES and opens_yes:
        is_left = bool(others) and all(map(told.get, others))  # "Yes, but no bruising."
        is_all = not (told or says("offers_choice", visit.question(exchange)))
        if is_left or is_all or says("all_of_them", reply):
            return PRESENT
    if status is None and told and not all(told.values()) and says("nothing_else", reply):
        return DENIED
    if told and exchange.polarity == NO and not opens_no:
        return None
    if exchange.polarity == NO and (is_last or others) and not says("excepts", reply):
        return DENIED if status != PRESENT or told or not answer.is_listed else status
    if told and status != DENIED and (exchange.reply in names or told.keys() & others):
        # The answer is about something else, or about another item of the list.
        return PRESENT if opens_yes and not others else None
    is_only = not others and (is_last or mention.name in names.get(exchange.question, ()))
    if status == UNCLEAR and exchange.polarity == YES and is_only:
        return PRESENT  # "Any fever or temperature?" names one thing.
    return status


def _is_shown(name: str, reply: str, others: set[str], told: dict[str, bool]) -> bool:
    """An answer can affirm a symptom with neither a yes nor its name."""
    return (
        told.get(_SHOWN_BY.get(name, "")) is False
        or (not others and says("only_when", reply))
        or (name == "fever" and says("high_reading", reply))
    )


def _narrowed(
    visit: Visit,
    fact: Fact,
    assertion: Assertion,
    exchange: Exchange,
    status: str | None,
    names: Names,
) -> str | None:
    """A no to "at rest?" or "ever before?" does not deny the symptom."""
    reply = " ".join(map(visit.plain, visit.answer(exchange)[:2]))
    if assertion.negated and says("agrees", reply):
        return DENIED
    if status == UNCLEAR and "other" in visit.before(fact.span.start, 2):
        return None
    if status != DENIED:
        return status
    if says("but_when", reply):
        return PRESENT
    for later in visit.exchanges_after(fact.span.stop, 1):
        is_same = later.question not in names and says("asks_when_else", visit.question(later))
        if is_same and later.polarity == YES and later.reply is not None:
            fact.evidence.append(visit.dialogue.utterances.place(later.reply))
            return PRESENT
    is_elsewhere = "other" in visit.plain(fact.span) or says(
        "earlier_time", visit.after(fact.span.stop, 4)
    )
    return None if is_elsewhere else DENIED


def _rated(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    """After "How is your appetite?", "Not great" affirms its loss and "Fine" denies it."""
    for span in visit.answer(exchange)[:2]:
        if place := visit.quote("rating", span):
            words = visit.span(place)
            is_poor = says("poor", visit.plain(words))
            is_negated = visit.assertion(words).negated or "not" in visit.before(words.start, 1)
            fact.status = PRESENT if is_poor != bool(is_negated) else DENIED
            fact.evidence = [visit.place(span)]
            return fact if words.start - span.start < 12 else None
    fact.status = DENIED
    return fact if exchange.is_plain and exchange.polarity == NO else None


def _described(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    answer = visit.answer(exchange)[:3]
    if fact.name == "lives with" and says("alone", " ".join(map(visit.plain, answer))):
        fact.name = "lives alone"
        return fact
    words = visit.quote(DESCRIBED[fact.name], *answer)
    said = [at for at in answer[0] if visit.words.is_content[at] or visit.spoken[at] == "my"]
    if not words and said and exchange.kind == "open" and len(answer[0]) < 12:
        words = visit.place(range(said[0], said[-1] + 1))
    if words:
        fact.details["words"] = words
    return fact if words else None
