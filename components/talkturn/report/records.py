"""An annotated Doc as the plain JSON object that every output is made from."""

import json
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from talkturn.about import __version__
from talkturn.errors import InputError
from talkturn.study.metadata import constant_columns, join_metadata
from talkturn.transcript import ROLES, get_column, get_probs, has_column
from talkturn.transcript.columns import probs_labels

Record = dict[str, Any]

RECORD_FORMAT = 1
RESULTS = "results.jsonl"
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
    "utterances",
    "entities",
    "predicted",
    "columns",
)
DOC_FIELDS = ("segments", "topics", "phq9", "pruned", "summary", "mi", "intent", "facts", "notices")


def to_record(doc: Doc) -> Record:
    """The object that `talkturn analyze --jsonl` prints. What no component gave is None."""
    columns = [get_column(doc, name) for name in TURN_FIELDS]
    turns = [dict(zip(TURN_FIELDS, row, strict=True)) for row in zip(*columns, strict=True)]
    return {
        "id": unicode_name(doc._.id),
        "source": unicode_name(doc._.source),
        "turns": turns,
        **{name: doc._.get(name) for name in DOC_FIELDS},
        "metadata": constant_columns([turn["columns"] for turn in turns]),
        "labels": _labels(doc),
        "version": __version__,
        "format": RECORD_FORMAT,
    }


def with_context(record: Record, *, source: str | None, metadata: dict[str, Any]) -> Record:
    """Where it lies and its row of a metadata table, which change nothing else of a result."""
    own = constant_columns([turn["columns"] for turn in record["turns"]])
    return record | {"source": unicode_name(source), "metadata": join_metadata(own, metadata)}


def upgraded(record: Record) -> Record:
    """With None for each field that came after the release that wrote it."""
    if "version" in record:
        return record
    turns = [dict.fromkeys(TURN_FIELDS) | turn for turn in record["turns"]]
    added = {"metadata": constant_columns([turn["columns"] for turn in turns]), "version": None}
    return dict.fromkeys(DOC_FIELDS) | record | added | {"turns": turns}


def to_json(value: Any) -> str:
    """One line of ASCII, which no terminal, locale or line splitter can misread."""
    return json.dumps(value, allow_nan=False)


def read_records(path: str | Path) -> Iterator[Record]:
    """The records in a file of them, or in the folder that `analyze --out` wrote."""
    path = Path(path, RESULTS) if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise InputError(path, "there are no results here. Write them with talkturn analyze --out")
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                record = json.loads(line)
                record = upgraded(record) if record["format"] <= RECORD_FORMAT else None
            except (ValueError, KeyError, TypeError):
                raise InputError(path, "this is not a result of talkturn analyze", number) from None
            if record is None:
                raise InputError(path, "a newer talkturn wrote this; upgrade talkturn", number)
            yield record


def unicode_name(name: Any) -> str | None:
    """A file's name can hold bytes that are no text, which pandas and Spark would refuse."""
    return None if name is None else str(name).encode(errors="backslashreplace").decode()


def _labels(doc: Doc) -> dict[str, Any]:
    """What a reviewer can choose from. Each role has its own codes."""
    labels: dict[str, Any] = {"topic": None, "code": None}
    if has_column(doc, "topic_probs"):
        labels["topic"] = probs_labels(doc, "topic")
    if has_column(doc, "code_probs"):
        codes, probs = get_probs(doc, "code")
        roles = get_column(doc, "role")
        labels["code"] = {
            role: list(compress(codes, probs[[own == role for own in roles]].any(axis=0).flat))
            for role in ROLES
            if role in roles
        }
    return labels
