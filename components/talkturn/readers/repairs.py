"""Faults that turns have in any format: a missing speaker, milliseconds, the wrong order."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from talkturn.transcript import Turn
from talkturn.transcript.turns import SENTENCE_ENDS, is_mark

CARRIED = "No speaker is given here, so the speaker above was carried down."
MILLISECONDS = "The times have no unit. They were read as milliseconds."
REVERSED = "The rows stand newest first. They were read from the bottom up."
SORTED = "The rows are not in order of time. They were read in order of time."
GOES_BACK = (
    "The time goes back here, so the rows may be out of order, or of several conversations. "
    "They were read as they stand."
)
# Speech is faster than this in words a second, even with its pauses, and slower than the second.
SLOWEST, FASTEST = 0.1, 20
# Turns overlap, so a start may lie a little before the one above it.
OVERLAP_SECONDS = 60


def carry_speakers(turns: Sequence[Turn], *, between_own_turns: bool) -> None:
    """Give a turn with no speaker the one above, unless it may be someone else's reply.

    That is so after a question and, unless `between_own_turns`, wherever the same speaker is
    named again next.
    """
    runs = [list(run) for _, run in groupby(turns, lambda turn: bool(turn.speaker))]
    for number, run in enumerate(runs):
        if run[0].speaker or not number:
            continue
        above = runs[number - 1][-1]
        following = runs[number + 1][0].speaker if number + 1 < len(runs) else None
        is_reply = above.text.endswith("?") and not run[0].text.endswith("?")
        if following in (None, above.speaker) and is_reply:
            continue
        if following == above.speaker and not between_own_turns:
            continue
        for turn in run:
            if turn.text and not is_mark(turn.text):
                turn.speaker, turn.role = above.speaker, turn.role or above.role
                turn.guesses += (CARRIED,)


def finish_sentences(segments: Sequence[Turn], *, is_guess: bool) -> None:
    """A cue or segment with no speaker has that of the sentence that it goes on with."""
    if any(segment.text.endswith(SENTENCE_ENDS) for segment in segments):
        for earlier, later in pairwise(segments):
            is_open = earlier.speaker and not earlier.text.endswith((*SENTENCE_ENDS, "]"))
            if is_open and not later.speaker:
                later.speaker = earlier.speaker
                later.guesses += (CARRIED,) * is_guess


def from_milliseconds(turns: Sequence[Turn]) -> bool:
    """Convert whole numbers that make sense only as milliseconds. Whether they were such."""
    times = [time for turn in turns for time in (turn.start, turn.end) if time is not None]
    if len(times) < 2 or any(time % 1 for time in times):
        return False
    words = sum(turn.text.count(" ") + 1 for turn in turns)
    span = max(times) - min(times)
    if not (words < SLOWEST * span and SLOWEST * span < 1000 * words < FASTEST * span):
        return False
    for turn in turns:
        turn.start, turn.end = (time and time / 1000 for time in (turn.start, turn.end))
    return True


def put_in_order(turns: list[Turn], ranks: Sequence[float], *, is_dated: bool) -> list[str]:
    """Order the turns by their times or numbers, where the table surely has another order."""
    steps = [later - earlier for earlier, later in pairwise(ranks)]
    if min(steps, default=0) >= 0:
        return []
    if max(steps) <= 0:
        turns.reverse()
        return [REVERSED]
    speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in turns)]
    if is_dated or 1 < len(speakers) == len(set(speakers)):  # Or sorted by speaker.
        turns[:] = [turns[row] for row in sorted(range(len(turns)), key=ranks.__getitem__)]
        return [SORTED]
    for turn, step, rank in zip(turns[1:], steps, ranks[1:], strict=True):
        if step < -OVERLAP_SECONDS or (step < 0 and rank <= ranks[0]):
            turn.guesses += (GOES_BACK,)
    return []
