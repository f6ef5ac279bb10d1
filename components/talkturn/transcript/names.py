"""How much a label looks like a speaker's name, with no regard to the text around it."""

import re
from enum import IntEnum
from functools import lru_cache

from talkturn.transcript.roles import ROLE_WORDS, WORDS, name_words, role_of

_NOT_NAMES = WORDS["metadata"] | WORDS["headings"] | WORDS["function_words"]
_MAY_BE_LOWER = ROLE_WORDS | WORDS["particles"] | {"s"}
# Endings of drugs and of abstract nouns, which head the lines of a spoken list.
_THING_ENDINGS = (
    *(
        "opril",
        "ipril",
        "olol",
        "statin",
        "sartan",
        "formin",
        "azole",
        "cillin",
        "mycin",
        "cycline",
    ),
    *(
        "dipine",
        "oxetine",
        "traline",
        "pram",
        "azepam",
        "profen",
        "phen",
        "amol",
        "aspirin",
        "sulin",
    ),
    *("azide", "semide", "isone", "pentin", "farin", "roxine", "tion", "tions", "ment", "ments"),
)


class Likeness(IntEnum):
    NONE = 0
    # A letter, a number, or words in lower case.
    WEAK = 1
    # Capitalised words that are not known to be anything else.
    NAME = 2
    # A role, a title, or `Speaker 1`.
    SURE = 3


def name_key(label: str) -> str:
    """`Sam`, `SAM` and `Sam (laughing)` are one speaker."""
    return label.partition("(")[0].strip().casefold()


@lru_cache(maxsize=4096)
def likeness(label: str) -> Likeness:
    name = label.partition("(")[0].strip()
    words = name_words(name)
    if len(name) < 2 or not words or name.lower() in ("question", "answer", "me", "you"):
        return Likeness.WEAK
    if len(words) > 6 or re.search(r"[a-z]{5}\. ", name):
        return Likeness.NONE
    known = [word for word in words if word in _NOT_NAMES or word.endswith(_THING_ENDINGS)]
    if len(words) > 1 and known == words[-1:] and known[0] in WORDS["surnames"]:
        known = []
    lower = [w for w in re.findall(r"[^\W\d_]+", name) if w.islower() and w not in _MAY_BE_LOWER]
    if words[0] in WORDS["titles"] - {"doctor"} and (not lower or len(words) == 2):
        return Likeness.SURE
    if known:
        has_name = not _MAY_BE_LOWER.union(known).issuperset(words)
        return Likeness.WEAK if has_name and not lower else Likeness.NONE
    if lower:
        is_role = " " not in name and (role_of(name) or words[0] in WORDS["anonymous"])
        return Likeness.SURE if is_role else Likeness.WEAK if len(words) < 4 else Likeness.NONE
    is_anonymous = words[0] in WORDS["anonymous"] and words != ["all"]
    return Likeness.SURE if is_anonymous or role_of(label) else Likeness.NAME


def is_metadata(label: str) -> bool:
    return likeness(label) <= Likeness.WEAK and not WORDS["metadata"].isdisjoint(name_words(label))
