"""How much a label looks like a speaker's name, with no regard to the text around it."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from enum import IntEnum
from functools import lru_cache

from talkturn.transcript.roles import (
    CLINICIAN,
    PATIENT,
    ROLE_WORDS,
    ROLES,
    WORDS,
    name_words,
    personal_names,
    role_of,
)
from talkturn.transcript.turns import Turn

_NOT_NAMES = WORDS["metadata"] | WORDS["headings"] | WORDS["function_words"]
_MAY_BE_LOWER = ROLE_WORDS | WORDS["particles"] | {"s"}
# Where a stage direction starts. After a comma, `crying` is one and `honestly` is speech.
_DIRECTION = re.compile(
    r"[(\[{<*]|, (?!honest|basic|actual|serious|dai|week|month|night|morn|even)"
    r"(?=to |in tears|[a-z]+(?:(?<!th)ing|ly)\b)"
)
# As in `Speaker (2)` and `Nurse (JM)`.
_TELLS_APART = re.compile(r"[(\[](?:.*\d|[A-Z]{1,3}\b)")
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
MISSPELT = "The speaker's label seems to be misspelt. It was read as '{}'."
# `Docter` is this like `Doctor`. `Patience` is less like `Patient`.
SAME_SPELLING = 0.82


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
    return _without_direction(label).casefold()


def _without_direction(label: str) -> str:
    return _DIRECTION.split(label, maxsplit=1)[0].strip()


def identify_speakers(labels: Sequence[str | None]) -> list[str | None]:
    """One key for all the labels of a person: `Sam (crying)` and `SAM`, or turns `C1` and `C2`."""
    keys = {
        label: label.casefold() if _TELLS_APART.search(label) else name_key(label) or label
        for label in filter(None, set(labels))
    }
    uses = Counter(keys[label] for label in labels if label)
    numbered = {key: stem[1] for key in uses if (stem := re.fullmatch(r"(\D+?)\W?\d+", key))}
    # Numbers count turns, and not people, where two kinds of label never repeat theirs.
    if len(set(numbered.values())) > 1 and all(uses[key] == 1 for key in numbered):
        keys = {label: numbered.get(key, key) for label, key in keys.items()}
    return [keys[label] if label else None for label in labels]


def mend_misspelt_roles(turns: Sequence[Turn]) -> None:
    """`Patinet`, among many turns of `Patient`, is no third person."""
    uses = Counter(turn.speaker for turn in turns if turn.speaker)
    usual = {
        label.lower(): label
        for label, count in uses.most_common(len(ROLES))
        if count > 1 and label.isalpha() and role_of(label)
    }
    for turn in turns if len(uses) > 2 else ():
        label = turn.speaker or ""
        if uses[label] <= 2 and label.isalpha() and not (turn.role or role_of(label)):
            for close in get_close_matches(label.lower(), usual, 1, SAME_SPELLING):
                turn.speaker = usual[close]
                turn.guesses += (MISSPELT.format(turn.speaker),)


def roles_by_name(turns: Sequence[Turn]) -> tuple[list[str | None], bool]:
    """Each turn's role, and whether any was left out, as the other labels put it in doubt.

    `PT` beside `Patient` is a physical therapist, and one of two `Dr`s may be the patient.
    """
    roles = [turn.role or role_of(turn.speaker) for turn in turns]
    named = {turn.speaker: role for turn, role in zip(turns, roles, strict=True) if turn.speaker}
    doubted = []
    for role, missing in ((CLINICIAN, PATIENT), (PATIENT, CLINICIAN)):
        labels = [label for label in named if named[label] == role]
        if len(labels) < 2 or len({tuple(name_words(name_key(label))) for label in labels}) < 2:
            continue
        if {missing, None}.isdisjoint(named.values()):
            doubted += [label for label in labels if not _is_plain_role(label)]
    unsure = set(doubted).difference(turn.speaker for turn in turns if turn.role)
    roles = [None if t.speaker in unsure else r for t, r in zip(turns, roles, strict=True)]
    return roles, bool(unsure)


def _is_plain_role(label: str) -> bool:
    """`Nurse` and `Patient` are. `PT`, `Dr Bell` and `Ann Bell, RN` need not be."""
    words = name_words(label)
    is_title = words[:1] == ["doctor"] and bool(personal_names(label))
    return not is_title and any(role_of(w) and w not in WORDS["doubtful"] for w in words)


@lru_cache(maxsize=4096)
def likeness(label: str) -> Likeness:
    name = _without_direction(label)
    words = name_words(name)
    if len(name) < 2 or not words or name.lower() in ("question", "answer", "me", "you"):
        return Likeness.WEAK
    if re.fullmatch(r"ID?[-_ #]?\d+[a-z]?|IE", name):  # Interviewers and interviewees.
        return Likeness.NAME
    if len(words) > 6 or re.search(r"[a-z]{5}\. |, \d{4}\b", name):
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
