"""From turn topics to the visit's segments and totals."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from spacy.tokens import Doc

from talkturn.transcript import get_column
from talkturn.transcript.times import turn_seconds


def find_segments(topics: Sequence[str | None]) -> list[dict[str, Any]]:
    """Runs of one topic, by their first and last turns."""
    segments = []
    for topic, run in groupby(range(len(topics)), topics.__getitem__):
        turns = list(run)
        segments.append({"topic": topic, "first": turns[0], "last": turns[-1]})
    return segments


def topic_totals(doc: Doc) -> dict[str, dict[str, Any]]:
    """Turns, words and seconds of each topic. Seconds are None where no turn of it is timed."""
    lengths = turn_seconds(get_column(doc, "start"), get_column(doc, "end"))
    totals: dict[str, dict[str, Any]] = {}
    for topic, text, seconds in zip(
        get_column(doc, "topic"), get_column(doc, "text"), lengths, strict=True
    ):
        if topic is not None:
            total = totals.setdefault(topic, {"turns": 0, "words": 0, "seconds": None})
            total["turns"] += 1
            total["words"] += len(text.split())
            if seconds is not None:
                total["seconds"] = round((total["seconds"] or 0) + seconds, 3)
    return totals
