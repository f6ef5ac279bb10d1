"""Onset, severity and amount, in the speaker's words, and which symptom is the complaint."""

import re

from talkturn.dialogue import NO, YES, Place, fold
from talkturn.facts.fact import DENIED, HABITS, IMPLIED, PAST, PRESENT, Fact
from talkturn.facts.questions import DESCRIBED
from talkturn.facts.visit import OPENING, Visit, frame, says

# People open with these on their way to the real complaint.
_GENERAL = ("stress", "feeling unwell", "anxiety", "injury", "fall", "clicking or popping")
# How many questions after the complaint can still be about it.
COMPLAINT_REACH = 14
# How many turns later a side can be corrected.
CORRECTION_REACH = 20
_SIDE = re.compile("left|right")


def add_details(visit: Visit, fact: Fact) -> None:
    """For what one passage says, before merging."""
    is_told = fact.strength == IMPLIED and (fact.kind == "social" or bool(fact.evidence))
    if fact.status == DENIED or is_told:
        return
    word = fact.span.start
    exchange = visit.exchange(word) if fact.evidence and visit.is_clinician(word) else None
    clause = visit.clause(word)
    if visit.spoken[clause.stop : clause.stop + 1] == ["since"]:
        clause = range(clause.start, visit.clause(clause.stop).stop)
    spans = visit.answer(exchange)[:2] if exchange else [clause]
    if fact.name in HABITS:
        _describe_habit(visit, fact, spans if exchange else [visit.sentence(word)])
    elif fact.name in DESCRIBED:
        _put(visit, fact, "words", visit.quote(DESCRIBED[fact.name], *spans))
    elif fact.kind == "history" or (fact.kind != "family" and not _is_earlier(visit, word)):
        _put(visit, fact, "onset", visit.quote("onset", *spans))
        if fact.kind == "symptom":
            _put(visit, fact, "severity", visit.quote("severity", *spans))


def _is_earlier(visit: Visit, word: int) -> bool:
    """Whether this is said of an earlier episode."""
    exchange = visit.exchange(word)
    question = visit.question(exchange) if exchange else ""
    return says("earlier_episode", f"{question} . {visit.plain(visit.clause(word))}")


def correct_side(visit: Visit, fact: Fact) -> None:
    """As in "My right knee. Sorry, not the right knee, the left."."""
    site = fact.details.get("site")
    if not (site and (said := _SIDE.search(visit.text(site).lower()))):
        return
    name = visit.text(site).lower().split()[-1]
    for turn in range(site.turn, min(site.turn + CORRECTION_REACH, len(visit.roles))):
        text = fold(visit.words.texts[turn])
        for match in frame("side_corrected").finditer(text) if said[0] in text else ():
            start = match.end()
            side = re.match(rf"(?:left|right)(?: {re.escape(name)})?", text[start : start + 40])
            words = visit.words.between(turn, match.start(), start + 20)
            others = [t for t in visit.terms_in(words, "sites") if visit.spoken[t.end - 1] != name]
            if side and said[0] in match[0] and not others and not visit.is_clinician(words.start):
                fact.evidence.append(site)
                fact.details["site"] = Place(turn, start, start + side.end())


def _put(visit: Visit, fact: Fact, name: str, place: Place | None) -> None:
    """The first value stands, and one that is negated is none: "not one cigarette"."""
    if place and (name == "onset" or not visit.dialogue.assertion(*place).negated):
        fact.details.setdefault(name, place)


def _describe_habit(visit: Visit, fact: Fact, spans: list[range]) -> None:
    text = " ".join(map(visit.plain, spans))
    if visit.spoken[fact.span.start] in ("smoked", "drank"):
        text += " " + visit.plain(range(max(fact.span.start - 80, 0), fact.span.start)).replace(
            "you quit", ""
        )
    if fact.status == PRESENT and says("given_up", text) and not says("goes_on", text):
        fact.status = PAST
    elif fact.status == PAST and says("goes_on", text):
        fact.status = PRESENT
    if any(term.name != fact.name for span in spans for term in visit.terms_in(span, "social")):
        spans = [visit.clause(fact.span.start)] * (not visit.is_clinician(fact.span.start))
    for exchange in visit.exchanges_after(fact.span.stop, 1):
        asked = visit.terms_in(visit.dialogue.utterances.words(exchange.question), "social")
        if says("asks_amount", visit.question(exchange)) and all(
            t.name == fact.name for t in asked
        ):
            spans += visit.answer(exchange)
    amount = visit.quote("amount", *spans)
    if not (amount and fact.name == "smoking" and says("drinks", visit.text(amount).lower())):
        _put(visit, fact, "amount", amount)
    if fact.status == PAST and (ago := visit.quote("onset", *spans)):
        _put(visit, fact, "when", ago if visit.text(ago).endswith("ago") else None)


def mark_complaint(visit: Visit, facts: list[Fact]) -> None:
    """The complaint is the first symptom that is affirmed, unless a review of systems found it."""
    symptoms = [fact for fact in facts if fact.kind == "symptom" and fact.status == PRESENT]
    placed = sorted((min([visit.place(f.span), *f.evidence]), i) for i, f in enumerate(symptoms))
    if not placed:
        return
    early = [(place, index) for place, index in placed if place.turn <= placed[0][0].turn + 4]
    place, index = next(
        (each for each in early if symptoms[each[1]].name not in _GENERAL), early[0]
    )
    word = visit.span(place).start
    denials = sum(fact.status == DENIED and fact.span.start < word for fact in facts)
    if denials <= 2 and word <= max(OPENING, len(visit.turns) // 2):
        others = {fact.name for fact in facts if fact.kind == "symptom"}
        symptoms[index].is_complaint = True
        _describe_complaint(visit, symptoms[index], word, others - {symptoms[index].name})


def _describe_complaint(visit: Visit, fact: Fact, word: int, others: set[str]) -> None:
    """The questions about "it" that follow are about the complaint."""
    later_onset = fact.details.pop("onset", None)
    following = visit.exchanges_after(word, 1) * visit.is_clinician(word)
    opened = visit.exchange(word) or next(iter(following), None)
    told = [visit.sentence(word), *(visit.answer(opened) if opened else ())]
    _put(visit, fact, "onset", visit.quote("onset", *told))
    earlier = -1
    for exchange in visit.exchanges_after(word - 12, COMPLAINT_REACH):
        question, answer = visit.question(exchange), visit.answer(exchange)
        earlier -= 1
        if says("earlier_episode", question) and exchange.polarity == YES:
            earlier = 1  # "When did that start?" is now about the earlier episode.
        if earlier >= 0:
            continue
        asked = visit.dialogue.utterances.words(exchange.question)
        terms = visit.terms_in(asked, "symptom", "social", "history")
        if any(term.name in others or term.section != "symptom" for term in terms):
            continue
        if says("asks_onset", question) and not visit.terms_in(
            range(word + 20, asked.start), "history"
        ):
            _put(
                visit,
                fact,
                "onset",
                visit.quote("onset", *answer) or visit.quote("length", *answer),
            )
        elif says("asks_severity", question):
            score = visit.quote("severity", *answer) or visit.quote("score", *answer[:1])
            _put(visit, fact, "severity", score)
        elif says("asks_radiation", question) and exchange.polarity != NO:
            _put(visit, fact, "radiation", visit.quote("radiation", *answer[:2]))
        elif says("asks_character", question):
            _put(visit, fact, "character", visit.quote("character", *answer[:2]))
    _put(visit, fact, "onset", visit.quote("onset", visit.sentence(fact.span.start)) or later_onset)
