"""What each mention says: whose it is, and whether it is so."""

from collections.abc import Iterator

from talkturn.dialogue import MAYBE, NO, YES, Assertion, Exchange, Place, fold
from talkturn.facts.fact import ANSWERED, DENIED, IMPLIED, PAST, PRESENT, UNCLEAR, Fact
from talkturn.facts.mentions import Mention
from talkturn.facts.visit import Visit, frame, says

STATUS_OF = {YES: PRESENT, NO: DENIED, MAYBE: UNCLEAR}
OPPOSITE = {PRESENT: DENIED, DENIED: PRESENT}
# These name a question, and the answer is the fact.
DESCRIBED = ("occupation", "lives with")
# How many questions later "What about diabetes?" can still be about the family.
FAMILY_REACH = 6


def read_mentions(visit: Visit, mentions: list[Mention]) -> Iterator[Fact]:
    named: dict[int, set[str]] = {}
    for mention in mentions:
        named.setdefault(visit.dialogue.utterances.of_word(mention.head.start), set()).add(
            mention.name
        )
    for mention in mentions:
        assertion = visit.dialogue.assertions.of(mention.head)
        before = visit.before(mention.span.start)
        if mention.kind == "symptom" and says("trigger", before) and not mention.site:
            continue
        if assertion.asked and (visit.is_clinician(mention.head.start) or not any(visit.roles)):
            fact = _asked(visit, mention, assertion, before, named)
        elif assertion.asked or assertion.supposed or mention.is_probe:
            continue
        elif visit.is_clinician(mention.head.start):
            fact = _repeated(visit, mention, assertion, before)
        else:
            fact = _stated(visit, mention, assertion, before)
        if fact and _find_owner(visit, fact, assertion):
            if mention.site:
                fact.details["site"] = visit.place(mention.site)
            fact.is_qualified = says("qualified", visit.after(mention.span.stop, 5))
            fact.is_qualified |= bool(mention.site) and mention.name in visit.vocabulary.unplaced
            yield fact


def _status(visit: Visit, mention: Mention, assertion: Assertion) -> str:
    status = DENIED if assertion.negated else PRESENT
    if mention.is_absent:
        return OPPOSITE[status]
    hedge = assertion.hedged
    if hedge and hedge.start < visit.place(mention.head).start and not assertion.negated:
        return UNCLEAR if "probabl" not in visit.text(hedge).lower() else status
    if assertion.past and (
        status == PRESENT
        or "longer" in visit.text(assertion.past)
        or "anymore" in visit.text(assertion.past)
    ):
        # An illness stays in the history, and a fall last year is still a fall.
        is_dated = frame("onset").search(visit.plain(visit.clause(mention.head.start))) is not None
        return status if is_dated and mention.kind != "social" and status == PRESENT else PAST
    return status


def _stated(visit: Visit, mention: Mention, assertion: Assertion, before: str) -> Fact | None:
    exchange = visit.answering(mention.head.start)
    if mention.kind == "history" and not assertion.other:
        is_listed = exchange and says("asks_history", visit.question(exchange))
        is_listed = is_listed or _family_question(visit, mention.head.start)
        if says("fears", before) or not (is_listed or assertion.negated or says("has", before)):
            return None
    fact = Fact(mention.kind, mention.name, _status(visit, mention, assertion), mention.span)
    fact.corrects = (
        says("corrects", before) and exchange is not None and fact.status != DENIED
    ) or (says("corrects", before) and "sorry" in before)
    if fact.status == PAST and assertion.past:
        fact.corrects |= says("ended", fold(visit.text(assertion.past)))
    return fact


def _repeated(visit: Visit, mention: Mention, assertion: Assertion, before: str) -> Fact | None:
    """The clinician says it back, or reads it from the record."""
    if assertion.hedged or mention.name in DESCRIBED:
        return None
    status = _status(visit, mention, assertion)
    exchange = visit.exchange(mention.head.start)
    is_checked = (
        exchange and exchange.reply is not None and len(before.split()) < 8 and assertion.negated
    )
    if mention.kind == "history":
        is_known = says("on_record", before) and not says("thinks", before)
    else:
        is_known = says("recap", before) and not says("examines", before) and not mention.is_vague
    if not (is_known or is_checked):
        return None
    return Fact(mention.kind, mention.name, status, mention.span, IMPLIED)


