"""Conditions that no list holds are known by their endings: "uveitis", "Marfan syndrome"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from talkturn.facts.visit import Visit

_CONDITION = re.compile(
    r"\w{3,}(?:itis|ectomy|otomy|plasty|opathy|a?emia|(?<!gn)osis|(?<!ar)[^r]oma)"
)
# "Chronic disease" names none.
_NO_NAMES = """other another chronic serious major medical term associated related known underlying
genetic inherited hereditary rare common significant similar specific particular certain new bad"""
_CONDITION_HEADS = frozenset(["disease", "syndrome", "disorder", "deficiency", "palsy"])


def unlisted_conditions(visit: Visit, named: set[int]) -> Iterator[range]:
    words = visit.words
    found = set(filter(_is_condition, set(words.norms)))
    for at in [at for at, word in enumerate(words.norms) if word in found] if found else ():
        first = at - (words.norms[at] in _CONDITION_HEADS)
        first -= (
            first > 0
            and words.norms[first] == "is"
            and words.ends[first - 1] == words.starts[first]
        )
        is_named = first >= visit.sentence(at).start and words.is_content[first]
        is_named = is_named and words.norms[first] not in _NO_NAMES.split()
        if is_named and at not in named and visit.english[visit.turns[at]]:
            yield range(first, at + 1)


@lru_cache(maxsize=50_000)
def _is_condition(word: str) -> bool:
    return word in _CONDITION_HEADS or _CONDITION.fullmatch(word) is not None
