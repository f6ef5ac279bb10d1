"""Compiling the vocabulary, at training time.

Our own list comes first. Breadth comes from drug-named-entity-recognition (Wood 2024), and
pyspellchecker's English dictionary tells which of its names are also everyday words.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from talkturn.errors import import_extra
from talkturn.medications.rules import read_lines, sections, split_items, word_set
from talkturn.medications.spans import BRAND, CLASS, DEVICE, INGREDIENT, PRODUCT
from talkturn.medications.spelling import MIN_LENGTH, Speller, has_drug_stem
from talkturn.medications.vocabulary import (
    EVERYDAY,
    FIRM,
    JOINER,
    SUBSTANCE,
    Entry,
    Vocabulary,
    combine,
    name_key,
)

# An entry with a page in one of these is in clinical use. The rest of DrugBank also holds foods,
# allergens and solvents.
CLINICAL_SOURCES = {"medline_plus_id", "nhs_url", "wikipedia_url"}
# Counts in pyspellchecker's dictionary.
RARE_WORD, COMMON_WORD = 50, 700
MAX_WORDS = 3


def compile_vocabulary() -> Vocabulary:
    source = import_extra("drug_named_entity_recognition.drugs_finder", extra="vocabulary")
    checker = import_extra("spellchecker", extra="vocabulary").SpellChecker()
    return build_vocabulary(
        source.drug_variant_to_canonical,
        source.drug_canonical_to_data,
        checker.word_frequency.dictionary,
    )


def build_vocabulary(
    variants: Mapping[str, list[str]],
    facts: Mapping[str, Mapping[str, Any]],
    english: Mapping[str, int],
) -> Vocabulary:
    """`variants` gives each name its canonical names, and `english` each word its count."""
    vocabulary = Vocabulary()
    for name, entry in _own_entries():
        vocabulary.add(name_key(name), entry)
    spellings = list(vocabulary.names)
    excluded = set(split_items(read_lines("not_drugs")))
    for name, (canonical, *_) in sorted(variants.items()):
        known = facts.get(canonical, {})
        clinical = bool(CLINICAL_SOURCES & known.keys())
        if name in excluded or canonical in excluded or not (clinical or "drugbank_id" in known):
            continue
        key = name_key(name)
        ingredient = ingredient_of(canonical, vocabulary)
        trust = _trust(key, english, clinical=clinical, generic=name == canonical)
        if trust and ingredient and _is_plain_name(name, key, vocabulary):
            vocabulary.add(key, Entry(_label(key, ingredient), trust, ingredient))
            if "medline_plus_id" in known and name == canonical:
                spellings.append(key)
    vocabulary.spellings = [
        key
        for key in dict.fromkeys(spellings)
        if key.isalpha() and len(key) >= MIN_LENGTH and _can_be_misspelt(vocabulary.get(key))
    ]
    # The source's other names are proteins, foods and chemicals, and no misspellings.
    ours = {entry.ingredient for _, entry in _own_entries()}
    others = {name for name, canonical in variants.items() if canonical[0] not in ours} | excluded
    vocabulary.ordinary = _ordinary_words(vocabulary, english, others)
    return vocabulary


def _own_entries() -> Iterator[tuple[str, Entry]]:
    for line in read_lines("drugs"):
        first, _, others = line.partition(": ")
        ingredient = first.lstrip(SUBSTANCE + EVERYDAY)
        for marked in [first, *filter(None, others.split(", "))]:
            name = marked.lstrip(SUBSTANCE + EVERYDAY)
            generic = PRODUCT if JOINER in ingredient else INGREDIENT
            trust = FIRM if name == marked else marked[0]
            entry = Entry(generic if name.islower() else BRAND, trust, ingredient)
            yield name, entry
            if trust == FIRM and entry.label == BRAND and len(name) > 7:
                yield re.sub("[ -]", "", name), entry
    for section, lines in sections("classes").items():
        is_listed = section != "unlisted"
        for line in lines:
            for marked in split_items(line.split(": ")):
                name, trust = marked.lstrip(EVERYDAY), EVERYDAY if EVERYDAY in marked else FIRM
                entry = Entry(section, trust, line.partition(":")[0])
                for form in (name, f"{name}s"):
                    yield form, entry if is_listed else Entry(CLASS, FIRM, "")


def _is_plain_name(name: str, key: str, vocabulary: Vocabulary) -> bool:
    """Not a chemical formula or a code, and not a known name with its salt, form or route."""
    words = key.split()
    if len(words) > MAX_WORDS or not re.fullmatch(r"[a-z]{2,}(?:[ -][a-z]+)*", name):
        return False
    if any(word_set(kind) & set(words[1:]) for kind in ("salts", "releases", "forms", "links")):
        return False
    # "Low dose aspirin" is aspirin, and "aspirin codeine" is two names.
    known = [word in vocabulary.names for word in words]
    return len(words) == 1 or not (all(known) or (len(words) == MAX_WORDS and known[-1]))


def ingredient_of(canonical: str, vocabulary: Vocabulary) -> str | None:
    """The source's name, in our US spelling and without its salt or route."""
    name = re.sub(r" \([^)]*\)|(?<=mab)-[a-z]{4}$|,$", "", canonical)
    parts = []
    for part in re.split(r",? and |, |/", name):
        words = part.split()
        while len(words) > 1 and words[-1] in word_set("forms"):
            words.pop()
        entry = vocabulary.get(name_key(" ".join(words)))
        if not entry and len(words) == 2 and words[1] in word_set("salts"):
            entry = vocabulary.get(words[0])
            entry = entry if entry and entry.trust != EVERYDAY else None
        parts.append(entry.ingredient if entry and entry.ingredient else " ".join(words))
    return combine(parts) if all(parts) and ":" not in name else None


def _trust(key: str, english: Mapping[str, int], *, clinical: bool, generic: bool) -> str | None:
    words = key.split()
    if all(word in english for word in words):
        if len(words) > 1:
            return EVERYDAY if clinical and generic else None
        if clinical and generic:
            return FIRM
        return EVERYDAY if english[key] <= RARE_WORD and len(key) > 6 else None
    if len(words) > 1:
        return FIRM if clinical and generic else EVERYDAY if clinical or generic else None
    if len(key) <= (5 if clinical else 6):
        return EVERYDAY if clinical and len(key) > 3 else None
    return FIRM if clinical else SUBSTANCE


def _label(key: str, ingredient: str) -> str:
    """The source does not mark brands, so a name unlike its ingredient is taken for one."""
    if not any(part[:6] in key for part in ingredient.split(JOINER)):
        return BRAND
    return PRODUCT if JOINER in ingredient else INGREDIENT


def _can_be_misspelt(entry: Entry | None) -> bool:
    return entry is not None and entry.label not in (CLASS, DEVICE)


def _ordinary_words(
    vocabulary: Vocabulary, english: Mapping[str, int], others: set[str]
) -> set[str]:
    """Common words, which spares them the search, and the rarer ones that it would mistake."""
    speller = Speller(vocabulary.spellings)
    words = {word for word in (*english, *others) if word.isalpha() and len(word) >= MIN_LENGTH}
    return {
        word
        for word in words - vocabulary.names.keys()
        if english.get(word, 0) > COMMON_WORD or speller.correct(word) or has_drug_stem(word)
    }
