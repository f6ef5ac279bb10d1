"""From the detector's chances to findings that cite their turns."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from talkturn.phq9.items import ITEM_NAMES, NOT_FOUND, STATUSES
from talkturn.phq9.passages import Passages


@dataclass(frozen=True, order=True)
class Place:
    """Characters within the text of a turn."""

    turn: int
    start: int
    end: int


@dataclass(frozen=True)
class Evidence:
    item: int
    status: str
    confidence: float
    cue: Place
    question: Place | None = None


def sentence_at(passages: Passages, token: int) -> Place:
    found = passages.sentences
    index = bisect_right(found.first_tokens, token) - 1
    return Place(found.turns[index], found.starts[index], found.ends[index])


def whole_passage(passages: Passages, row: int) -> Place:
    return Place(passages.turns[row], *passages.span(row))


def _records(evidence: Sequence[Evidence], texts: Sequence[str]) -> Iterator[dict[str, Any]]:
    for found in sorted(evidence, key=lambda found: found.cue):
        cue, question = found.cue, found.question
        yield {
            "status": found.status,
            "turns": [question.turn, cue.turn] if question else [cue.turn],
            "cue": texts[cue.turn][cue.start : cue.end],
            **vars(cue),
            "question": dict(vars(question)) if question else None,
            "confidence": round(found.confidence, 2),
        }


def findings(evidence: Sequence[Evidence], texts: Sequence[str]) -> dict[str, dict[str, Any]]:
    """An item that is both affirmed and denied is present, and shows both."""
    result = {}
    for item, name in enumerate(ITEM_NAMES):
        records = list(_records([found for found in evidence if found.item == item], texts))
        statuses = {record["status"] for record in records}
        result[name] = {
            "status": next((status for status in STATUSES if status in statuses), NOT_FOUND),
            "turns": sorted({turn for record in records for turn in record["turns"]}),
            "evidence": records,
        }
    return result
