"""Finding the names of drugs in a text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise

from talkturn.medications.rules import pattern, word_set
from talkturn.medications.spans import BRAND, INGREDIENT, PRODUCT, Drug, is_kind
from talkturn.medications.spelling import MIN_LENGTH, Speller, has_drug_stem
from talkturn.medications.vocabulary import (
    EVERYDAY,
    FIRM,
    JOINER,
    SUBSTANCE,
    WORD,
    Entry,
    Vocabulary,
    combine,
    split_words,
)

MAX_NAME_WORDS = 5
CACHED_WORDS = 100_000
# Characters on each side of a name that can decide whether it is a drug.
CONTEXT = 60
# The trust in a word that is in no dictionary: only a dose beside it makes it a drug.
UNKNOWN = "!"
INSIDE_NAME = re.compile(r"(?<=\bst)\. ?| ?[-/'#]? ?")


class NameMatcher:
    """Each distinct word is judged once, so that talk without drugs costs one set operation."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._plain: set[str] = set()
        self._entries: dict[str, Entry | None] = {}

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.vocabulary.spellings)

    @cached_property
    def _openings(self) -> set[tuple[str, ...]]:
        """The first two words of each name that has several."""
        return {tuple(key.split(" ", 2)[:2]) for key in self.vocabulary.names if " " in key}

    def find(self, folded: str) -> list[Drug]:
        words = split_words(folded)
        opened = self._openings.intersection(pairwise(words))
        if not opened and self._plain.issuperset(words):
            return []
        candidates = list(self._candidates(words, {pair[0] for pair in opened}))
        if not candidates:
            return []
        needed = 1 + max(last for _, last, _ in candidates)
        places = [word.span() for word in islice(WORD.finditer(folded), needed)]
        drugs: list[Drug] = []
        taken = 0
        doubted: Drug | None = None
        for first, last, entry in candidates:
            gaps = ((places[i][1], places[i + 1][0]) for i in range(first, last))
            if first < taken or not all(INSIDE_NAME.fullmatch(folded, *gap) for gap in gaps):
                continue
            if entry.trust != EVERYDAY:  # Otherwise a shorter name may still be meant.
                taken = last + 1
            drug = Drug(places[first][0], places[last][1], entry.label, entry.ingredient or None)
            if drugs and drug.start < drugs[-1].end:
                continue
            drug = drug if is_kind(drug) else _with_suffix(folded, drug, entry)
            if not _is_meant(folded, drug, entry.trust, drugs):
                doubted = drug if entry.trust == EVERYDAY else None
                continue
            if doubted and pattern("context", "listed before").fullmatch(
                folded, doubted.end, drug.start
            ):
                drugs += [doubted] * _is_meant(folded, doubted, SUBSTANCE, [])
            drugs.append(drug)
            doubted = None
        return self._join_combinations(folded, drugs)

    def _candidates(self, words: list[str], openers: set[str]) -> Iterator[tuple[int, int, Entry]]:
        """The first and last word of each possible name; at one place, the longest comes first."""
        names = self.vocabulary.names
        if len(self._plain) + len(self._entries) > CACHED_WORDS:
            self._plain, self._entries = set(), {}
        plain = self._plain
        suspects = set(words) - plain | openers
        for first in [index for index, word in enumerate(words) if word in suspects]:
            word = words[first]
            if word in openers:
                for end in range(min(first + MAX_NAME_WORDS, len(words)), first + 1, -1):
                    if (key := " ".join(words[first:end])) in names:
                        yield first, end - 1, Entry(*names[key].split("\t"))
            if word not in self._entries:
                self._entries[word] = self._judge(word)
            entry = self._entries[word]
            # Speech recognisers split names that they do not know: "met formin".
            if entry and entry.trust != FIRM and first and len(words[first - 1]) > 1:
                whole = self.vocabulary.get(words[first - 1] + word)
                if whole and whole.trust == FIRM:
                    yield first - 1, first, whole
            if entry:
                yield first, first, entry
            else:
                plain.add(word)
                del self._entries[word]

    def _judge(self, word: str) -> Entry | None:
        vocabulary = self.vocabulary
        if entry := vocabulary.get(word):
            return entry
        if len(word) < MIN_LENGTH or word in vocabulary.ordinary or word.isdigit():
            return None
        if f"{word}g" in vocabulary.ordinary:  # "Hearin" is not heparin.
            return None
        if word.endswith("s") and (entry := vocabulary.get(word[:-1])):
            return entry
        if (near := self._speller.correct(word)) and (entry := vocabulary.get(near.name)):
            brand = entry.label == BRAND
            if near.fits(brand=brand):
                sure = near.is_close(brand=brand) or has_drug_stem(word)
                return entry if sure else entry._replace(trust=EVERYDAY)
        return Entry(INGREDIENT, SUBSTANCE if has_drug_stem(word) else UNKNOWN, "")

    def _join_combinations(self, folded: str, drugs: list[Drug]) -> list[Drug]:
        """Makes one drug of "lisinopril-HCTZ", but not of "Tylenol/Advil"."""
        joined: list[Drug] = []
        for drug in drugs:
            last = joined[-1] if joined else None
            if last and last.ingredient and drug.ingredient and drug.start - last.end <= 3:
                gap = folded[last.end : drug.start]
                both = combine([last.ingredient, drug.ingredient])
                generic = {last.label, drug.label} <= {INGREDIENT, PRODUCT}
                sold = both.replace(JOINER, " ") in self.vocabulary.names
                if generic and JOINER in both and gap in (("-", "/", " ", " / ") if sold else "-"):
                    joined[-1] = Drug(last.start, drug.end, PRODUCT, both)
                    continue
            joined.append(drug)
        return joined


def _with_suffix(folded: str, drug: Drug, entry: Entry) -> Drug:
    """Takes in a salt or a release form, as in "metoprolol succinate ER"."""
    while entry.trust != UNKNOWN and folded[drug.end : drug.end + 1] in (" ", "-"):
        word = WORD.match(folded, drug.end + 1)
        if not word or not (word[0] in word_set("salts") or word[0] in word_set("releases")):
            break
        if entry.trust == EVERYDAY and word[0] in ("sodium", "potassium", "calcium", "magnesium"):
            break
        drug = drug._replace(end=word.end(), label=PRODUCT)
    return drug


def _is_meant(folded: str, drug: Drug, trust: str, earlier: list[Drug]) -> bool:
    """Whether the words around a name let it be a medicine."""
    before = folded[max(drug.start - CONTEXT, 0) : drug.start]
    after = folded[drug.end : drug.end + CONTEXT]
    if trust == UNKNOWN:
        return bool(pattern("context", "dosed").match(after)) and _has("taken", before)
    if pattern("context", "measured").match(after):
        return False
    if trust == FIRM or pattern("context", "dosed").match(after):
        return True
    if pattern("context", "formed").match(after):
        return True
    if pattern("context", "natural after").match(after) or _has("natural before", before):
        return False
    if trust == SUBSTANCE or _has("taken", before) or pattern("context", "helps").match(after):
        return True
    listed = earlier and drug.start - earlier[-1].end < CONTEXT
    return bool(
        listed and pattern("context", "listed").fullmatch(folded, earlier[-1].end, drug.start)
    )


def _has(section: str, before: str) -> bool:
    return bool(pattern("context", section, r"\b", "$").search(before))
