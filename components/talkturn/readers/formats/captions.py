"""WebVTT and SRT: timed cues, with speakers as `<v Name>` (Teams) or `Name:` (Zoom)."""

import html
import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.readers.formats.repeated_cues import SOMEONE_ELSE, Cue, drop_repeats
from talkturn.readers.repairs import CARRIED, carry_speakers, finish_sentences
from talkturn.transcript import Turn
from talkturn.transcript.names import Likeness, likeness
from talkturn.transcript.times import parse_time
from talkturn.transcript.turns import SENTENCE_ENDS, join_segments
from talkturn.transcript.typed import TITLE_SET_ASIDE, find_speakers, speaker_changes
from talkturn.transcript.typed.colonless_labels import NO_COLON
from talkturn.transcript.typed.margins import is_speech
from talkturn.transcript.typed.prefixes import Prefix, find_prefixes, plain_spaces

_CLOCK = r"-?\d{1,4}(?::-?\d{1,2}){1,3}(?:[.,]-?\d{1,9})?"
TIMING = re.compile(
    rf"^[ \t]*+({_CLOCK})[ \t]*-{{1,2}}>[ \t]*({_CLOCK})(?:[ \t]+\w+:\S+)*[ \t]*$", re.MULTILINE
)
ARROW = re.compile(r"^[ \t]*+(?:\d[^ \t\n]{0,20}|\S{0,20}\d:\d\S{0,20}) *-->", re.MULTILINE)
VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?(?:[ \t]([^<>\n]{0,200}))?>")
# Only the formats' own tags, so that `<5 a day` stays.
MARKUP = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt)(?:[. ][^<>\n]{0,200})?>|<[\d:.]{5,14}>|\{\\\w{1,8}\}", re.I
)
ENTITY = re.compile(r"&#?\w{1,30};")
NOT_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
ANY_LABEL = re.compile(r"([^:\n]{1,60}): ")
# Webex names the speaker in the cue's identifier.
NAMED_CUE = re.compile(r'^\d+ "([^"<>\n]{1,200})" \(\d+\) *\n(.*-->.*\n)', re.MULTILINE)
BRACKETED_LINE = re.compile(r"\A\(([^()\n]{1,80})\)(?= *\n)")
# In subtitles, a dash that opens a line marks another speaker.
DASH = re.compile(r"^[-–] ?(?=[A-Z])", re.MULTILINE)


def read_cues(text: str, path: Path) -> list[Turn]:
    text = NAMED_CUE.sub(r"\n\2<v \1>", plain_spaces(text))
    timings = _timings(text, path)
    timed = _cues(text, timings)
    if has_voices := any(name.strip() for name in VOICE.findall(text)):
        parts = [_voices(cue) for cue in timed]
    else:
        plain = [replace(cue, text=_plain(cue.text)) for cue in timed]
        parts = _headed_speakers(plain) or _typed_speakers(plain)
    drop_repeats([Cue(cue.text, part) for cue, part in zip(timed, parts, strict=True)])
    segments = _spoken([segment for part in parts for segment in part])
    names = [segment.speaker for segment in segments]
    # Some files name a speaker only where it changes. A voice tag ends with its cue.
    names_changes = not has_voices and not any(a and a == b for a, b in pairwise(names))
    finish_sentences(segments, is_guess=not names_changes)
    if names_changes:
        carry_speakers(segments, between_own_turns=False)
    turns = _join(segments)
    if turns and _has_spoken_preamble(text[: timings[0].start()]):
        turns[0].guesses += (TITLE_SET_ASIDE,)
    return turns


def _spoken(segments: list[Turn]) -> list[Turn]:
    """Those with words. A repeat gives only its time."""
    spoken: list[Turn] = []
    for segment in segments:
        segment.text = " ".join(segment.text.split())
        if segment.text:
            spoken.append(segment)
        elif spoken and segment.speaker and segment.speaker == spoken[-1].speaker:
            spoken[-1].end = segment.end
    return spoken


def _join(segments: list[Turn]) -> list[Turn]:
    turns = join_segments(segments)
    for turn in turns:
        if turn.speaker and turn.speaker.startswith(SOMEONE_ELSE):
            turn.speaker, turn.guesses = None, tuple(set(turn.guesses) - {CARRIED})
    return turns


def _has_spoken_preamble(text: str) -> bool:
    blocks = [block for block in re.split(r"\n[ \t]*\n", text) if not NOT_CUE.match(block.lstrip())]
    lines = (line for block in blocks for line in block.splitlines())
    return any(_is_said(line) for line in lines if not line.startswith("WEBVTT"))


def _is_said(line: str) -> bool:
    """For a line where a header or a cue's identifier belongs."""
    line = line.strip()
    return (" " in line or line.endswith(SENTENCE_ENDS)) and is_speech(line)


def _timings(text: str, path: Path) -> list[re.Match[str]]:
    timings = list(TIMING.finditer(text))
    good = {timing.start() for timing in timings}
    for arrow in ARROW.finditer(text):
        if arrow.start() not in good:
            cause = "a cue's times are not as in 00:01:02.500 --> 00:01:04.000"
            raise InputError(path, cause, text.count("\n", 0, arrow.start()) + 1)
    if not timings and text.split() != ["WEBVTT"]:
        raise InputError(path, "there is no cue with times, as in 00:01:02.500 --> 00:01:04.000")
    return timings


