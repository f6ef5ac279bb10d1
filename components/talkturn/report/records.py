"""An annotated Doc as the plain JSON object that every output is made from."""

import json
from typing import Any

from spacy.tokens import Doc

from talkturn.transcript import get_column

Record = dict[str, Any]

RECORD_FORMAT = 1
TURN_FIELDS = (
    "speaker",
    "role",
    "role_inferred",
    "text",
    "start",
    "end",
    "topic",
    "topic_confidence",
    "code",
    "subcode",
    "code_confidence",
    "change_talk_next",
    "medications",
    "columns",
)
DOC_FIELDS = ("segments", "topics", "phq9", "pruned", "summary", "mi", "intent")


def to_record(doc: Doc) -> Record:
    """The object that `talkturn analyze --jsonl` prints. What no component gave is None."""
    columns = [get_column(doc, name) for name in TURN_FIELDS]
    turns = [dict(zip(TURN_FIELDS, row, strict=True)) for row in zip(*columns, strict=True)]
    return {
        "id": doc._.id,
        "source": doc._.source,
        "turns": turns,
        **{name: doc._.get(name) for name in DOC_FIELDS},
        "format": RECORD_FORMAT,
    }


def to_json(value: Any) -> str:
    """One line of ASCII, which no terminal, locale or line splitter can misread."""
    return json.dumps(value, allow_nan=False)
