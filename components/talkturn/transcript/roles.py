"""Roles that a speaker's name gives away."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

CLINICIAN, PATIENT, OTHER = ROLES = ("clinician", "patient", "other")

_LISTS = tomllib.loads(Path(__file__).with_name("speaker_words.toml").read_text(encoding="utf-8"))
WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
_ROLE_BY_WORD = {word: role for role in ROLES for word in WORDS[role]}
_ROLE_BY_LETTER = {"d": CLINICIAN, "t": CLINICIAN, "p": PATIENT}
ROLE_WORDS = frozenset(_ROLE_BY_WORD) | WORDS["titles"] | WORDS["anonymous"]


def name_words(speaker: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", speaker.lower())


@lru_cache(maxsize=4096)
def role_of(speaker: str | None) -> str | None:
    """The role in a label such as `Dr Lee`, `PT` or `Ann (daughter)`, or None if it has none."""
    label = unicodedata.normalize("NFKC", speaker or "").replace(".", "").strip()
    name, *additions = re.split(r"[(\[{<*,]| - ", label)
    if _has_credential(label):
        return CLINICIAN
    role = next(filter(None, map(_role_in, [name, *additions])), None)
    alone = re.split(r"[(\[{<*]|, (?=[a-z])", label)[0].strip().lower()
    if role is None and alone in WORDS["alone"]:
        return _ROLE_BY_LETTER.get(alone) or _ROLE_BY_WORD[alone]
    return role


def _has_credential(label: str) -> bool:
    match = re.search(r"(,? +)([A-Z]\w*[A-Z])(-C)?$", label)
    if not match or match[2].lower() not in WORDS["credentials"]:
        return label in ("NP", "RN", "PA")
    return "," in match[1] or not label.isupper()


def _role_in(phrase: str) -> str | None:
    """The last role word is the head: a `family doctor` is not a `patient's mother`."""
    words = name_words(re.split(r"(?i)\b(?:of|for|to|at|with|towards?)\s", phrase)[0])
    if words[:1] == ["dr"]:
        return CLINICIAN
    if "guest" in words and "patient" in words:
        return OTHER
    unsure = WORDS["alone"]
    if not ROLE_WORDS.issuperset(words) and "s" not in words:
        unsure = unsure | WORDS["also_names"]
    roles = [_ROLE_BY_WORD[word] for word in words if word in _ROLE_BY_WORD and word not in unsure]
    return roles[-1] if roles else None


def personal_names(speaker: str) -> list[str]:
    """The lower-case words of a speaker's label that name a person and not a role."""
    return [word for word in name_words(speaker) if len(word) > 1 and word not in ROLE_WORDS]
