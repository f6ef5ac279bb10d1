"""What each mention says: whether the thing is so, and how firmly that is known."""

from collections.abc import Iterator

from talkturn.dialogue import NO, YES, Assertion
from talkturn.facts.fact import ANSWERED, DENIED, HABITS, IMPLIED, PAST, PRESENT, UNCLEAR, Fact
from talkturn.facts.mentions import Mention
from talkturn.facts.owners import is_family_talk, settle_owner
from talkturn.facts.questions import DESCRIBED, Names, read_question
from talkturn.facts.visit import Visit, says

# Symptoms that are also the names of illnesses.
_CHRONIC = {"anxiety": "anxiety", "heartburn": "acid reflux", "seizure": "seizures"}


def read_mentions(visit: Visit, mentions: list[Mention]) -> Iterator[Fact]:
    assertions = [visit.assertion(mention.head) for mention in mentions]
    names: dict[int, dict[str, bool]] = {}
    for mention, assertion in zip(mentions, assertions, strict=True):
        if not (mention.is_vague and mention.name == "pain"):
            utterance = visit.dialogue.utterances.of_word(mention.head.start)
            names.setdefault(utterance, {})[mention.name] = bool(assertion.negated)
    for mention, assertion in zip(mentions, assertions, strict=True):
        fact = _read(visit, mention, assertion, names)
        if fact and fact.name in _CHRONIC and _is_condition(visit, fact, assertion):
            fact.kind, fact.name = "history", _CHRONIC[fact.name]
        if fact and settle_owner(visit, fact, assertion):
            is_unplaced = mention.name in visit.vocabulary.unplaced
            is_telling = is_unplaced or len(mention.site or ()) > 1
            if mention.site and is_telling and visit.plain(mention.site) != "skin":
                fact.details["site"] = visit.place(mention.site)
            fact.is_qualified = says("qualified", visit.after(mention.span.stop, 5))
            fact.is_qualified |= bool(mention.site) and is_unplaced
            yield fact


def _is_condition(visit: Visit, fact: Fact, assertion: Assertion) -> bool:
    word = fact.span.start
    exchange = visit.exchange(word)
    is_listed = exchange is not None and says("asks_conditions", visit.question(exchange))
    return is_listed or bool(assertion.other) or says("diagnosed", visit.before(word, 8))


def _read(visit: Visit, mention: Mention, assertion: Assertion, names: Names) -> Fact | None:
    before = visit.before(mention.span.start)
    by_clinician = visit.is_clinician(mention.head.start)
    if (
        mention.kind == "symptom"
        and assertion.asked
        and not mention.site
        and says("trigger", before)
    ):
        return None
    if mention.kind == "social" and "allerg" in visit.plain(visit.sentence(mention.head.start)):
        return None
    if by_clinician and says("presents", before):
        return _repeated(visit, mention, assertion, before)
    if mention.name == "allergic reaction" and (assertion.asked or assertion.negated):
        return None
    if assertion.asked and (by_clinician or not any(visit.roles)):
        return read_question(visit, mention, assertion, names)
    if assertion.asked or assertion.supposed or mention.is_probe or says("compared", before):
        return None
    return (_repeated if by_clinician else _stated)(visit, mention, assertion, before)


def _status(visit: Visit, mention: Mention, assertion: Assertion) -> str:
    if mention.is_absent:
        is_negated = assertion.negated or visit.assertion(mention.span).negated
        return PRESENT if is_negated else DENIED
    hedge = assertion.hedged
    if mention.name in HABITS:
        hedge = None  # "Maybe a beer" doubts the amount.
    if hedge and not assertion.negated and 0 < mention.head.start - visit.span(hedge).start < 9:
        return PRESENT if "probabl" in visit.text(hedge).lower() else UNCLEAR
    if visit.spoken[mention.span.start] == "not":  # "I can't move it any more."
        return DENIED if assertion.negated else PRESENT
    has_ended = assertion.past and says("ended", visit.text(assertion.past).lower())
    if assertion.negated:
        since = range(visit.span(assertion.negated).stop, mention.span.start)
        if "," in visit.words.norms[since.start : since.stop] and says(
            "instead", visit.plain(since)
        ):
            return PRESENT  # "Not pain, more of a tightness."
        return PAST if has_ended else DENIED
    # An illness stays in the history, and a fall last year is still a fall.
    is_dated = mention.kind != "social" and says(
        "onset", visit.plain(visit.clause(mention.head.start))
    )
    return PAST if has_ended or (assertion.past and not is_dated) else PRESENT


