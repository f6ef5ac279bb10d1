"""What the clinician finds, thinks it is, and warns of, in their own words."""

from collections.abc import Iterator

from talkturn.dialogue import Place
from talkturn.facts.fact import DENIED, PRESENT, UNCLEAR, Fact
from talkturn.facts.mentions import Mention
from talkturn.facts.visit import Visit, frame, says

# The most words from "I think" to the condition, and from "on exam" to the sign.
THOUGHT_REACH, EXAM_REACH = 16, 60
# The most words that are added on one side of a name.
MODIFIERS = 4
_NO_MODIFIERS = """like called think thinks little bit appreciate notice note hear feel seeing shows
showed got sounds looks probably likely maybe possibly having kind sort known problem exam going
today consistent definitely basically essentially actually experiencing suffering developed pretty
""".split()  # noqa: SIM905
_ALSO_MODIFIERS = frozenset(["right", "back", "-", "+", "full", "well", "one", "two", "three"])
_TREATMENTS = ("surgery", "stay", "replacement", "repair", "tomy", "plasty", "section", "therapy")
_LINKS = frozenset(["of", "in", "on", "over", "at", "along", "around"])
_DETERMINERS = frozenset(["the", "your", "his", "her", "both", "that"])


def _is_modifier(visit: Visit, at: int) -> bool:
    word = visit.spoken[at]
    return (
        word in _ALSO_MODIFIERS
        or word.isdigit()
        or (bool(visit.words.is_content[at]) and word not in _NO_MODIFIERS)
    )


def widen(visit: Visit, span: range, *, before: int = MODIFIERS) -> range:
    """Takes in "mild" and "of the left knee"."""
    clause, first, end = visit.clause(span.start), span.start, span.stop
    while first > max(clause.start, span.start - before) and _is_modifier(visit, first - 1):
        first -= 1
    if end < clause.stop and visit.spoken[end] in _LINKS:
        for site in visit.terms_in(range(end, min(end + 6, clause.stop)), "sites")[:1]:
            between = range(end + 1, site.first)
            if all(visit.spoken[at] in _DETERMINERS or _is_modifier(visit, at) for at in between):
                end = site.end
    return range(first, end)


def as_said(visit: Visit, span: range) -> str:
    return " ".join(visit.text(visit.place(span)).split()).rstrip(".")


def find_findings(visit: Visit) -> list[Fact]:
    found: dict[str, Fact] = {}
    end = 0
    for term in visit.terms_in(range(len(visit.turns)), "sign"):
        if term.first < end or not visit.is_clinician(term.first):
            continue
        assertion = visit.dialogue.assertions.of(range(term.first, term.end))
        turn_start = int(visit.words.turn_starts[visit.turns[term.first]])
        lead = visit.plain(range(max(turn_start, term.first - EXAM_REACH), term.end))
        if assertion.asked or assertion.supposed or assertion.other or not says("examines", lead):
            continue
        before = visit.before(term.first, 12)
        if says("recap", before) or "means" in before or "you" in before.split()[-1:]:
            continue
        span = widen(visit, range(term.first, term.end))
        span, end = range(max(span.start, end), span.stop), span.stop
        status = (
            DENIED if assertion.negated else UNCLEAR if says("doubts", before[-25:]) else PRESENT
        )
        if term.name == "range of motion" and len(span) == term.end - term.first:
            continue
        fact = Fact("finding", as_said(visit, span), status, span)
        found.setdefault(fact.name.lower(), fact)
    for span, text in visit.statements:
        while says("measures", text) and span and (place := visit.quote("reading", span)):
            words, assertion = visit.span(place), visit.dialogue.assertion(*place)
            if not (assertion.asked or assertion.supposed):
                found.setdefault(
                    visit.text(place), Fact("finding", as_said(visit, words), PRESENT, words)
                )
            span = range(words.stop, span.stop)
    return list(found.values())


