"""Keeping turns on their words when a Doc is retokenized, or cut out with `Span.as_doc`.

Characters are what is stored. Token indices follow from them, and are worked out again once the
tokens have changed.
"""

import struct
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
import srsly
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, SpanGroup

KEY = "talkturn"
# `as_doc` shifts the offset in a key of this form, so it tells where a part was cut from.
ORIGIN: Any = ("._.", "talkturn_origin", 0, None)
# In `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
SAVED_SPAN = struct.Struct(">QQQllll")
# What still holds of a turn that was cut short.
NOT_POSITIONS = ("columns", "topic_probs", "code_probs")


def token_ranges(
    doc: Doc, start_chars: Sequence[int] | np.ndarray, end_chars: Sequence[int] | np.ndarray
) -> tuple[list[int], list[int]]:
    """The first and end tokens that cover each range of characters. No range comes out empty."""
    token_starts = doc.to_array(IDX).astype(np.int64)
    firsts = np.maximum(token_starts.searchsorted(start_chars, side="right") - 1, 0)
    return firsts.tolist(), np.maximum(token_starts.searchsorted(end_chars), firsts + 1).tolist()


def place_turns(doc: Doc) -> None:
    """Work out the turns' tokens and spans from their characters."""
    stored = doc.user_data[KEY]
    columns = stored["columns"]
    offsets = np.array(columns["offset"], dtype=np.int64)
    ends = offsets + np.fromiter(map(len, columns["text"]), np.int64, len(offsets))
    firsts, stops = token_ranges(doc, offsets, ends)
    columns["first_token"], columns["end_token"] = firsts, stops
    stored["size"] = _size(doc)
    doc.user_data[ORIGIN] = True
    doc.spans["turns"] = [Span(doc, *tokens) for tokens in zip(firsts, stops, strict=True)]
    _watch(doc)


def follow_tokens(doc: Doc, *, exact: bool = False) -> None:
    """`exact` also sees a merge and a split that cancel out, at the cost of a pass over the Doc."""
    stored = doc.user_data[KEY]
    if "size" not in stored:  # An early Doc.
        if exact:
            place_turns(doc)
        return
    size = stored["size"]
    if size[0] != len(doc) or (exact and list(size) != _size(doc)):
        if ORIGIN not in doc.user_data or size[1] != _characters(doc):
            _keep_part(doc)
        doc.user_data[KEY]["retokenized"] = True
        doc.user_data[KEY]["size"] = _size(doc)
        _move_spans(doc)
        place_turns(doc)
    elif exact:
        if "turns" not in doc.spans:  # The whole Doc, through `as_doc`.
            _keep_part(doc)
            place_turns(doc)
        _watch(doc)


def is_retokenized(doc: Doc) -> bool:
    """Whether a token may hold several words."""
    return doc.user_data[KEY].get("retokenized", False)


def _characters(doc: Doc) -> int:
    return (last := doc[-1]).idx + len(last) + len(last.whitespace_) if len(doc) else 0


def _size(doc: Doc) -> list[int]:
    return [len(doc), _characters(doc), int(doc.to_array(IDX).sum())]


def _move_spans(doc: Doc) -> None:
    """spaCy leaves a group's spans at their old token indices, where it may refuse to make them.

    Their characters still hold, and can be read in the group's saved form.
    """
    for name, group in list(doc.spans.items()):
        saved = srsly.msgpack_loads(group.to_bytes())
        spans = [SAVED_SPAN.unpack(span) for span in saved["spans"]]
        ranges = token_ranges(doc, [span[5] for span in spans], [span[6] for span in spans])
        moved = [
            Span(doc, first, end, label, kb_id=kb_id, span_id=span_id)
            for (span_id, kb_id, label, *_), first, end in zip(spans, *ranges, strict=True)
        ]
        doc.spans[name] = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=moved)


def _keep_part(doc: Doc) -> None:
    """Keep the turns that lie in this part of a Doc. The whole Doc's columns are left alone."""
    origins = [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ORIGIN[:2]]
    shift = origins[0][2] if origins else 0
    for key in origins:
        del doc.user_data[key]
    stored, text = doc.user_data[KEY], doc.text
    whole = stored["columns"]
    columns: dict[str, list[Any]] = {name: [] for name in whole}
    for turn, (offset, said) in enumerate(zip(whole["offset"], whole["text"], strict=True)):
        start, end = max(offset + shift, 0), min(offset + shift + len(said), len(text))
        if start > end or start == len(text) or (said and start == end):
            continue
        is_cut = end - start < len(said)
        for name, values in whole.items():
            is_stale = isinstance(values[turn], list | tuple | dict) and name not in NOT_POSITIONS
            columns[name].append(None if is_cut and is_stale else values[turn])
        columns["offset"][-1], columns["text"][-1] = start, text[start:end]
    labels = dict(stored["labels"])
    doc.user_data[KEY] = {"format": stored["format"], "columns": columns, "labels": labels}


class _FollowingGroups(dict[str, SpanGroup]):
    """The store behind `doc.spans`. No component of ours may run after `merge_entities`."""

    def __init__(self, doc: Doc) -> None:
        super().__init__(doc.spans.data)
        self._doc = weakref.ref(doc)

    def __getitem__(self, name: str) -> SpanGroup:
        doc = self._doc()
        if doc is not None and KEY in doc.user_data:
            follow_tokens(doc)
        return super().__getitem__(name)


def _watch(doc: Doc) -> None:
    if not isinstance(doc.spans.data, _FollowingGroups):
        doc.spans.data = _FollowingGroups(doc)
