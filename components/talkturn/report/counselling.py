"""A counselling conversation's scores and behaviour counts, as a supervisor reads them."""

from typing import Any, NamedTuple

from talkturn.mi.scores import TOO_SHORT, UNRELIABLE
from talkturn.report.formatting import MISSING
from talkturn.report.records import Record

SCORES = (
    ("reflection_to_question", "Reflections per question", "{:.2f}"),
    ("percent_complex_reflections", "Complex reflections", "{:.0f}%"),
    ("percent_mi_consistent", "MI-consistent", "{:.0f}%"),
    ("percent_open_questions", "Open questions", "{:.0f}%"),
    ("percent_change_talk", "Change talk, of change and sustain", "{:.0f}%"),
    ("clinician_word_share", "Clinician's share of words", "{:.0%}"),
)
# MITI's behaviour counts, each with the total that it adds to.
BEHAVIOURS = (
    ("reflection", "Reflections", None),
    ("question", "Questions", None),
    ("affirm", "Affirming", "adherent"),
    ("seek_collaboration", "Seeking collaboration", "adherent"),
    ("emphasize_autonomy", "Emphasizing autonomy", "adherent"),
    ("give_information", "Giving information", None),
    ("persuade_with_permission", "Persuading with permission", None),
    ("persuade", "Persuading", "nonadherent"),
    ("confront", "Confronting", "nonadherent"),
)


class Score(NamedTuple):
    key: str
    name: str
    value: str
    grade: str | None


class Count(NamedTuple):
    name: str
    number: int
    total: str | None


def counselling_mi(record: Record) -> dict[str, Any] | None:
    return record["mi"] if record["mi"] and record["mi"]["counselling"] else None


def has_feedback(mi: dict[str, Any]) -> bool:
    """A few turns with nothing to quote are not worth the head of the page."""
    feedback = mi.get("feedback") or {}
    quotes = any(found for name, found in feedback.items() if name != "thresholds")
    return quotes or mi["grade_note"] != TOO_SHORT


def shown_scores(mi: dict[str, Any]) -> list[Score]:
    """Those that follow human coders'. A turn's one code cannot tell what is MI-consistent."""
    hidden = {*mi.get("unreliable", UNRELIABLE)}
    if mi.get("mi_inconsistent") is None:
        hidden.add("percent_mi_consistent")
    return [
        Score(
            key, name, MISSING if mi[key] is None else style.format(mi[key]), mi["grades"].get(key)
        )
        for key, name, style in SCORES
        if key not in hidden
    ]


def behaviour_counts(mi: dict[str, Any]) -> list[Count]:
    return [
        Count(name, mi["counts"][key], total)
        for key, name, total in BEHAVIOURS
        if mi["counts"].get(key) is not None
    ]
