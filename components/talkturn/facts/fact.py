"""A fact, and its form in `doc._.facts`."""

from dataclasses import dataclass, field
from typing import Any

from talkturn.dialogue import Place
from talkturn.facts.visit import Visit

PRESENT, DENIED, UNCLEAR, PAST = "present", "denied", "unclear", "past"
HABITS = ("smoking", "vaping", "alcohol", "cannabis", "caffeine", "recreational drugs", "cocaine")
# How a status is known: in passing or from the clinician, by a yes or no, or in so many words.
IMPLIED, ANSWERED, STATED = 1, 2, 3


@dataclass(slots=True)
class Fact:
    """What one passage says, or, once these are merged, the whole conversation."""

    kind: str
    name: str
    status: str
    # The words that name it.
    span: range
    strength: int = STATED
    # Other passages that bear on it, such as the answer.
    evidence: list[Place] = field(default_factory=list)
    details: dict[str, Place] = field(default_factory=dict)
    type: str | None = None
    change: str | None = None
    quote: Place | None = None
    is_complaint: bool = False
    # It takes back what was said before.
    corrects: bool = False
    # It holds only at some place or time, as "not short of breath at rest" does.
    is_qualified: bool = False


def _offsets(place: Place) -> dict[str, int]:
    return {"turn": place.turn, "start_char": place.start, "end_char": place.end}


def as_json(fact: Fact, visit: Visit) -> dict[str, Any]:
    named = visit.place(fact.span)
    evidence = sorted({named, *fact.evidence, *fact.details.values()})
    details = {name: visit.text(place) for name, place in fact.details.items()}
    current = [words for name, words in details.items() if name != "previous_dose"]
    return {
        "kind": fact.kind,
        "name": fact.name,
        "status": fact.status,
        "detail": "; ".join(dict.fromkeys(current)) or None,
        "turns": sorted({place.turn for place in evidence}),
        "type": fact.type,
        "details": details | ({"change": fact.change} if fact.change else {}),
        "said": visit.text(named),
        "complaint": fact.is_complaint,
        "red_flag": fact.name in visit.vocabulary.red_flags,
        "evidence": [_offsets(place) for place in evidence],
        "quote": _offsets(fact.quote or visit.place(visit.clause(fact.span.start))),
    }
