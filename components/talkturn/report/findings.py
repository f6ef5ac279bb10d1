"""A record's findings, gathered as a reader wants them, for the terminal and the page."""

from collections import defaultdict
from typing import Any, NamedTuple

from talkturn.report.formatting import MISSING, clock, counted
from talkturn.report.records import Record
from talkturn.report.rows import duration, medication_rows, sought_medications, word_count

DOSAGE = ("strength", "dose_amount", "route", "frequency", "intake_time", "necessity", "duration")
MI_SCORES = (
    ("reflection_to_question", "Reflections per question", "{:.2f}"),
    ("percent_complex_reflections", "Complex reflections", "{:.0f}%"),
    ("percent_open_questions", "Open questions", "{:.0f}%"),
    ("percent_change_talk", "Change talk, of change and sustain", "{:.0f}%"),
    ("clinician_word_share", "Clinician's share of words", "{:.0%}"),
)


class Medication(NamedTuple):
    name: str
    status: str | None
    dosage: str
    turns: list[int]


class Score(NamedTuple):
    name: str
    value: str
    grade: str | None


def facts(record: Record) -> str:
    turns, seconds = record["turns"], duration(record)
    parts = [counted(len(turns), "turn"), counted(sum(map(word_count, turns)), "word")]
    if seconds is not None:
        parts.append(clock(seconds))
    if record["intent"]:
        parts.append(f"intent: {record['intent']['intent']}")
    return " · ".join(parts)


def speakers(record: Record) -> list[str]:
    """Each speaker with their role, and whether it was inferred."""
    found = {(t["speaker"], t["role"], t["role_inferred"]): None for t in record["turns"]}
    return [
        f"{speaker or 'Unnamed'} ({role or 'role unknown'}{', inferred' if inferred else ''})"
        for speaker, role, inferred in found
    ]


def suicide_status(record: Record) -> str | None:
    return record["phq9"]["suicide"]["status"] if record["phq9"] else None


def needs_attention(record: Record) -> bool:
    return suicide_status(record) in ("present", "unclear")


def summary_sections(record: Record) -> dict[str, list[dict[str, Any]]]:
    sections = defaultdict(list)
    for line in record["summary"] or ():
        sections[line["section"]].append(line)
    return dict(sections)


def medications(record: Record) -> list[Medication] | None:
    """Mentions that say the same are one line, and a drug's lines stand together."""
    if not sought_medications(record):
        return None
    drugs: dict[str, dict[tuple[str, str | None, str], dict[int, None]]] = defaultdict(dict)
    for mention in medication_rows(record):
        said = mention["drug"]
        generic = mention["ingredient"] or said.lower()
        name = generic if generic == said.lower() else f"{generic} ({said})"
        dosage = _dosage(mention)
        drugs[generic].setdefault((name, mention["status"], dosage), {})[mention["turn"]] = None
    return [
        Medication(*line, list(turns)) for lines in drugs.values() for line, turns in lines.items()
    ]


def _dosage(mention: dict[str, Any]) -> str:
    """One part can hold another, as "daily as needed" does."""
    parts = dict.fromkeys(mention[part] for part in DOSAGE if mention.get(part))
    return ", ".join(p for p in parts if not any(f" {p} " in f" {q} " for q in parts if q != p))


def mi_scores(record: Record) -> list[Score]:
    """Nothing, unless the conversation is counselling."""
    mi = record["mi"]
    if not mi or not mi["counselling"]:
        return []
    return [
        Score(name, MISSING if mi[key] is None else style.format(mi[key]), mi["grades"].get(key))
        for key, name, style in MI_SCORES
    ]
