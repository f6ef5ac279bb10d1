"""Finding where a symptom, a condition or a habit is named, whatever is then said of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from talkturn.facts.visit import Visit, says
from talkturn.facts.vocabulary import Term

CONCEPTS = ("symptom", "history", "social")
PLACES, COMPLAINTS = ("sites", "functions"), ("complaints", "qualities")
# The most words between two parts of one name.
GAP = 9
# How many words back "Any blood?" looks for what is being talked about.
TOPIC_REACH = 70
_JOINTS = frozenset(["or", "and", "/", "nor", "either", "no"])
_FUNCTION_OF = {
    "diarrhea": "stool",
    "constipation": "stool",
    "vomiting": "vomit",
    "sputum": "cough",
}
_PLAIN_NAMES = {"blood": "bleeding", "sores": "skin sores"}
_CONDITION = re.compile(
    r"\w{3,}(?:itis|ectomy|otomy|plasty|opathy|a?emia|(?<!gn)osis|(?<!ar)[^r]oma)"
)
_CONDITION_HEADS = frozenset(["disease", "syndrome", "disorder", "deficiency", "palsy"])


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


def find_mentions(visit: Visit) -> list[Mention]:
    terms = _outermost(visit.terms)
    parts = [term for term in terms if term.section in PLACES + COMPLAINTS]
    composed = list(_Composer(visit, parts).mentions())
    taken = {at for each in composed if not (each.is_vague or each.is_probe) for at in each.span}
    listed = [
        Mention(term.section, term.name, span, span, term.is_absent)
        for term in terms
        if term.section in CONCEPTS and not taken.issuperset(span := range(term.first, term.end))
    ]
    named = {at for mention in listed for at in mention.span}
    composed = [m for m in composed if not (m.is_vague or m.is_probe) or m.head.start not in named]
    unlisted = _unlisted_conditions(visit, named)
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


def _unlisted_conditions(visit: Visit, named: set[int]) -> Iterator[Mention]:
    """Names that no list holds are known by their endings: "uveitis", "Marfan syndrome"."""
    norms, is_content = visit.words.norms, visit.words.is_content
    found = {
        w for w in set(norms) if w in _CONDITION_HEADS or (len(w) > 6 and _CONDITION.fullmatch(w))
    }
    for at in [at for at, word in enumerate(norms) if word in found] if found else ():
        first = at
        if norms[at] in _CONDITION_HEADS:
            first -= 1 + (
                at > 1
                and norms[at - 1] == "is"
                and visit.words.ends[at - 2] == visit.words.starts[at - 1]
            )
        is_named = first >= visit.sentence(at).start and is_content[first]
        if is_named and at not in named and visit.english[visit.turns[at]]:
            span = range(first, at + 1)
            yield Mention("history", visit.text(visit.place(span)).lower(), span, span)


class _Composer:
    """Joins complaints to sites: "neck or back pain", "pain and swelling in my left knee"."""

    def __init__(self, visit: Visit, parts: list[Term]) -> None:
        self.visit, self.parts, self.vocabulary = visit, parts, visit.vocabulary
        words = visit.vocabulary.words
        self.joining = words["joining"]
        self.linking = words["skipped"] | words["linking"]
        self.placing = words["skipped"] | words["placing"] | {"-"}
        self.used: set[int] = set()
        self.indexes = {part: index for index, part in enumerate(parts)}
        self.has_pain = False

    def mentions(self) -> Iterator[Mention]:
        earlier: list[int] = []
        for index, part in enumerate(self.parts):
            if part.section in PLACES:
                continue
            found: list[Mention] = []
            for sites in (self._sites_before(index), self._sites_after(index)):
                if found := self._named(part, sites):
                    self.used.update(sites)
                    break
            if not found and index and self._is_listed(index - 1) and part.name != "normal":
                # In "chest pain or tightness" the site holds for both.
                sites = earlier
                found = self._named(part, sites, only_listed="," in self._between(index - 1))
            earlier = sites if found else []
            found = found or list(self._without_site(index))
            self.has_pain |= part.name == "pain" and any(each.site for each in found)
            yield from found
        for index, part in enumerate(self.parts):
            name = self.vocabulary.pairs.get((part.name, "trouble"))
            if name and part.section == "functions" and index not in self.used:
                span = range(part.first, part.end)
                if says("asks_state", self.visit.before(part.first, 5)):
                    yield Mention("symptom", name, span, span, is_absent=True, is_probe=True)

    def _between(self, index: int) -> list[str]:
        return self.visit.words.norms[self.parts[index].end : self.parts[index + 1].first][
            : GAP + 1
        ]

    def _gap(self, index: int) -> list[str] | None:
        """The words from this part to the next, if they are near enough to belong together."""
        if not 0 <= index < len(self.parts) - 1:
            return None
        end, first = self.parts[index].end, self.parts[index + 1].first
        if not 0 <= first - end <= GAP or self.visit.turns[end - 1] != self.visit.turns[first]:
            return None
        return list(filter(None, self.visit.spoken[end:first]))

    def _is_place(self, index: int) -> bool:
        return 0 <= index < len(self.parts) and self.parts[index].section in PLACES

    def _is_listed(self, index: int) -> bool:
        """Whether this part and the next are items of one list."""
        gap = self._gap(index)
        if gap is None or self._is_place(index) != self._is_place(index + 1):
            return False
        allowed = (
            self.placing | {"in"} if self._is_place(index) else self.vocabulary.words["skipped"]
        )
        return all(word in _JOINTS or word in allowed for word in gap)

    def _leads(self, index: int) -> bool:
        """Whether this site has its complaint after it."""
        gap = self._gap(index)
        if gap is None or not self._is_place(index) or self._is_place(index + 1):
            return False
        return (
            self.linking.issuperset(gap) and "any" not in gap and self._between(index)[:1] != [","]
        )

    def _sites_before(self, index: int) -> list[int]:
        if index - 1 in self.used or not self._leads(index - 1):
            return []
        sites = [index - 1]
        while len(sites) < 5 and sites[-1] - 1 not in self.used and self._is_listed(sites[-1] - 1):
            sites.append(sites[-1] - 1)
        return sites

    def _sites_after(self, index: int) -> list[int]:
        last = index
        while last - index < 5 and self._is_listed(last):
            last += 1
        gap = self._gap(last)
        if gap is None or not self._is_place(last + 1):
            return []
        word = self.visit.words.norms[self.parts[last].first]
        if self.parts[index].name == "normal":
            is_joined = not self._between(last) and word in ("normal", "good", "regular")
        elif self.joining.isdisjoint(gap):  # "A sore left knee".
            is_joined = self.placing.issuperset(gap) and len(gap) < 4 and word != "pain"
            is_joined = is_joined and not (self._leads(last + 1) and self._between(last))
            is_joined = is_joined and {"i", "you", "any", "it", "that"}.isdisjoint(gap)
        else:
            is_joined = all(each in self.joining or each in self.placing for each in gap)
            is_joined = (
                is_joined and gap[0] not in ("go", "i", "you") and word not in ("worse", "affected")
            )
            is_joined = is_joined and not (
                self.parts[index].name == "trouble"
                and self._leads(last + 1)
                and not self._between(last + 1)
            )
        sites = [last + 1] * is_joined
        while 0 < len(sites) < 6 and self._is_listed(sites[-1]) and not self._leads(sites[-1] + 1):
            sites.append(sites[-1] + 1)
        return sites

    def _named(self, part: Term, sites: list[int], *, only_listed: bool = False) -> list[Mention]:
        found = []
        head, is_normal = range(part.first, part.end), part.name == "normal"
        for site in (self.parts[index] for index in sites):
            name = self.vocabulary.pairs.get((site.name, "trouble" if is_normal else part.name))
            if (
                not name
                and (site.section, part.section) == ("sites", "complaints")
                and not only_listed
            ):
                plain = _PLAIN_NAMES.get(part.name, part.name)
                name = plain if part.name in self.vocabulary.unplaced else f"{site.name} {plain}"
            is_own = site.section == "sites" and not self.visit.is_clinician(part.first)
            if (
                not name
                and is_own
                and self.visit.spoken[part.first] in ("problem", "problems", "trouble", "issues")
            ):
                name = f"{site.name} problem"
            if name and not (is_normal and site.section == "sites"):
                where = self._with_side(site) if site.section == "sites" else None
                span = range(min(part.first, (where or site)[0]), max(part.end, site.end))
                found.append(Mention("symptom", name, span, head, is_normal, where))
        return found

    def _site_nearby(self, part: Term) -> int | None:
        """One more than the index of where the first pain is: "It hurts." "Where?" "My knee."."""
        visit = self.visit
        if (
            visit.is_clinician(part.first)
            or not visit.assertion(range(part.first, part.end)).is_affirmed
        ):
            return None
        spans = [
            visit.sentence(part.first),
            range(part.end, part.end + 20),
            range(part.first - 50, part.first),
        ]
        for exchange in visit.exchanges_after(part.end, 4):
            spans += visit.answer(exchange)[:2] * ("where" in visit.question(exchange))
        for span in spans:
            for term in visit.terms_in(span, "sites"):
                index = self.indexes.get(term)
                if (
                    index is not None
                    and index not in self.used
                    and not self._leads(index)
                    and not visit.is_clinician(term.first)
                ):
                    return index + 1
        return None

    def _with_side(self, site: Term) -> range:
        first, sides = site.first, ("left", "right", "both", "lower", "upper", "middle")
        start = max(self.visit.clause(first).start, first - 2)
        while first > start and self.visit.spoken[first - 1] in sides:
            first -= 1
        return range(first, site.end)

    def _without_site(self, index: int) -> Iterator[Mention]:
        part = self.parts[index]
        span = range(part.first, part.end)
        if part.name in ("blood", "mucus"):
            topics = self.visit.terms_in(
                range(part.first - TOPIC_REACH, part.first), "functions", "symptom"
            )
            for topic in reversed(topics):
                function = _FUNCTION_OF.get(topic.name, topic.name)
                if name := self.vocabulary.pairs.get((function, part.name)):
                    yield Mention("symptom", name, span, span)
                    return
        word = self.visit.words.norms[part.first]
        if (
            part.name == "tightness"
            and self.visit.terms_in(range(part.first - 25, part.first), "sites")[-1:]
        ):
            site = self.visit.terms_in(range(part.first - 25, part.first), "sites")[-1]
            if site.name == "chest" and word != "heavy":
                yield Mention("symptom", "chest tightness", span, span)
        if part.name == "pain" and not self.has_pain and (site := self._site_nearby(part)):
            for mention in self._named(part, [site - 1]):
                yield mention._replace(span=span)
                return
        if part.section == "complaints" and word not in self.vocabulary.words["placed"]:
            yield Mention(
                "symptom", _PLAIN_NAMES.get(part.name, part.name), span, span, is_vague=True
            )
