"""WebVTT and SRT: timed cues, with speakers as `<v Name>` (Teams) or `Name:` (Zoom)."""

import html
import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from pathlib import Path

from talkturn.errors import InputError
from talkturn.transcript import Turn
from talkturn.transcript.names import Likeness, likeness
from talkturn.transcript.times import parse_time
from talkturn.transcript.turns import join_segments
from talkturn.transcript.typed import find_speakers
from talkturn.transcript.typed.prefixes import Prefix, find_prefixes, plain_spaces

_CLOCK = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,]\d{1,9})?"
TIMING = re.compile(
    rf"^[ \t]*+({_CLOCK}) *-{{1,2}}> *({_CLOCK})(?: +\w+:\S+)*[ \t]*$", re.MULTILINE
)
VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?(?:[ \t]([^<>\n]{0,200}))?>")
# Only the formats' own tags, so that `<5 a day` stays.
MARKUP = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt)(?:[. ][^<>\n]{0,200})?>|<[\d:.]{5,14}>|\{\\\w{1,8}\}", re.I
)
NOT_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
ANY_LABEL = re.compile(r"([^:\n]{1,60}): ")


def read_cues(text: str, path: Path) -> list[Turn]:
    segments = [part for cue in _cues(plain_spaces(text), path) for part in _voices(cue)]
    if not any(segment.speaker for segment in segments):
        segments = _headed_speakers(segments) or _typed_speakers(segments)
    speaker = None
    for segment in segments:
        speaker = segment.speaker = segment.speaker or speaker
        segment.text = " ".join(segment.text.split())
    return join_segments(segment for segment in segments if segment.text)


def _cues(text: str, path: Path) -> list[Turn]:
    timings = list(TIMING.finditer(text))
    good = {timing.start() for timing in timings}
    for arrow in re.finditer(r"^[ \t]*+\d[^ \t\n]{0,20} *-->", text, re.MULTILINE):
        if arrow.start() not in good:
            line = text.count("\n", 0, arrow.start()) + 1
            raise InputError(
                path, "a cue's times are not as in 00:01:02.500 --> 00:01:04.000", line
            )
    if not timings and text.split() != ["WEBVTT"]:
        raise InputError(path, "there is no cue with times, as in 00:01:02.500 --> 00:01:04.000")
    cues = []
    numbered = bool(timings) and text[: timings[0].start()].strip().isdigit()
    for number, timing in enumerate(timings, 1):
        is_last = number == len(timings)
        body = text[timing.end() : len(text) if is_last else timings[number].start()]
        if not is_last:
            body = _without_identifier(body, str(number + 1) if numbered else None)
        blocks = re.split(r"\n[ \t]*\n", body)
        said = "\n".join(blocks[:1] + [b for b in blocks[1:] if not NOT_CUE.match(b.lstrip())])
        cues.append(Turn(None, said.strip(), parse_time(timing[1]), parse_time(timing[2])))
    return cues


def _without_identifier(body: str, number: str | None) -> str:
    """The next cue's identifier stands just above its times, after a blank line as a rule."""
    rest, _, line = body.removesuffix("\n").rpartition("\n")
    after_gap = "\n" in rest and not rest.rpartition("\n")[2].strip()
    if after_gap or line.strip() == number:
        return rest
    rest, _, line = body.rstrip().rpartition("\n")  # A file with every line end doubled.
    return rest if line.strip() == number and rest.endswith("\n") else body


def _voices(cue: Turn) -> list[Turn]:
    parts = [None, *VOICE.split(cue.text)]
    return [
        Turn(html.unescape(name or "").strip() or None, _plain(said), cue.start, cue.end)
        for name, said in zip(parts[::2], parts[1::2], strict=True)
        if said
    ]


def _plain(text: str) -> str:
    """Only entities with their semicolon: `this&not that` is speech."""
    return re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), MARKUP.sub("", text))


def _headed_speakers(cues: list[Turn]) -> list[Turn]:
    """Teams once wrote the name on a line of its own in each cue."""
    parts = [cue.text.partition("\n") for cue in cues]
    names = {name.strip() for name, _, _ in parts}
    is_headed = all(said for _, _, said in parts) and all(map(_is_heading_name, names))
    if not is_headed or (len(names) == len(cues) and not all(" " in name for name in names)):
        return []
    return [
        Turn(name.strip(), said, cue.start, cue.end)
        for cue, (name, _, said) in zip(cues, parts, strict=True)
    ]


def _is_heading_name(line: str) -> bool:
    return likeness(line) >= Likeness.NAME and ":" not in line and line[-1] not in ".,?!]"


def _typed_speakers(cues: list[Turn]) -> list[Turn]:
    """Split the cues at speakers' prefixes, which are judged over the whole file."""
    text = "".join(f"{cue.text}\n" for cue in cues)
    starts = list(accumulate((len(cue.text) + 1 for cue in cues), initial=0))
    prefixes = {p.first: p for p in find_speakers(text, find_prefixes(text)) if p.style != "bare"}
    labels = [label for start in starts if (label := ANY_LABEL.match(text, start))]
    # Zoom names every cue, and a name there may be anything: `iPhone (2)`, a phone number.
    if len(labels) > max(0.9 * len(cues), 1):
        for label in labels:
            if likeness(label[1]) or len(labels) == len(cues) > 10:
                prefixes.setdefault(label.start(), Prefix(*label.span(), label[1], None, "colon"))
    cuts = sorted({*starts, *prefixes})
    segments = []
    for first, stop in pairwise(cuts):
        cue, prefix = cues[bisect_right(starts, first) - 1], prefixes.get(first)
        name, first = (prefix.name, prefix.end) if prefix else (None, first)
        segments.append(Turn(name, text[first:stop], cue.start, cue.end))
    return segments
