"""Praat TextGrid, long or short: a tier for each speaker, or a file for each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers.files import read_text
from talkturn.readers.tiers import Tier, tier_turns
from talkturn.transcript import CLINICIAN, PATIENT, Turn, role_of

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
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    text = read_text(path).strip() + "\n"
    damaged = InputError(path, "this is not a whole TextGrid, in Praat's long or short text form")
    if "ooTextFile" not in text[:100] or text.count('"') % 2:
        raise damaged
    try:
        grid = parseTextgridStr(text, includeEmptyIntervals=True)
        tiers = [tier for tier in grid["tiers"] if tier["class"] == "IntervalTier"]
        declared = re.findall(r"^[ \t]*intervals: size = (\d{1,9}) *$", text, re.MULTILINE)
        if sum(map(int, declared)) > sum(len(tier["entries"]) for tier in tiers):
            raise damaged
        return [
            Tier(
                tier["name"].strip(),
                [
                    (MARK.sub("", said), float(start), float(end))
                    for start, end, said in tier["entries"]
                ],
            )
            for tier in tiers
        ]
    except (PraatioException, ValueError, LookupError):
        raise damaged from None