def _asked(
    visit: Visit, mention: Mention, assertion: Assertion, before: str, named: dict[int, set[str]]
) -> Fact | None:
    exchange = visit.exchange(mention.head.start)
    fact = Fact(mention.kind, mention.name, PRESENT, mention.span, ANSWERED)
    if not exchange or exchange.reply is None:
        return None
    if mention.is_probe:
        return _probed(visit, fact, exchange)
    if mention.name in DESCRIBED:
        return _described(visit, fact, exchange)
    is_open = says("open_question", before)
    is_definite = says("taken_for_granted", before) and not mention.is_absent
    if (
        is_open
        or (is_definite and mention.span.start == mention.head.start)
        or (is_definite and mention.kind != "symptom")
    ):
        if mention.kind == "social":
            return _habit_asked(visit, fact, exchange)
        fact.strength = IMPLIED
        is_granted = (
            says("asks_onset", before) or (is_definite and not mention.site) or "about" in before
        )
        return (
            fact
            if is_granted and not (assertion.supposed or mention.is_absent or mention.is_vague)
            else None
        )
    answer = visit.dialogue.answer(*visit.place(mention.span))
    if not answer or (
        assertion.supposed
        and "if" in before.split()
        and not says("recap", before)
        and "any" not in before
    ):
        return None
    in_answer = set().union(*(named.get(index, ()) for index in exchange.answer))
    status = STATUS_OF.get(answer.polarity)
    fact.evidence = [answer.place, *filter(None, [answer.corrected])]
    fact.corrects = answer.corrected is not None
    if mention.kind == "social" and status != PRESENT and not answer.is_listed:
        if (habit := _habit_asked(visit, fact, exchange, status)) is not None:
            return habit
    if not status or (status == UNCLEAR and answer.is_listed and in_answer - {mention.name}):
        return None
    if mention.is_absent:
        # "Are your bowels OK?" "No." is as often "no trouble" as "not OK".
        status = {PRESENT: DENIED}.get(status)
    if mention.name in in_answer:
        fact.strength = IMPLIED
    fact.status = status or UNCLEAR
    return fact if status else None


def _habit_asked(
    visit: Visit, fact: Fact, exchange: Exchange, status: str | None = None
) -> Fact | None:
    """ "How much do you drink?" and "Not much" take their status from the amount."""
    answer = visit.answer(exchange)
    text = " ".join(map(visit.plain, answer))
    fact.evidence = [visit.dialogue.utterances.place(exchange.reply or 0)]
    if says("given_up", text) and not says("goes_on", text):
        fact.status = PAST
    elif says("sometimes", text) or (status != DENIED and visit.quote("amount", *answer)):
        fact.status = PRESENT
    elif exchange.polarity == NO and status is None:
        fact.status = DENIED
    else:
        return None
    return fact


def _probed(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    """ "How is your appetite?" "Not great." """
    for span in visit.answer(exchange)[:3]:
        normal = [term for term in visit.terms_in(span, "qualities") if term.name == "normal"]
        normal = [
            term
            for term in normal
            if visit.words.norms[term.first] != "well" or term.first > span.start + 1
        ]
        fact.evidence = [visit.place(span)]
        if poor := visit.quote("poor", span):
            fact.status = DENIED if visit.dialogue.assertion(*poor).negated else PRESENT
            return fact
        if normal:
            is_negated = visit.dialogue.assertions.of(range(normal[0].first, normal[0].end)).negated
            fact.status = PRESENT if is_negated else DENIED
            return fact
    if (
        exchange.polarity == NO
        and says("asks_state", visit.question(exchange))
        and "about" in visit.question(exchange)
    ):
        fact.status = DENIED
        return fact
    return None


def _described(visit: Visit, fact: Fact, exchange: Exchange) -> Fact | None:
    spans = [
        span
        for span in visit.answer(exchange)
        if visit.words.is_content[span.start : span.stop].any()
    ]
    if not spans or (exchange.polarity == NO and fact.name == "occupation"):
        return None
    if any(term.name == "lives alone" for term in visit.terms_in(spans[0], "social")):
        return None
    fact.quote = fact.details["words"] = visit.place(
        visit.clause(next(at for at in spans[0] if visit.words.is_content[at]))
    )
    return fact


def _family_question(visit: Visit, word: int) -> Exchange | None:
    """The question that turned the talk to the family, if it is still there."""
    for exchange in visit.exchanges_before(word, FAMILY_REACH):
        question = visit.question(exchange)
        if says("family", question):
            return (
                exchange
                if word - visit.dialogue.utterances.first_words[exchange.question] < 200
                else None
            )
        if says("about_self", question) and "anyone" not in question:
            break
    return None


def _find_owner(visit: Visit, fact: Fact, assertion: Assertion) -> bool:
    """Makes a relative's illness a family fact. False if it is anyone else's."""
    word = fact.span.start
    if fact.kind == "social":
        return not assertion.other or fact.name in (
            *DESCRIBED,
            "sick contacts",
            "pets",
            "secondhand smoke",
        )
    own = visit.before(word, 8).split()
    is_own = (
        not assertion.other
        and ("i" in own or "myself" in own)
        and not {"think", "know", "believe"} & set(own)
    )
    asked = fact.kind == "history" and not is_own and _family_question(visit, word)
    if not assertion.other and not asked:
        return True
    relative: Place | None = None
    if assertion.other:
        around = visit.span(assertion.other)
        if not says("family", visit.plain(around)) and not (asked and "any" in visit.plain(around)):
            return False
        relative = visit.quote("relative", around)
    if fact.kind != "history":
        return False
    fact.kind, fact.status = "family", PRESENT if fact.status == PAST else fact.status
    if not relative and fact.status == PRESENT:
        relative = visit.quote("relative", visit.utterance(word), *map(visit.span, fact.evidence))
    if relative:
        fact.details["relative"] = relative
    return True
