"""A record's findings, gathered as a reader wants them, for the terminal and the pages."""

from collections import defaultdict
from typing import Any, NamedTuple

from talkturn.report.formatting import clock, counted, spaced
from talkturn.report.records import Record
from talkturn.report.rows import duration, medication_rows, sought_medications, word_count

DOSAGE = ("strength", "dose_amount", "route", "frequency", "intake_time", "necessity", "duration")
FACT_HEADINGS = {
    "symptom": "Symptoms",
    "history": "History",
    "family": "Family",
    "social": "Social",
    "finding": "Findings",
    "impression": "Impression",
    "order": "Orders",
    "advice": "Safety advice",
}
SUICIDE_HEADINGS = {
    "present": "Thoughts of death or self-harm: present",
    "unclear": "To check: words that may or may not be about death or self-harm",
    "denied": "Thoughts of death or self-harm: denied",
}


class Citation(NamedTuple):
    """A turn, and where they are known, the characters of its text that are meant."""

    turn: int
    start: int | None = None
    end: int | None = None


class Line(NamedTuple):
    """A medication, an allergy or another fact."""

    name: str
    status: str | None
    detail: str
    citations: list[Citation]


def size(record: Record) -> str:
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


def status_name(item: str, status: str) -> str:
    """A faint sign of suicide is something to check, never a finding."""
    return "to check" if (item, status) == ("suicide", "unclear") else spaced(status)


def evidence_citations(row: dict[str, Any]) -> list[Citation]:
    return [
        Citation(turn, row["start"], row["end"]) if turn == row["turn"] else Citation(turn)
        for turn in row["turns"]
    ]


def fact_citations(fact: dict[str, Any]) -> list[Citation]:
    spans = {
        span["turn"]: (span["start_char"], span["end_char"])
        for span in reversed(fact.get("evidence") or ())
    }
    return [Citation(turn, *spans.get(turn, ())) for turn in fact["turns"]]


def fact_lines(record: Record, kind: str) -> list[Line]:
    """What was denied comes last."""
    facts = [fact for fact in record.get("facts") or () if fact["kind"] == kind]
    return [_fact_line(fact) for fact in sorted(facts, key=lambda f: f["status"] == "denied")]


def _fact_line(fact: dict[str, Any]) -> Line:
    kind, name, status, detail = fact["kind"], fact["name"], fact["status"], fact["detail"] or ""
    said, details = fact.get("said") or name, fact.get("details") or {}
    is_other_word = not any(word in said.lower() for word in name.lower().split())
    if kind in ("medication", "allergy") and is_other_word and name != "drug allergy":
        name = f"{name} ({said})"
    if kind == "medication" and details.get("change") in ("increased", "decreased", "changed"):
        earlier = f" from {details['previous_dose']}" if details.get("previous_dose") else ""
        detail = "; ".join(filter(None, [detail, f"{details['change']}{earlier}"]))
    elif kind == "order":
        status = {"followup": "follow-up", "other": "order"}.get(fact["type"], fact["type"])
    elif kind == "advice":
        name, status = "", None
    return Line(name, status, detail, fact_citations(fact))


def allergies(record: Record) -> list[Line] | None:
    return None if record.get("facts") is None else fact_lines(record, "allergy")


def medications(record: Record) -> list[Line] | None:
    """A line for each medicine. A record without facts has only the mentions to go by."""
    if record.get("facts") is not None:
        return fact_lines(record, "medication")
    if not sought_medications(record):
        return None
    drugs: dict[str, dict[tuple[str, str | None, str], dict[int, Citation]]] = defaultdict(dict)
    for mention in medication_rows(record):
        said, turn = mention["drug"], mention["turn"]
        generic = mention["ingredient"] or said.lower()
        name = generic if generic == said.lower() else f"{generic} ({said})"
        cited = drugs[generic].setdefault((name, mention["status"], _dosage(mention)), {})
        cited.setdefault(turn, Citation(turn, mention["start"], mention["end"]))
    return [
        Line(*line, list(cited.values()))
        for lines in drugs.values()
        for line, cited in lines.items()
    ]


def _dosage(mention: dict[str, Any]) -> str:
    """One part can hold another, as "daily as needed" does."""
    parts = dict.fromkeys(mention[part] for part in DOSAGE if mention.get(part))
    return ", ".join(p for p in parts if not any(f" {p} " in f" {q} " for q in parts if q != p))