def find_impressions(visit: Visit, mentions: list[Mention]) -> list[Fact]:
    candidates = [(each.name, each.span) for each in mentions if each.kind == "history"]
    named = {at for _, span in candidates for at in span}
    candidates += [
        (as_said(visit, span).lower(), span)
        for span in _named_next(visit)
        if named.isdisjoint(range(span.start, span.stop + 10))
    ]
    found: dict[str, Fact] = {}
    for name, span in sorted(candidates, key=lambda candidate: candidate[1].start):
        before = visit.before(span.start, THOUGHT_REACH)
        if (
            not visit.is_clinician(span.start)
            or not says("thinks", before)
            or name.endswith(_TREATMENTS)
        ):
            continue
        assertion = visit.dialogue.assertions.of(span)
        if (
            assertion.asked
            or assertion.other
            or assertion.past
            or says("as_known", before)
            or " if " in f" {before}"
            or "anything" in before
        ):
            continue
        is_excluded = (assertion.negated and not assertion.hedged) or "not think" in before
        status = DENIED if is_excluded else UNCLEAR if says("doubts", before) else PRESENT
        span = widen(visit, span)
        fact = Fact("impression", as_said(visit, span), status, span)
        if (first := found.setdefault(name, fact)) is not fact:
            first.evidence.append(visit.place(span))
            # "Gastroenteritis, which is a tummy bug" is one thought.
            first.status = first.status if span.start - first.span.stop < THOUGHT_REACH else status
    return list(found.values())


def _named_next(visit: Visit) -> Iterator[range]:
    """The words after "consistent with" name a condition, listed or not."""
    for sentence, text in visit.statements:
        for match in frame("names_next").finditer(text):
            first = visit.locate(sentence, match.end() - 1) + 1
            while first < sentence.stop and visit.spoken[first] in ("", "a", "an", "some"):
                first += 1
            end = first
            while end < min(sentence.stop, first + MODIFIERS) and _is_modifier(visit, end):
                end += 1
            if end > first:
                yield range(first, end)


def find_advice(visit: Visit) -> list[Fact]:
    """A warning with what to do about it, which may stand in the next sentence."""
    facts: list[Fact] = []
    for index, (sentence, text) in enumerate(visit.statements):
        if not (action := frame("seeks_help").search(text)):
            continue
        at = visit.locate(sentence, action.start())
        earlier = [
            each for each in visit.statements[max(index - 2, 0) : index] if at - each[0].stop < 30
        ]
        warnings = [
            visit.locate(span, match.start())
            for span, said in [*earlier, (sentence, text)]
            for match in frame("warns").finditer(said)
        ]
        done = facts[-1].span.stop if facts else 0
        warnings = [word for word in warnings if word >= done and -70 < word - at < 20]
        if not warnings or at < done or visit.dialogue.assertions.of(range(at, at + 1)).asked:
            continue
        warning = min(warnings, key=lambda word: (word < sentence.start, abs(word - at)))
        first = min(warning, max(visit.clause(at).start, done))
        last = min(visit.utterance(max(at, warning)).stop, max(at, warning) + 30)
        last = next(
            (i for i in range(max(at, warning) + 3, last) if visit.spoken[i] == "but"), last
        )
        condition = range(warning, at if warning < at else last)
        if not (
            says("worsens", visit.plain(condition))
            or visit.terms_in(condition, "symptom", "complaints")
        ):
            continue
        places = _by_turn(visit, range(first, last))
        span = visit.span(places[-1])
        names = ["advice"] if len(places) == 1 else ["condition", "advice"]
        details = dict(zip(names, (places[0], places[-1]), strict=False))
        facts.append(
            Fact("advice", "safety advice", PRESENT, span, details=details, quote=places[-1])
        )
    return facts


def _by_turn(visit: Visit, span: range) -> list[Place]:
    starts = visit.words.turn_starts
    turns = range(visit.turns[span.start], visit.turns[span[-1]] + 1)
    parts = (range(max(span.start, starts[t]), min(span.stop, starts[t + 1])) for t in turns)
    return [visit.place(part) for part in parts if part and visit.is_clinician(part.start)]