def _stated(visit: Visit, mention: Mention, assertion: Assertion, before: str) -> Fact | None:
    word = mention.head.start
    exchange = visit.answering(word)
    if mention.kind == "symptom" and _is_trigger(visit, mention, before):
        return None
    if mention.kind == "history" and not assertion.other:
        is_listed = (exchange and says("asks_history", visit.question(exchange))) or is_family_talk(
            visit, word
        )
        if says("fears", before) or not (is_listed or assertion.negated or says("has", before)):
            return None
    if mention.name == "surgery" and not (assertion.negated or says("underwent", before)):
        return None
    if (exchange is None or exchange.kind in ("statement", "tag")) and _is_echo(visit, mention):
        return None
    if (
        mention.name in HABITS
        and not assertion.negated
        and not _is_own_habit(visit, mention, before)
    ):
        return None
    fact = Fact(mention.kind, mention.name, _status(visit, mention, assertion), mention.span)
    fact.corrects = says("corrects", before)
    if (
        fact.status == PRESENT
        and mention.kind == "symptom"
        and says("then_ended", visit.after(mention.span.stop, 16))
    ):
        fact.status = PAST
    if fact.status == PAST:
        fact.corrects = not assertion.past or says("ended", visit.text(assertion.past).lower())
    if fact.status == PRESENT and exchange and exchange.polarity == NO and says("bare_no", before):
        fact.status = DENIED  # A stray comma: "No, chest pain or anything."
    if exchange and visit.after(mention.span.stop, 3).rstrip(" .") == "no":
        fact.status = DENIED  # "Nausea yes, vomiting no."
    if fact.name in HABITS and says("of_another_habit", visit.after(mention.span.stop, 3)):
        return None
    return fact


def _is_trigger(visit: Visit, mention: Mention, before: str) -> bool:
    """A back that hurts on sneezing does not make sneezing a symptom."""
    if mention.name not in ("cough", "sneezing"):
        return False
    exchange = visit.answering(mention.head.start)
    if exchange and says("asks_trigger", visit.question(exchange)):
        return True
    return says("trigger", before) and "sneez" in visit.plain(visit.sentence(mention.head.start))


def _is_echo(visit: Visit, mention: Mention) -> bool:
    """As in "Look out for fever." "Fever, right."."""
    word = mention.span.start
    earlier = range(max(word - 60, 0), word)
    said = visit.terms_in(earlier, "symptom", "history", "social", "complaints")
    names = (mention.name, mention.part)
    if not any(term.name in names and visit.is_clinician(term.first) for term in said):
        return False
    return not says("personal", visit.plain(visit.sentence(word))) or (
        says("seeks_help", visit.plain(earlier)) and not says("own", visit.before(word, 12))
    )


def _is_own_habit(visit: Visit, mention: Mention, before: str) -> bool:
    """ "The smoking in bars" is nobody's."""
    exchange = visit.answering(mention.head.start)
    is_asked = exchange and says("asks_habit", visit.question(exchange))
    return "i" in before.split()[-7:] or (bool(is_asked) and not before.endswith("the"))


def _repeated(visit: Visit, mention: Mention, assertion: Assertion, before: str) -> Fact | None:
    """The clinician says it back, or reads it from the record."""
    if (
        assertion.hedged
        or mention.name in DESCRIBED
        or (mention.is_vague and not assertion.negated)
    ):
        return None
    fact = Fact(
        mention.kind, mention.name, _status(visit, mention, assertion), mention.span, IMPLIED
    )
    answer = visit.dialogue.answer(*visit.place(mention.span))
    is_short = len(visit.sentence(mention.head.start)) < 16 and not says("examines", before)
    if answer and is_short and fact.status == DENIED and answer.polarity in (YES, NO):
        fact.evidence = [answer.place]
        if answer.polarity == YES and not mention.is_absent and answer.is_named:
            fact.status, fact.strength = PRESENT, ANSWERED
        return fact
    is_early = mention.head.start < 2 * len(visit.turns) // 3
    if answer and is_short and is_early and answer.polarity == YES and says("checks", before):
        fact.evidence = [answer.place]  # "So it feels like it will buckle." "Yes."
        return fact
    if mention.kind == "history":
        is_thought = says("thinks", before) and not says("as_known", before)
        is_thought |= mention.name == "surgery" and not (
            assertion.negated or says("underwent", before)
        )
        return fact if says("on_record", before) and not is_thought else None
    return fact if says("recap", before) and not says("examines", before) else None
