"""A conversation before it is a Doc."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Turn:
    """What one speaker said. Times are in seconds."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    # Where this is None, the role comes from the speaker's name or is inferred.
    role: str | None = None
    # A table's other columns, as plain JSON values.
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Conversation:
    id: str
    turns: list[Turn]
    source: str | None = None
