"""The JSON of speech recognisers: Whisper, WhisperX and AWS Transcribe."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.readers.tables.rows import cell_text
from talkturn.transcript import Turn
from talkturn.transcript.times import parse_time
from talkturn.transcript.turns import join_segments

PAUSE_SECONDS = 1.0


def read_recognised(data: Any, path: Path) -> list[Turn] | None:
    """None if the JSON is not a recogniser's."""
    try:
        data = _lower_keys(data)
        if isinstance(data, list) and data and isinstance(data[0].get("words"), list):
            data = {"segments": data}
        if not isinstance(data, dict) or "turns" in data:
            return None
        if "segments" in data:
            return join_segments(_whisper(data["segments"]))
        if isinstance(data.get("results"), dict):
            return join_segments(_aws(data["results"]))
    except (TypeError, AttributeError, LookupError, ValueError):
        raise InputError(
            path, "the JSON is not laid out as Whisper's or AWS Transcribe's"
        ) from None
    return None


def _lower_keys(data: Any) -> Any:
    if isinstance(data, dict):
        return {key.strip().lower(): _lower_keys(value) for key, value in data.items()}
    return [_lower_keys(value) for value in data] if isinstance(data, list) else data


def _seconds(value: Any) -> float | None:
    return parse_time(cell_text(value))


def _carry_speakers(parts: list[Turn], speaker: str | None = None) -> list[Turn]:
    """A part with no speaker has the one before it, or at the start the one after."""
    speaker = speaker or next((part.speaker for part in parts if part.speaker), None)
    for part in parts:
        speaker = part.speaker = part.speaker or speaker
    return parts


def _piece(item: dict[str, Any], text: Any) -> Turn:
    return Turn(
        cell_text(item.get("speaker", item.get("speaker_label"))) or None,
        " ".join(cell_text(text).split()),
        _seconds(item.get("start", item.get("start_time"))),
        _seconds(item.get("end", item.get("end_time"))),
    )


def _whisper(segments: list[dict[str, Any]]) -> list[Turn]:
    parts = []
    for segment in segments:
        words = [_piece(w, w.get("word", w.get("text"))) for w in segment.get("words") or ()]
        said = " ".join(word.text for word in words)
        whole = _piece(segment, (segment.get("text") or said) if words else segment["text"])
        speakers = {word.speaker for word in words} - {None}
        # The aligner may drop words, so the segment's own text stands unless they are all there.
        if len(speakers) > 1 and said.split() == whole.text.split():
            parts += _carry_speakers(words)
        else:
            whole.speaker = whole.speaker or _carry_speakers([*words, whole])[0].speaker
            parts.append(whole)
    return _carry_within_sentences([part for part in parts if part.text])


def _carry_within_sentences(segments: list[Turn]) -> list[Turn]:
    """A segment with no speaker has that of the rest of its sentence. A new one may be anyone's."""
    joined = [pair for pair in pairwise(segments) if not pair[0].text.endswith((".", "?", "!"))]
    for earlier, later in joined:
        later.speaker = later.speaker or earlier.speaker
    for earlier, later in reversed(joined):
        earlier.speaker = earlier.speaker or later.speaker
    return segments


def _aws(results: dict[str, Any]) -> list[Turn]:
    channels = (results.get("channel_labels") or {}).get("channels")
    if channels and not results.get("speaker_labels"):
        phrases = [p for channel in channels for p in _channel_phrases(channel)]
        return sorted(phrases, key=lambda phrase: phrase.start or 0)
    if not results.get("items"):
        texts = [_piece({}, part["transcript"]) for part in results["transcripts"]]
        return [part for part in texts if part.text]
    words = _aws_words(results["items"])
    labels = results.get("speaker_labels") or {}
    labels = labels[0] if isinstance(labels, list) else labels
    spans = sorted((_piece(s, "") for s in labels.get("segments", ())), key=lambda s: s.start or 0)
    starts = [span.start or 0 for span in spans]
    by_time = {
        (word.start, word.end): word.speaker
        for segment in labels.get("segments", ())
        for word in (_piece(item, "") for item in segment.get("items", ()))
    }
    for word in words:
        if spans and not word.speaker and word.start is not None:
            around = spans[max(bisect_right(starts, word.start) - 1, 0)]
            word.speaker = by_time.get((word.start, word.end)) or around.speaker
    return _carry_speakers(words)


def _aws_words(items: list[dict[str, Any]]) -> list[Turn]:
    """Punctuation has no time, and goes with the word before it."""
    words: list[Turn] = []
    for item in items:
        word = _piece(item, item["alternatives"][0]["content"])
        word.speaker = word.speaker or item.get("channel_label")
        if item.get("type") == "punctuation" and words:
            words[-1].text += word.text
        elif word.text:
            words.append(word)
    return words


def _channel_phrases(channel: dict[str, Any]) -> Iterator[Turn]:
    """Channels overlap. Cutting at pauses and full stops keeps a `mm-hm` out of a sentence."""
    phrase: list[Turn] = []
    for word in _aws_words(channel["items"]):
        word.speaker = cell_text(channel["channel_label"])
        if phrase and (
            phrase[-1].text.endswith((".", "?", "!"))
            or (word.start or 0) - (phrase[-1].end or word.start or 0) > PAUSE_SECONDS
        ):
            yield from join_segments(phrase)
            phrase = []
        phrase.append(word)
    yield from join_segments(phrase)
