"""Roles that a speaker's name gives away."""

import re
from functools import lru_cache

CLINICIAN, PATIENT, OTHER = ROLES = ("clinician", "patient", "other")

ROLE_WORDS = {
    OTHER: {"other", "guest", "family", "mother", "father", "interpreter"},
    CLINICIAN: {"doctor", "dr", "md", "d", "therapist", "counsellor", "counselor", "clinician"},
    PATIENT: {"patient", "pt", "p", "client"},
}


def name_words(speaker: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", speaker.lower())


@lru_cache(maxsize=4096)
def role_of(speaker: str | None) -> str | None:
    words = name_words(speaker or "")
    return next((role for role, usual in ROLE_WORDS.items() if usual.intersection(words)), None)


def personal_names(speaker: str) -> list[str]:
    """The lower-case words of a speaker's label that name a person and not a role."""
    return [word for word in name_words(speaker) if len(word) > 1 and role_of(word) is None]
