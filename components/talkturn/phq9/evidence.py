"""Evidence, as the findings of `doc._.phq9` and as spans."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from talkturn.dialogue import Place
from talkturn.phq9.items import ITEM_NAMES, ITEMS, NOT_FOUND, STATUSES
from talkturn.transcript import get_column


class Evidence(NamedTuple):
    item: int
    status: str
    confidence: float
    cue: Place
    question: Place | None = None


def _record(found: Evidence, texts: Sequence[str]) -> dict[str, Any]:
    cue, question = found.cue, found.question
    return {
        "status": found.status,
        "turns": [question.turn, cue.turn] if question else [cue.turn],
        "cue": texts[cue.turn][cue.start : cue.end],
        **cue._asdict(),
        "question": question._asdict() if question else None,
        "confidence": round(found.confidence, 2),
    }


def findings(evidence: Sequence[Evidence], texts: Sequence[str]) -> dict[str, dict[str, Any]]:
    """An item that is both affirmed and denied is present, and shows both."""
    result = {}
    for item, name in enumerate(ITEM_NAMES):
        records = [_record(found, texts) for found in evidence if found.item == item]
        statuses = {record["status"] for record in records}
        result[name] = {
            "title": ITEMS[name],
            "status": next((status for status in STATUSES if status in statuses), NOT_FOUND),
            "turns": sorted({turn for record in records for turn in record["turns"]}),
            "evidence": records,
        }
    return result


def cue_spans(doc: Doc, evidence: Sequence[Evidence]) -> list[Span]:
    """Labelled with the item and the status, as in `SLEEP_PRESENT`."""
    offsets = get_column(doc, "offset") if evidence else []
    spans = (
        doc.char_span(
            offsets[cue.turn] + cue.start,
            offsets[cue.turn] + cue.end,
            label=f"{ITEM_NAMES[item]}_{status}".upper(),
            alignment_mode="expand",
        )
        for item, status, _, cue, _ in evidence
    )
    return [span for span in spans if span]
