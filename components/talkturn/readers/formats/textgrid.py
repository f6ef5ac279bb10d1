"""Praat TextGrid, long or short: a tier for each speaker, or a file for each."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers.files import read_text
from talkturn.readers.formats.tiers import Tier, tier_turns
from talkturn.transcript import CLINICIAN, PATIENT, Turn, role_of

# A string or a number, but not a comment or the number in `item [1]`.
VALUE = re.compile(r'!.*|\[\d*\]|("(?:[^"]++|"")*+"|"|-?\d[\d.,]*(?:[eE][-+]?\d+)?)')
# Transcribers' marks, such as PriMock57's <UNSURE>...</UNSURE> and <UNIN/>.
MARK = re.compile(r"</?[A-Za-z_]+ ?/?>")
SPEAKER_ENDING = re.compile(r"(.+)[-_. ]((?:speaker|spk|channel|ch)[-_ ]?\w{1,2}|[a-z]+)", re.I)
NUMBERED = re.compile(r"(speaker|spk|channel|ch)[-_ ]?\w{1,2}", re.I)
NAMELESS_TIERS = {"", "speaker", "speech", "text", "transcript", "transcription", "utterances"}


def _speaker_in_name(path: Path) -> tuple[str, str] | None:
    """`visit3_doctor.TextGrid` gives `visit3` and `Doctor`."""
    match = SPEAKER_ENDING.fullmatch(path.stem) if path.suffix.lower() == ".textgrid" else None
    if match and (role_of(match[2]) or NUMBERED.fullmatch(match[2])):
        return match[1], match[2].capitalize()
    return None


def split_speaker_files(paths: Iterable[Path]) -> dict[Path, tuple[str, tuple[Path, ...]]]:
    """For each file that holds one side of a conversation: its name, and all of its files."""
    groups: defaultdict[tuple[Path, str], dict[Path, str]] = defaultdict(dict)
    for path in paths:
        if found := _speaker_in_name(path):
            groups[path.parent, found[0]][path] = found[1]
    return {
        path: (stem, tuple(sorted(speakers)))
        for (_, stem), speakers in groups.items()
        if {CLINICIAN, PATIENT} <= set(map(role_of, speakers.values()))
        or (len(speakers) > 1 and all(map(NUMBERED.fullmatch, speakers.values())))
        for path in speakers
    }


def read_textgrid(*paths: Path) -> list[Turn]:
    turns = [turn for path in paths for turn in _file_turns(path, alone=len(paths) == 1)]
    return sorted(turns, key=lambda turn: turn.start or 0)


def _file_turns(path: Path, *, alone: bool) -> list[Turn]:
    """The file's name says who speaks where its one tier does not."""
    turns = tier_turns(_read_tiers(path))
    if len(names := {turn.speaker or "" for turn in turns}) == 1:
        tier, (_, speaker) = names.pop(), _speaker_in_name(path) or (None, None)
        agrees = role_of(tier) and role_of(speaker) in (None, role_of(tier))
        if tier.lower() in NAMELESS_TIERS or not (alone or agrees):
            return [replace(turn, speaker=speaker) for turn in turns]
    return turns


def _read_tiers(path: Path) -> list[Tier]:
    """Both forms are one series of strings and numbers. The long form only adds captions."""
    values = iter(value for value in VALUE.findall(read_text(path)) if value)

    def string() -> str:
        if (value := next(values))[0] != '"' or len(value) < 2:
            raise ValueError
        return value[1:-1].replace('""', '"')

    def number() -> float:
        if not math.isfinite(value := float(next(values).replace(",", "."))):
            raise ValueError
        return value

    try:
        if not string().startswith("ooTextFile") or string() != "TextGrid":
            raise ValueError
        tiers = []
        _, _, tier_count = number(), number(), number()
        for _ in range(int(tier_count)):
            kind, name, _, _, count = string(), string(), number(), number(), int(number())
            if kind == "IntervalTier":
                spans = [(number(), number(), MARK.sub("", string())) for _ in range(count)]
                tiers.append(Tier(name.strip(), [(said, start, end) for start, end, said in spans]))
            else:
                for _ in range(count):
                    number(), string()
        if next(values, None):
            raise ValueError
    except (ValueError, StopIteration):
        cause = "this is not a whole TextGrid, in Praat's long or short text form"
        raise InputError(path, cause) from None
    return tiers
