"""Finding where a symptom, a condition or a habit is named, whatever is then said of it."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from talkturn.dialogue import NO, YES
from talkturn.facts.composition import COMPLAINTS, PLACES, Parts, Reading
from talkturn.facts.endings import unlisted_conditions
from talkturn.facts.visit import Visit, says
from talkturn.facts.vocabulary import Term

CONCEPTS = ("symptom", "history", "social")
# How many words back "Any blood?" looks for what is being talked about.
TOPIC_REACH = 70
# The most words from a question's complaint to its echo, and round a pain to its likely site.
ECHO_REACH, SITE_REACH = 25, 120
_SIDES = ("left", "right", "both", "lower", "upper", "middle")
_PROBLEMS = ("problem", "problems", "trouble", "issue", "issues", "bothering", "acting", "playing")
_FUNCTION_OF = {
    "diarrhea": "stool",
    "constipation": "stool",
    "vomiting": "vomit",
    "sputum": "cough",
}
_PLAIN_NAMES = {"blood": "bleeding", "sores": "skin sores"}
_GUT = ("diarrhea", "nausea", "vomiting", "constipation", "bloating", "stool")


class Mention(NamedTuple):
    kind: str
    name: str
    span: range
    # The words whose assertion counts: "hurt" in "my knee doesn't hurt".
    head: range
    is_absent: bool = False
    site: range | None = None
    # A complaint with no site, such as "the pain".
    is_vague: bool = False
    # Only a function is named, as in "How is your appetite?".
    is_probe: bool = False
    # The complaint of parts.txt that its name was put together from.
    part: str | None = None


def find_mentions(visit: Visit) -> list[Mention]:
    # "Sores" is no plural of "sore".
    terms = [t for t in visit.terms if t.name != "pain" or visit.spoken[t.first] != "sores"]
    terms = _outermost(terms)
    composed = list(_composed(visit, Parts(visit, terms)))
    taken = {at for each in composed if not (each.is_vague or each.is_probe) for at in each.span}
    listed = [
        Mention(term.section, term.name, span, span, term.is_absent)
        for term in terms
        if term.section in CONCEPTS and not taken.issuperset(span := range(term.first, term.end))
    ]
    named = {at for mention in listed for at in mention.span}
    composed = [m for m in composed if not (m.is_vague or m.is_probe) or m.head.start not in named]
    unlisted = [
        Mention("history", visit.text(visit.place(span)).lower(), span, span)
        for span in unlisted_conditions(visit, named)
    ]
    return sorted([*listed, *composed, *unlisted], key=lambda mention: mention.span.start)


def _outermost(terms: list[Term]) -> list[Term]:
    """Drops what lies inside a longer phrase, but keeps both parts of one like "chest pain"."""
    terms = [term for term in terms if term.section in (*CONCEPTS, *PLACES, *COMPLAINTS, "none")]
    places = {term.first: term.end for term in terms if term.section in PLACES}
    complaints = {(term.first, term.end) for term in terms if term.section in COMPLAINTS}
    kept: list[Term] = []
    outer = Term(0, 0, "", "")
    for term in terms:
        if term.end > outer.end:
            outer = term
        is_pair = outer.section == "symptom" and (places.get(outer.first), outer.end) in complaints
        if term[:2] == outer[:2] or (is_pair and term.section not in CONCEPTS):
            kept.append(term)
    blocked = {term[:2] for term in kept if term.section == "none"}
    return [term for term in kept if term[:2] not in blocked]


def _composed(visit: Visit, parts: Parts) -> Iterator[Mention]:
    sites: list[Term] = []
    has_pain = False
    asked: list[Mention] = []
    for index, part in enumerate(parts.terms):
        if parts.is_place(index):
            continue
        readings = parts.readings(index, sites)
        echoed = _echoed(visit, part, asked)
        if part.name == "pain" and not (has_pain or echoed):
            readings = chain(readings, _site_nearby(visit, parts, index))
        for sites, is_loose in readings:
            if found := [
                m for site in sites if (m := _at_site(visit, part, site, is_loose=is_loose))
            ]:
                parts.used.update(sites)
                has_pain |= part.name == "pain"
                break
        else:
            sites, found = [], echoed or list(_without_site(visit, part))
        if visit.is_clinician(part.first):
            asked = [*asked[-8:], *found]
        yield from found
    for part in parts.terms:
        name = part.section == "functions" and visit.vocabulary.pairs.get((part.name, "trouble"))
        if name and part not in parts.used and says("asks_state", visit.before(part.first, 5)):
            span = range(part.first, part.end)
            yield Mention("symptom", name, span, span, is_absent=True, is_probe=True)


def _at_site(visit: Visit, part: Term, site: Term, *, is_loose: bool) -> Mention | None:
    is_normal, is_bodily = part.name == "normal", site.section == "sites"
    name = visit.vocabulary.pairs.get((site.name, "trouble" if is_normal else part.name))
    if part.name == "swelling" and visit.spoken[site.first] in ("ankles", "feet"):
        name = "leg swelling"  # On both sides it is edema, and not an injury.
    if not name and is_bodily and part.section == "complaints" and not is_loose:
        plain = _PLAIN_NAMES.get(part.name, part.name)
        name = plain if part.name in visit.vocabulary.unplaced else f"{site.name} {plain}"
    if not name and is_bodily and visit.spoken[part.first] in _PROBLEMS:
        name = None if visit.is_clinician(part.first) else f"{site.name} problem"
    if not name or (is_normal and is_bodily):
        return None
    first, start = site.first, max(visit.clause(site.first).start, site.first - 2)
    while is_bodily and first > start and visit.spoken[first - 1] in _SIDES:
        first -= 1
    head, span = range(part.first, part.end), range(min(part.first, first), max(part.end, site.end))
    is_near = len(span) < 16 and visit.sentence(first).stop == visit.sentence(part.first).stop
    where = range(first, site.end) if is_bodily else None
    return Mention(
        "symptom", name, span if is_near else head, head, is_normal, where, part=part.name
    )


def _echoed(visit: Visit, part: Term, asked: list[Mention]) -> list[Mention]:
    """After "Any chest pain?", "No pain" is about the chest."""
    same = [each for each in asked if each.part == part.name]
    if not (same and (exchange := visit.answering(part.first))):
        return []
    opening = visit.dialogue.utterances.first_words[exchange.questions[0]]
    names = list(dict.fromkeys(each.name for each in same if each.span.start >= opening))
    span = range(part.first, part.end)
    is_near = part.first - same[-1].span.stop < ECHO_REACH
    is_no = exchange.polarity == NO or says("opens_no", visit.plain(visit.answer(exchange)[0]))
    is_sure = len(names) == 1 and not is_no
    if not (is_near and (is_sure or visit.assertion(span).negated)):
        return []
    return [Mention("symptom", name, span, span) for name in names]


def _site_nearby(visit: Visit, parts: Parts, index: int) -> Iterator[Reading]:
    """Where the first pain is: "It hurts." "Where?" "In my knee."."""
    first, end = parts.terms[index][:2]
    if visit.is_clinician(first):
        exchange = visit.exchange(first)
        is_placed = exchange and (exchange.polarity == YES or "where" in visit.question(exchange))
        is_placed = is_placed and "else" not in visit.after(end, 4)
        spans = visit.answer(exchange)[:2] if exchange and is_placed else []
    elif visit.assertion(range(first, end)).is_affirmed:
        spans = [visit.sentence(first), range(end, end + 20), range(first - 50, first)]
    else:
        return
    for exchange in visit.exchanges_after(end, 4) if spans else ():
        spans += visit.answer(exchange)[:2] * ("where" in visit.question(exchange))
    near = range(max(index - 8, 0), min(index + 12, len(parts.terms)))
    free = [
        parts.terms[i] for i in near if parts.terms[i].section == "sites" and not parts.leads(i)
    ]
    found = [
        site
        for span in spans
        for site in free
        if site.first in span
        and site not in parts.used
        and (not visit.is_clinician(site.first) or says("asks_how", visit.before(site.first)))
    ]
    # "I planted my foot" is said once, and the knee again and again.
    around = visit.terms_in(range(first - SITE_REACH, first + SITE_REACH), "sites")
    counts = Counter(term.name for term in around)
    yield from (Reading([site]) for site in sorted(found, key=lambda s: -min(counts[s.name], 3)))


def _without_site(visit: Visit, part: Term) -> Iterator[Mention]:
    """ "Any blood?" is about what was spoken of last."""
    span, word = range(part.first, part.end), visit.spoken[part.first]
    topics = []
    if part.name in ("blood", "mucus"):
        topics = visit.terms_in(range(part.first - TOPIC_REACH, part.first), "functions", "symptom")
    elif part.name in ("frequency", "burning"):
        topics = visit.terms_in(range(part.first - 25, part.first), "functions")[-1:]
        topics = [topic for topic in topics if topic.name == "urine"]
    elif part.name == "cramps":
        near = visit.terms_in(range(part.first - 2 * TOPIC_REACH, part.end + 20), "symptom")
        topics = [part._replace(name="abdomen")] * any(term.name in _GUT for term in near)
    elif part.name == "tightness" and word != "heavy":
        topics = visit.terms_in(range(part.first - 25, part.first), "sites")[-1:]
        topics = [topic for topic in topics if topic.name == "chest"]
    for topic in reversed(topics):
        if name := visit.vocabulary.pairs.get(
            (_FUNCTION_OF.get(topic.name, topic.name), part.name)
        ):
            yield Mention("symptom", name, span, span)
            return
    is_placed = word in visit.vocabulary.words["placed"] and part.end - part.first == 1
    if part.section == "complaints" and not is_placed:
        name = _PLAIN_NAMES.get(part.name, part.name)
        yield Mention("symptom", name, span, span, is_vague=True)
