"""What goes into discovery, and what comes out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.transcript import CLINICIAN, PATIENT, role_of
from talkturn.typed_labels import usual_spellings

UNKNOWN = "unknown"
RESERVED = f"'{UNKNOWN}' is what a message that fits no intent gets. Choose another name"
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

    `wordings` has the rows of each group of messages that read the same once masked, as far as they
    were in the sample that was clustered. `vectors` has a row for each.
    """

    messages: list[Message]
    cleaned: list[str]
    results: list[dict[str, Any]]
    clusters: list[Cluster]
    wordings: list[list[int]]
    vectors: np.ndarray
    method: str

    @property
    def sample(self) -> list[int]:
        """A row for each wording."""
        return [rows[0] for rows in self.wordings]

    @cached_property
    def intent_sizes(self) -> list[Counter[str]]:
        """For each cluster, its messages' intents. A person's labels can cut across clusters."""
        sizes: list[Counter[str]] = [Counter() for _ in self.clusters]
        for result in self.results:
            if not result["removed"]:
                sizes[result["cluster"]][result["intent"]] += 1
        return sizes

    @property
    def is_labelled(self) -> bool:
        return any(message.label for message in self.messages)


def intent_key(name: str) -> str:
    return " ".join(name.lower().split())


def tidy_names(names: Sequence[str]) -> list[str]:
    """Names that differ only in case or spacing are one intent."""
    if UNKNOWN in map(intent_key, names):
        raise TalkturnError(RESERVED)
    usual = usual_spellings(names, intent_key)
    return [" ".join(usual[name].split()) for name in names]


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
