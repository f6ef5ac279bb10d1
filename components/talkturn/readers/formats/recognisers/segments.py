"""The lists of segments or words that take more than a path to reach.

A layout that is not theirs raises `LookupError`, `TypeError` or `AttributeError`.
"""

from bisect import bisect_right
from typing import Any

from talkturn.transcript.times import parse_time

Item = dict[str, Any]


def whisper(segments: list[Item]) -> list[Item]:
    """WhisperX also gives speakers to words, but none to numerals."""
    items = []
    for segment in segments:
        words = [w | {"text": w.get("word", w.get("text"))} for w in segment.get("words") or ()]
        said = " ".join(str(word["text"]) for word in words)
        text = (segment.get("text") or said) if words else segment["text"]
        speakers = [word["speaker"] for word in words if word.get("speaker") is not None]
        # The aligner may drop words, so the segment's own text stands unless they are all there.
        if len(set(speakers)) > 1 and said.split() == text.split():
            items += _carry(words, "speaker")
        else:
            own = segment.get("speaker")
            items.append(
                segment
                | {"text": text, "speaker": speakers[0] if own is None and speakers else own}
            )
    return items


def whisper_cpp(segments: list[Item]) -> list[Item]:
    """Short segments may part a word. Only one that starts a word opens with a space."""
    items: list[Item] = []
    has_spaces = 2 * sum(segment["text"].startswith(" ") for segment in segments) > len(segments)
    for segment in segments:
        speaker = None if segment.get("speaker") == "?" else segment.get("speaker")
        goes_on = has_spaces and items and not segment["text"].startswith(" ")
        if goes_on and items[-1]["speaker"] == speaker:
            items[-1]["text"] += segment["text"]
        else:
            items.append(segment | {"speaker": speaker})
    return items


def deepgram(channels: list[Item]) -> list[Item]:
    best = [channel["alternatives"][0] for channel in channels]
    return [
        word | {"channel": number}
        for number, found in enumerate(best)
        for word in found.get("words") or [found]
    ]


def google(results: list[Item] | Item) -> list[Item]:
    if isinstance(results, dict):  # A batch, by the address of its one recording.
        [file] = results.values()
        results = file.get("inlineresult", file)["transcript"]["results"]
    if not any("alternatives" in result for result in results):
        raise LookupError
    best = [result | result["alternatives"][0] for result in results if result.get("alternatives")]

    def has_speakers(result: Item) -> bool:
        return any(w.get("speakerlabel") or w.get("speakertag") for w in result.get("words", ()))

    # With speakers, the first version of the service repeats every word in its last result.
    spoken = [word["word"] for result in best[:-1] for word in result.get("words", ())]
    last = [word["word"] for word in best[-1].get("words", ())]
    repeats = not any(map(has_speakers, best[:-1])) or last[: len(spoken)] == spoken
    if has_speakers(best[-1]) and repeats:
        best = best[-1:]
    items = []
    for result in best:
        words = result.get("words") or [{}]
        whole = {**words[0], **words[-1], **result, "word": None}
        whole |= {key: words[0][key] for key in ("starttime", "startoffset") if key in words[0]}
        for item in words if has_speakers(result) else [whole]:
            tags = {"speakertag": item.get("speakertag") or None}
            items.append(item | tags | {"channeltag": result.get("channeltag")})
    return [item for item in items if item.get("word") or item.get("transcript")]


def aws(results: Item) -> list[Item]:
    """Speakers are on the items, in `speaker_labels`, or by channel."""
    channels = (results.get("channellabels") or {}).get("channels")
    labels = results.get("speakerlabels") or {}
    if channels and not labels:
        return [
            word | {"channellabel": channel["channellabel"]}
            for channel in channels
            for word in _aws_words(channel["items"])
        ]
    if not results.get("items"):
        return [{"text": part["transcript"]} for part in results["transcripts"]]
    words = _aws_words(results["items"])
    segments = (labels[0] if isinstance(labels, list) else labels).get("segments", ())
    spans = sorted(segments, key=_start)
    starts = list(map(_start, spans))
    by_time = {_start(item): item for span in spans for item in span.get("items", ())}
    for word in words:
        if spans and not word.get("speakerlabel") and "starttime" in word:
            around = spans[max(bisect_right(starts, _start(word)) - 1, 0)]
            word["speakerlabel"] = (around | by_time.get(_start(word), {}))["speakerlabel"]
    return _carry(words, "speakerlabel")


def _start(item: Item) -> float:
    return parse_time(str(item.get("starttime"))) or 0


def _aws_words(items: list[Item]) -> list[Item]:
    """Punctuation has no time, and goes with the word before it."""
    words: list[Item] = []
    for item in items:
        text = item["alternatives"][0]["content"]
        if item.get("type") == "punctuation" and words:
            words[-1]["text"] += text
        else:
            words.append(item | {"text": text})
    return words


def _carry(words: list[Item], key: str) -> list[Item]:
    """A word with no speaker has the one before it, or at the start the one after."""
    speaker = next((word[key] for word in words if word.get(key) is not None), None)
    for word in words:
        speaker = word[key] = speaker if word.get(key) is None else word[key]
    return words
