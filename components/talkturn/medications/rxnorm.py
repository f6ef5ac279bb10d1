"""RxCUIs and more names, from a user's copy of RxNorm."""

from collections.abc import Iterator
from pathlib import Path

from talkturn.errors import InputError
from talkturn.medications.rules import read_lines, split_items
from talkturn.medications.sources import ingredient_of
from talkturn.medications.spans import BRAND, INGREDIENT, PRODUCT
from talkturn.medications.vocabulary import (
    EVERYDAY,
    JOINER,
    Entry,
    Vocabulary,
    combine,
    name_key,
)

# The columns of RXNCONSO.RRF that we read, of its 18.
RXCUI, SOURCE, TERM_TYPE, NAME, SUPPRESS, COLUMNS = 0, 11, 12, 14, 16, 18
# Ingredient, precise ingredient, multiple ingredients, brand name.
LABELS = {"IN": INGREDIENT, "PIN": PRODUCT, "MIN": PRODUCT, "BN": BRAND}


def add_rxnorm(vocabulary: Vocabulary, path: str | Path) -> None:
    """RxNorm has foods, and brands like "Today", so a new name needs a sign of medicine."""
    concepts = []
    brand_ingredients: dict[str, str] = {}
    for rxcui, term_type, name in _read_concepts(Path(path)):
        if term_type in LABELS:
            concepts.append((rxcui, term_type, name))
        elif term_type == "SBDC":
            brand, ingredient = _parse_branded_component(name, vocabulary)
            brand_ingredients.setdefault(brand, ingredient)
    if not concepts:
        raise InputError(path, "it has no RxNorm ingredients or brand names")
    excluded = set(split_items(read_lines("not_drugs")))
    for rxcui, term_type, name in concepts:
        key = name_key(name)
        ingredient = brand_ingredients.get(key, "") if term_type == "BN" else name.lower()
        if term_type != "BN":
            ingredient = ingredient_of(ingredient.replace(JOINER, "/"), vocabulary) or ingredient
        if term_type in ("IN", "MIN"):
            vocabulary.rxcuis.setdefault(name_key(ingredient), rxcui)
        vocabulary.rxcuis.setdefault(key, rxcui)
        if len(key) > 3 and key not in vocabulary.ordinary and key not in excluded:
            vocabulary.add(key, Entry(LABELS[term_type], EVERYDAY, ingredient))


def _parse_branded_component(name: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """From "amlodipine 5 MG / benazepril 10 MG [Lotrel]", the brand's key and its ingredient."""
    components, _, brand = name.lower().rpartition(" [")
    parts = []
    for component in components.split(JOINER):
        part = component.rsplit(" ", 2)[0]
        parts.append(ingredient_of(part, vocabulary) or part)
    return name_key(brand), combine(parts)


def _read_concepts(path: Path) -> Iterator[tuple[str, str, str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                row = line.split("|")
                if line.strip() and (len(row) < COLUMNS or not row[RXCUI].isdigit()):
                    raise InputError(path, "this is not a row of RXNCONSO.RRF", number)
                if line.strip() and row[SOURCE] == "RXNORM" and row[SUPPRESS] in ("N", ""):
                    yield row[RXCUI], row[TERM_TYPE], row[NAME]
    except OSError as error:
        raise InputError(path, error.strerror or "it cannot be read") from error
    except UnicodeDecodeError as error:
        raise InputError(
            path, "it is not UTF-8 text; unzip RxNorm and give RXNCONSO.RRF"
        ) from error
