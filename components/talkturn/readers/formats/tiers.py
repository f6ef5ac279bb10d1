"""Praat and ELAN keep speech on tiers, beside tiers of codes, words and notes."""

import re
from typing import NamedTuple

from talkturn.transcript import Turn

NOT_SPEECH = re.compile(
    r"(?<![a-z])(codes?|coding|misc|miti|rias|topics?|notes?|comments?|phones?|phonemes?|"
    r"syllables?|gestures?|gaze|translation|gloss|pos|events?|noises?|labels?|tags?)(?![a-z])",
    re.IGNORECASE,
)
# A forced aligner repeats the speech, a word at a time.
WORDS = re.compile(r"(?:^|[-_ ]+)words?$", re.IGNORECASE)
# What aligners and Praat write where nobody speaks.
SILENCES = ("", "sil", "sp", "silent")


class Tier(NamedTuple):
    name: str
    # Text, start and end.
    intervals: list[tuple[str, float | None, float | None]]
    speaker: str | None = None


def tier_turns(tiers: list[Tier]) -> list[Turn]:
    """A turn for each interval that has speech, in order of time."""
    speech = [tier for tier in tiers if not NOT_SPEECH.search(tier.name)]
    speech = [tier for tier in speech if not WORDS.search(tier.name)] or speech
    turns = [
        Turn(tier.speaker or WORDS.sub("", tier.name) or None, " ".join(text.split()), start, end)
        for tier in speech
        for text, start, end in tier.intervals
        if text.strip() not in SILENCES
    ]
    return sorted(turns, key=lambda turn: turn.start or 0)
