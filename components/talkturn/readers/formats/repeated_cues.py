"""Captions that show the same words again: rolling lines, and a highlight that moves."""

import re
from itertools import pairwise, starmap
from typing import NamedTuple

from talkturn.transcript import Turn
from talkturn.transcript.turns import SENTENCE_ENDS

# With a number, it stands for the speaker of a segment that is only known to be someone else's.
SOMEONE_ELSE = ">>"
ROLLING = "The captions repeat words from cue to cue. Each was read once."
_HIGHLIGHT = re.compile(r"<(?:[biuc]|font)\b|\{\\", re.IGNORECASE)
LONGEST_CUE_WORDS = 200
# Two cues may share fewer words than this by chance.
SURE_WORDS = 3


class Cue(NamedTuple):
    marked_up: str
    # Its text, cut at each speaker.
    segments: list[Turn]


def drop_repeats(cues: list[Cue]) -> None:
    """Take out of each cue the words that the one before it showed. `No.` may be said twice."""
    cues = [cue for cue in cues if any(segment.text.strip() for segment in cue.segments)]
    words = [[word for segment in cue.segments for word in segment.text.split()] for cue in cues]
    shared = [
        _overlap(*said) if _may_share_speaker(*pair) else 0
        for pair, said in zip(pairwise(cues), pairwise(words), strict=True)
    ]
    is_same = [a == b for a, b in pairwise(words)]
    is_sure = [
        count >= SURE_WORDS or count in (len(said), _last_line_words(cue))
        for count, said, cue in zip(shared, words, cues, strict=False)
    ]
    rolled = [
        n for n, sure, same in zip(shared, is_sure, is_same, strict=True) if sure and not same
    ]
    changes = is_same.count(False)
    is_rolling = sum(rolled) >= SURE_WORDS and len(rolled) >= max(changes / 3, min(changes, 2))
    is_rolling = is_rolling or any(starmap(_repeats_line, pairwise(cues)))
    for number, (before, cue) in enumerate(pairwise(cues)):
        is_marked = _HIGHLIGHT.search(before.marked_up + cue.marked_up)
        is_highlight = is_same[number] and is_marked and before.marked_up != cue.marked_up
        rolls = is_rolling and (is_sure[number] or shared[number] > 1)
        if shared[number] and (is_highlight or rolls):
            _drop_words(cue, shared[number], before.segments[-1].speaker)
    if is_rolling:
        next(segment for segment in cues[0].segments if segment.text.strip()).guesses += (ROLLING,)


def _repeats_line(before: Cue, cue: Cue) -> bool:
    """A long line that ends no sentence stands again, above a new one."""
    line, _, rest = cue.segments[0].text.strip().partition("\n")
    last = before.segments[-1].text.strip().rpartition("\n")[2]
    is_long = line.count(" ") >= SURE_WORDS and not line.endswith(SENTENCE_ENDS)
    return bool(rest) and is_long and line.split() == last.split()


def _may_share_speaker(before: Cue, cue: Cue) -> bool:
    speakers = {segment.speaker for segment in before.segments}
    is_unnamed = any(not speaker or speaker.startswith(SOMEONE_ELSE) for speaker in speakers)
    return is_unnamed or cue.segments[0].speaker in (None, *speakers)


def _last_line_words(cue: Cue) -> int:
    return len(cue.segments[-1].text.strip().rpartition("\n")[2].split()) or -1


def _overlap(before: list[str], words: list[str]) -> int:
    """How many words end the first and open the second."""
    for count in range(min(len(before), len(words), LONGEST_CUE_WORDS), 0, -1):
        if before[-count] == words[0] and before[-count:] == words[:count]:
            return count
    return 0


def _drop_words(cue: Cue, count: int, speaker: str | None) -> None:
    for segment in cue.segments:
        if count > 0:
            words = segment.text.split()
            is_unnamed = not segment.speaker or segment.speaker.startswith(SOMEONE_ELSE)
            segment.text = " ".join(words[count:])
            segment.speaker = speaker if is_unnamed else segment.speaker
            count -= len(words)
