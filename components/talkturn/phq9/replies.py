"""Finding the passages that answer a question, and those that come back to it."""

from collections.abc import Iterator, Sequence

from talkturn.phq9.gestures import NO_ANSWER, gesture, spoken
from talkturn.phq9.items import SUICIDE
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

Roles = Sequence[str | None]  # One for each passage.

# How many passages after a question, or after its reply, may still bear on it.
REACH = 8
# A clinician who uses no other words than these has not changed the subject.
_WAITS = """take your time go on ahead it is that okay alright all right fine i am listening here
see know this hard difficult a to no rush hurry when whenever you are ready thank thanks for and
so well oh mm hmm mhm huh yes good sorry question say talk about just understand there but"""
_PRESSES = """sure certain honest honestly truth truthful really never ever not even once tell me
hesitated hesitating paused hesitation unsure convinced promise nothing"""
_JOINS = """be with at the can please do did have had sound seem look looked away then quite
absolutely need ask again passing fleeting ones briefly moment second in now very noticed"""
WAITS, PRESSES = frozenset(_WAITS.split()), frozenset(_PRESSES.split())
_NO_NEW_SUBJECT = WAITS | PRESSES | frozenset(_JOINS.split())


def _following(passages: Passages, row: int) -> range:
    return range(row + 1, min(row + 1 + REACH, len(passages)))


def holds_the_floor(passages: Passages, row: int) -> bool:
    """Whether a clinician only waits or presses: "Take your time", "Are you sure?"."""
    words = spoken(passages, row)
    asks_anew = passages.asks(row) and PRESSES.isdisjoint(words)
    return passages.is_filler(row) or (_NO_NEW_SUBJECT.issuperset(words) and not asks_anew)


def replies_to(passages: Passages, roles: Roles, question: int) -> list[int]:
    """A relative's reply, if one comes first, and the patient's.

    What is no answer, such as "Um" or "Pardon?", is the reply only if nothing better follows.
    """
    relative: list[int] = []
    stalled: list[int] = []
    said_since = 0
    for row in _following(passages, question):
        if roles[row] == CLINICIAN:
            said_since += not holds_the_floor(passages, row)
            if said_since > 1 or (said_since and (stalled or relative)):
                break
        elif roles[row] not in (PATIENT, OTHER):
            break
        elif gesture(passages, row) == NO_ANSWER or spoken(passages, row) == ["okay"]:
            stalled = stalled or [row]
        elif roles[row] == PATIENT:
            return [*relative, row]
        elif not relative:
            relative = [row]
    return relative or stalled


def afterthoughts(
    passages: Passages, roles: Roles, reply: int, item: int
) -> Iterator[tuple[int, list[str]]]:
    """What is added before the subject changes, with the words of the clinician who pressed."""
    pressed: list[str] = []
    for row in _following(passages, reply):
        if roles[row] in (PATIENT, OTHER):
            yield row, pressed
            if gesture(passages, row) != NO_ANSWER:
                pressed = []
            continue
        words = spoken(passages, row)
        stays_on_death = item == SUICIDE and passages.best_kind(row, item) == "topic"
        if stays_on_death and len(words) <= 5 and passages.asks(row):
            pressed = words
        elif not holds_the_floor(passages, row):
            return
        elif not PRESSES.isdisjoint(words) and "thank" not in words:
            pressed = words
