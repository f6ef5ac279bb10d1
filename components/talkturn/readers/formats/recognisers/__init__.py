"""The JSON of speech recognisers: one reader, and a small mapping for each maker's layout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

from talkturn.readers.formats.recognisers.layouts import LAYOUTS, JsonLayout
from talkturn.readers.repairs import finish_sentences, from_milliseconds
from talkturn.readers.tables.rows import cell_text
from talkturn.transcript import Turn
from talkturn.transcript.times import parse_time
from talkturn.transcript.turns import SENTENCE_ENDS, join_segments

MAKERS = "Whisper, whisper.cpp, AssemblyAI, Deepgram, Google, Azure or AWS"
PAUSE_SECONDS = 1.0
# What Whisper's plainest answer may hold.
TEXT_ALONE = {"text", "language", "duration", "task", "usage"}
_ISO_DURATION = re.compile(r"PT(?:(\d{1,3})H)?(?:(\d{1,4})M)?(?:(\d{1,6}(?:\.\d+)?)S)?")


def read_recognised(data: Any) -> list[Turn] | None:
    """None if the JSON is not laid out as a recogniser's."""
    data = _plain_keys(data)
    if isinstance(data, list) and isinstance(_get(data, "0.words"), list):
        data = {"segments": data}
    if not isinstance(data, dict) or "turns" in data:
        return None
    if "text" in data and TEXT_ALONE.issuperset(data):
        data = {"segments": [data]}
    for layout in LAYOUTS.values():
        with suppress(TypeError, AttributeError, LookupError, ValueError, OverflowError):
            if (found := _get(data, layout.items)) is not None:
                return _read(layout.prepare(found) if layout.prepare else found, layout)
    return None


def _plain_keys(data: Any) -> Any:
    """Client libraries write `speakerTag` as `speaker_tag`."""
    if isinstance(data, dict):
        return {_plain_key(key): _plain_keys(value) for key, value in data.items()}
    return [_plain_keys(value) for value in data] if isinstance(data, list) else data


@lru_cache(maxsize=1024)
def _plain_key(key: str) -> str:
    return key.strip().lower().replace("_", "")


@lru_cache(maxsize=128)
def _steps(paths: str) -> list[list[str | int]]:
    return [[0 if step == "0" else step for step in path.split(".")] for path in paths.split("|")]


def _get(data: Any, paths: str) -> Any:
    for path in _steps(paths):
        value = data
        for step in path:
            if isinstance(value, dict):
                value = value.get(step)
            else:
                value = value[0] if step == 0 and isinstance(value, list) and value else None
        if value is not None and value != "" and value != []:
            return value
    return None


def _read(items: list[dict[str, Any]], layout: JsonLayout) -> list[Turn]:
    texts = [_get(item, layout.text) for item in items]
    if not any(texts) or any(isinstance(text, list | dict) for text in texts):
        raise LookupError
    channels: defaultdict[str, list[Turn]] = defaultdict(list)
    changes = set()
    for item, text in zip(items, texts, strict=True):
        if said := " ".join(cell_text(text).split()):
            start, end = (_seconds(_get(item, at), layout) for at in (layout.start, layout.end))
            if layout.duration and start is not None:
                end = round(start + (_seconds(_get(item, layout.duration), layout) or 0), 7)
            segment = Turn(cell_text(_get(item, layout.speaker)) or None, said, start, end)
            channels[cell_text(_get(item, layout.channel))].append(segment)
            if item.get("speakerturnnext"):
                changes.add(id(segment))
    if layout.per_second is None:
        from_milliseconds([segment for channel in channels.values() for segment in channel])
    segments = _mix(channels)
    _share_sentences(segments)
    cuts = [0, *(n for n, segment in enumerate(segments, 1) if id(segment) in changes), None]
    return [turn for first, end in pairwise(cuts) for turn in join_segments(segments[first:end])]


def _seconds(value: Any, layout: JsonLayout) -> float | None:
    if isinstance(value, dict):  # Google's Duration, as its client libraries write it.
        return float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
    if isinstance(value, str) and (parts := _ISO_DURATION.fullmatch(value)):
        return sum(
            float(n or 0) * unit for n, unit in zip(parts.groups(), (3600, 60, 1), strict=True)
        )
    seconds = value if isinstance(value, int | float) else parse_time(cell_text(value))
    return (
        seconds / (layout.per_second or 1) if seconds is not None and 0 <= seconds < 1e15 else None
    )


def _mix(channels: dict[str, list[Turn]]) -> list[Turn]:
    """The channels' phrases in order of time. A recording in stereo has each phrase twice."""
    distinct = {tuple(segment.text for segment in found): name for name, found in channels.items()}
    if len(distinct) < 2:
        return next(iter(channels.values()), [])
    voices = [{segment.speaker for segment in channels[name]} for name in distinct.values()]
    is_named = sum(map(len, voices)) == len(set().union(*voices) - {None})
    phrases: list[Turn] = []
    for name, speakers in zip(distinct.values(), voices, strict=True):
        label = f"channel {name}" if name.isdigit() else name
        for segment in () if is_named else channels[name]:
            segment.speaker = f"{label}/{segment.speaker}" if len(speakers) > 1 else label
        phrases += _phrases(channels[name])
    return sorted(phrases, key=lambda p: (p.end or 0) if p.start is None else p.start)


def _phrases(words: list[Turn]) -> Iterator[Turn]:
    """Channels overlap. Cutting at pauses and full stops keeps a `mm-hm` out of a sentence."""
    phrase: list[Turn] = []
    for word in words:
        if phrase and (
            phrase[-1].text.endswith(SENTENCE_ENDS)
            or word.start is None
            or word.start - (phrase[-1].end or word.start) > PAUSE_SECONDS
        ):
            yield from join_segments(phrase)
            phrase = []
        phrase.append(word)
    yield from join_segments(phrase)


def _share_sentences(segments: list[Turn]) -> None:
    """A segment with no speaker has that of the rest of its sentence. A new one may be anyone's."""
    finish_sentences(segments, is_guess=True)
    if any(segment.text.endswith(SENTENCE_ENDS) for segment in segments):
        for later, earlier in pairwise(reversed(segments)):
            if not earlier.speaker and not earlier.text.endswith(SENTENCE_ENDS):
                earlier.speaker = later.speaker
