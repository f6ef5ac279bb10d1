"""What goes into discovery, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from talkturn.transcript import CLINICIAN, PATIENT, role_of

UNKNOWN = "unknown"
# As a clinic sees its messages.
DIRECTIONS = {
    **dict.fromkeys(("inbound", "incoming", "in", "received"), PATIENT),
    **dict.fromkeys(("outbound", "outgoing", "out", "sent", "staff"), CLINICIAN),
}
# It is told what is being done, how much is done, and how much there is.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True, slots=True)
class Message:
    """`label` is an intent that a person gave it. `line` and other `columns` come from a table."""

    text: str
    role: str | None = None
    label: str | None = None
    line: int | None = None
    columns: dict[str, str] = field(default_factory=dict)


@dataclass
class Cluster:
    """`exemplars` are its most typical messages. `key` changes if its members do."""

    id: int
    role: str | None
    name: str
    terms: list[str]
    exemplars: list[str]
    key: str
    size: int = 0


@dataclass
class Discovery:
    """`results` and `cleaned` have an item for each message; `cleaned` is "" for one removed.

    `vectors` has a row for each message in `sample`, the distinct ones that were clustered.
    """

    messages: list[Message]
    cleaned: list[str]
    results: list[dict[str, Any]]
    clusters: list[Cluster]
    sample: list[int]
    vectors: np.ndarray
    method: str


def sender_role(sender: str) -> str | None:
    """The role that a word such as "patient", "provider" or "inbound" stands for."""
    return DIRECTIONS.get(sender.lower()) or role_of(sender)


def no_intent(intent: str | None = None, *, removed: str | None = None) -> dict[str, Any]:
    """Every result has these keys."""
    return {
        "cluster": None,
        "intent": intent,
        "confidence": None,
        "secondary": [],
        "similarity": None,
        "outlier": None,
        "removed": removed,
    }


def no_progress(stage: str, done: int, total: int) -> None:
    pass
