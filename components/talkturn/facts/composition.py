"""Joining complaints to sites: "neck or back pain", "pain and swelling in my left knee"."""

from collections.abc import Iterator
from typing import NamedTuple

from talkturn.facts.visit import Visit
from talkturn.facts.vocabulary import Term

PLACES, COMPLAINTS = ("sites", "functions"), ("complaints", "qualities")
# The most words between two parts of one name, and the most items in a list of them.
GAP, ITEMS = 9, 5
_JOINTS = frozenset(["or", "and", "/", "nor", "either", "no"])


class Reading(NamedTuple):
    """Sites that a complaint may belong to."""

    sites: list[Term]
    # They are borrowed across a comma, so only a pair that the vocabulary names will do.
    is_loose: bool = False


class Parts:
    """The sites and complaints of a conversation, in order. Indexes count them."""

    def __init__(self, visit: Visit, terms: list[Term]) -> None:
        self.visit = visit
        self.terms = [term for term in terms if term.section in PLACES + COMPLAINTS]
        words = visit.vocabulary.words
        self.skipped, self.joining = words["skipped"], words["joining"]
        self.linking = self.skipped | words["linking"]
        self.placing = self.skipped | words["placing"] | {"-"}
        # The sites that have found their complaint.
        self.used: set[Term] = set()

    def readings(self, index: int, earlier: list[Term]) -> Iterator[Reading]:
        """The likeliest first. `earlier` has the sites of the complaint before this one."""
        yield Reading(self._sites_before(index))
        yield Reading(self._sites_after(index))
        if self._is_listed(index - 1) and self.terms[index].name != "normal":
            yield Reading(earlier, "," in self._between(index - 1))  # "Chest pain or tightness".

    def is_place(self, index: int) -> bool:
        return 0 <= index < len(self.terms) and self.terms[index].section in PLACES

    def leads(self, index: int) -> bool:
        """Whether this site has its complaint after it."""
        gap = self._gap(index)
        if gap is None or not self.is_place(index) or self.is_place(index + 1) or "any" in gap:
            return False
        return self.linking.issuperset(gap) and self._between(index)[:1] != [","]

    def _between(self, index: int) -> list[str]:
        return self.visit.words.norms[self.terms[index].end : self.terms[index + 1].first]

    def _gap(self, index: int) -> list[str] | None:
        """The words from this part to the next, if they are near enough to belong together."""
        if not 0 <= index < len(self.terms) - 1:
            return None
        end, first = self.terms[index].end, self.terms[index + 1].first
        if not 0 <= first - end <= GAP or self.visit.turns[end - 1] != self.visit.turns[first]:
            return None
        return list(filter(None, self.visit.spoken[end:first]))

    def _is_listed(self, index: int) -> bool:
        """Whether this part and the next are items of one list."""
        gap = self._gap(index)
        if gap is None or self.is_place(index) != self.is_place(index + 1):
            return False
        allowed = self.placing | {"in"} if self.is_place(index) else self.skipped
        return all(word in _JOINTS or word in allowed for word in gap)

    def _sites_before(self, index: int) -> list[Term]:
        first = index
        is_linked = self.leads(index - 1)
        while is_linked and index - first < ITEMS and self.terms[first - 1] not in self.used:
            first -= 1
            is_linked = self._is_listed(first - 1)
        return self.terms[first:index]

    def _sites_after(self, index: int) -> list[Term]:
        last = index
        while last - index < ITEMS and self._is_listed(last):
            last += 1
        if not (self.is_place(last + 1) and self._is_joined(self.terms[index].name, last)):
            return []
        end = last + 1
        while end - last < ITEMS and self._is_listed(end) and not self.leads(end + 1):
            end += 1
        return self.terms[last + 1 : end + 1]

    def _is_joined(self, complaint: str, index: int) -> bool:
        """Whether a list of complaints that ends here belongs to the site after it."""
        gap, word = self._gap(index), self.visit.spoken[self.terms[index].first]
        if gap is None:
            return False
        if complaint == "normal":
            return not self._between(index) and word in ("normal", "good", "regular")
        is_taken = self.leads(index + 1)
        if self.joining.isdisjoint(gap):  # "A sore left knee", "hurt my back".
            if (
                (word == "pain" and "this" not in gap)
                or (is_taken and self._between(index))
                or len(gap) > 3
            ):
                return False
            return (self.placing - {"i", "you", "any", "it", "that"}).issuperset(gap)
        if word in ("worse", "affected") or gap[0] in ("go", "i", "you"):
            return False
        if complaint == "trouble" and is_taken and not self._between(index + 1):
            return False  # "Issues with abdominal pain".
        return all(each in self.joining or each in self.placing for each in gap)
