"""Every `turn._.x` and `doc._.x`. Getters are partials because lambdas do not pickle."""

from bisect import bisect_left
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from talkturn.errors import TalkturnError
from talkturn.transcript import columns

TURN_VALUES = (
    "speaker",
    "role",
    "role_inferred",
    "start",
    "end",
    "columns",
    "english",
    "topic",
    "topic_confidence",
    "code",
    "code_confidence",
    "subcode",
    "change_talk_next",
    "medications",
    "utterances",
)
TURN_PROBABILITIES = ("topic", "code")
DOC_VALUES = (
    "id",
    "source",
    "segments",
    "topics",
    "mi",
    "phq9",
    "pruned",
    "summary",
    "intent",
    "facts",
    "notices",
)


def _turn_index(span: Span) -> int | None:
    if not columns.has_turns(span.doc):
        return None
    stored = columns.stored_columns(span.doc)
    firsts, ends = stored["first_token"], stored["end_token"]
    index = bisect_left(firsts, span.start)
    is_turn = index < len(firsts) and (firsts[index], ends[index]) == (span.start, span.end)
    return index if is_turn else None


def _get_value(name: str, span: Span) -> Any:
    index = _turn_index(span)
    if index is None or not columns.has_column(span.doc, name):
        return None
    return columns.stored_columns(span.doc)[name][index]


def _set_value(name: str, span: Span, value: Any) -> None:
    index = _turn_index(span)
    if index is None:
        raise TalkturnError(f"'{name}' can be set only on a span of doc.spans['turns'].")
    stored = columns.stored_columns(span.doc)
    values = stored.get(name)
    if not isinstance(values, list):  # Not yet set, or a tuple out of a DocBin.
        values = stored[name] = columns.get_column(span.doc, name)
    values[index] = value


def _get_probs(name: str, span: Span) -> dict[str, float] | None:
    row = _get_value(f"{name}_probs", span)
    if row is None or not any(row):
        return None
    return dict(zip(columns.probs_labels(span.doc, name), row, strict=True))


def register() -> None:
    for name in TURN_VALUES:
        getter, setter = partial(_get_value, name), partial(_set_value, name)
        Span.set_extension(name, getter=getter, setter=setter, force=True)
    for name in TURN_PROBABILITIES:
        Span.set_extension(f"{name}_probs", getter=partial(_get_probs, name), force=True)
    for name in DOC_VALUES:
        Doc.set_extension(name, default=None, force=True)