def _cues(text: str, timings: list[re.Match[str]]) -> list[Turn]:
    cues = []
    numbered = bool(timings) and text[: timings[0].start()].strip().isdigit()
    for number, timing in enumerate(timings, 1):
        is_last = number == len(timings)
        body = text[timing.end() : len(text) if is_last else timings[number].start()]
        if not is_last:
            body = _without_identifier(body, str(number + 1) if numbered else None)
        blocks = re.split(r"\n[ \t]*\n", body)
        said = "\n".join(blocks[:1] + [b for b in blocks[1:] if not NOT_CUE.match(b.lstrip())])
        start, end = (0.0 if "-" in time else parse_time(time) for time in timing.groups())
        cues.append(Turn(None, said.strip(), start, end))
    return cues


def _without_identifier(body: str, number: str | None) -> str:
    """The next cue's identifier stands just above its times, after a blank line as a rule."""
    rest, _, line = body.removesuffix("\n").rpartition("\n")
    after_gap = "\n" in rest and not rest.rpartition("\n")[2].strip()
    if (after_gap and not _is_said(line)) or line.strip() == number:
        return rest
    rest, _, line = body.rstrip().rpartition("\n")  # A file with every line end doubled.
    return rest if line.strip() == number and rest.endswith("\n") else body


def _voices(cue: Turn) -> list[Turn]:
    parts: list[Any] = [None, *VOICE.split(cue.text)]
    label = ANY_LABEL.match(cue.text) if len(parts) == 2 else None
    if label and likeness(label[1]) == Likeness.SURE:
        parts = [label[1], cue.text[label.end() :]]
    return [
        Turn(html.unescape(name or "").strip() or None, _plain(said), cue.start, cue.end)
        for name, said in zip(parts[::2], parts[1::2], strict=True)
        if said.strip()
    ]


def _plain(text: str) -> str:
    """Only entities with their semicolon: `this&not that` is speech."""
    if "<" in text or "{" in text:
        text = MARKUP.sub("", text)
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _headed_speakers(cues: list[Turn]) -> list[list[Turn]]:
    """The name has a line of its own in each cue, and may be in brackets."""
    parts = [BRACKETED_LINE.sub(r"\1", cue.text).partition("\n") for cue in cues]
    names = {name.strip() for name, _, _ in parts}
    is_headed = all(said for _, _, said in parts) and all(map(_is_heading_name, names))
    if not is_headed or (len(names) == len(cues) and not all(" " in name for name in names)):
        return []
    return [
        [Turn(name.strip(), said, cue.start, cue.end)]
        for cue, (name, _, said) in zip(cues, parts, strict=True)
    ]


def _is_heading_name(line: str) -> bool:
    return likeness(line) >= Likeness.NAME and ":" not in line and line[-1] not in ".,?!]"


def _typed_speakers(cues: list[Turn]) -> list[list[Turn]]:
    """Split the cues at speakers' prefixes, which are judged over the whole file."""
    text = "".join(f"{cue.text}\n" for cue in cues)
    starts = list(accumulate((len(cue.text) + 1 for cue in cues), initial=0))
    speakers = find_speakers(text, find_prefixes(text))
    # A name alone on its line, or with a time, is a short line of speech here.
    speakers = [p for p in speakers if p.style != "bare" or text[p.end : p.end + 1] != "\n"]
    openings = set(starts)
    speakers = [p for p in speakers if p.guess != NO_COLON or p.first in openings]
    prefixes = {prefix.first: prefix for prefix in speakers}
    labels = [label for start in starts if (label := ANY_LABEL.match(text, start))]
    # Zoom names every cue, and a name there may be anything: `iPhone (2)`, a phone number.
    if len(labels) > max(0.9 * len(cues), 1):
        for label in labels:
            if likeness(label[1]) or len(labels) == len(cues) > 10:
                prefixes.setdefault(label.start(), Prefix(*label.span(), label[1], None, "colon"))
    dashes = (
        [] if prefixes else [Prefix(*d.span(), None, None, "change") for d in DASH.finditer(text)]
    )
    for change in speaker_changes(text, speakers) + dashes:
        prefixes.setdefault(change.first, change._replace(name=f"{SOMEONE_ELSE}{change.first}"))
    parts: list[list[Turn]] = [[] for _ in cues]
    name = None
    for first, stop in pairwise(sorted({*starts, *prefixes})):
        number, prefix = bisect_right(starts, first) - 1, prefixes.get(first)
        name, first = (prefix.name, prefix.end) if prefix else (name, first)
        guesses = (prefix.guess,) if prefix and prefix.guess else ()
        cue, said = cues[number], text[first:stop]
        parts[number].append(Turn(name, said, cue.start, cue.end, guesses=guesses))
        name = None if said.strip() else name  # A name may end a cue, and its speech open the next.
    return parts
