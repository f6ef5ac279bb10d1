"""Whose symptom or illness it is: the patient's, a relative's, or someone else's."""

from talkturn.dialogue import Assertion, Place
from talkturn.facts.fact import PAST, PRESENT, Fact
from talkturn.facts.visit import Visit, says
from talkturn.transcript import OTHER

# These are about other people by their nature.
_SHARED = ("occupation", "lives with", "sick contacts", "pets", "secondhand smoke", "married")
# A relative who has one of these is a contact, and no family history.
_PASSING = (
    "upper respiratory infection",
    "viral infection",
    "influenza",
    "covid-19",
    "gastroenteritis",
    "strep throat",
)
# How many questions, and how many words, later "What about diabetes?" is still about the family.
FAMILY_QUESTIONS, FAMILY_WORDS = 6, 200
# How many words back "he" looks for a relative.
PRONOUN_REACH = 60


def is_family_talk(visit: Visit, word: int) -> bool:
    for exchange in visit.exchanges_before(word, FAMILY_QUESTIONS):
        question = visit.question(exchange)
        asked = visit.dialogue.utterances.first_words[exchange.question]
        if says("family", question.replace(visit.proxy or "\n", "")) and not says(
            "introduces", question
        ):
            return word - asked < FAMILY_WORDS and not says("lives", question)
        if says("about_self", question) and "anyone" not in question:
            break
    return False


def settle_owner(visit: Visit, fact: Fact, assertion: Assertion) -> bool:
    """Makes a relative's illness a family fact. False if it is anyone else's."""
    word = fact.span.start
    before = visit.before(word, 12)
    is_companion = visit.roles[visit.turns[word]] == OTHER
    if fact.name in _SHARED:
        return True
    if fact.name in _PASSING and "think" in before:
        return False
    is_inherited = assertion.other and visit.after(fact.span.stop, 1) in ("in", "on")
    if says("own", before) and not is_inherited:
        if not (visit.is_carer(word) or (is_companion and visit.proxy)):
            return True
        fact.kind = "family" if fact.kind == "history" else fact.kind
        return fact.kind == "family" and is_family_talk(visit, word)
    named = assertion.other and visit.span(assertion.other)
    is_third = says("third_person", before) and not (
        visit.proxy or is_companion or visit.is_clinician(word)
    )
    if is_third and not named and fact.kind == "history":
        earlier = range(word - 1, max(word - PRONOUN_REACH, -1), -1)
        named = next(
            (range(at, at + 1) for at in earlier if says("relative", visit.spoken[at])), None
        )
    if fact.kind != "history":
        return not named
    is_asked = is_family_talk(visit, word) or "in my family" in before
    if not (named or is_asked):
        return not is_third
    if fact.name in _PASSING and not is_asked:
        return False
    who = visit.plain(named) if named else "family"
    if not (says("family", who) or (is_asked and says("anyone", who))):
        return False
    if says("not_kin", before) or fact.name in ("surgery", "hospital stay"):
        return False
    fact.kind, fact.status = "family", PRESENT if fact.status == PAST else fact.status
    if fact.status == PRESENT and (relative := _relative(visit, fact, named)):
        fact.details["relative"] = relative
    return True


def _relative(visit: Visit, fact: Fact, named: range | None) -> Place | None:
    word = fact.span.start
    spans = [named or range(0), visit.utterance(word), *map(visit.span, fact.evidence)]
    for exchange in visit.exchanges_after(word, 1):
        if "who" in visit.question(exchange).split():
            spans += visit.answer(exchange)
    if (asked := visit.answering(word)) and " or " not in visit.question(asked):
        spans.append(visit.dialogue.utterances.words(asked.question))
    return visit.quote("relative", *spans)
