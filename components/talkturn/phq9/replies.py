"""Finding the passages that answer a question."""

from collections.abc import Sequence

from talkturn.phq9.items import SUICIDE
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

# How many passages may lie between a question and its reply, or a reply and second thoughts.
REACH = 4
LONGEST_THOUGHT = 14  # Words. A longer turn has moved on.
_STALLING = frozenset(["well", "so", "hmm", "hm", "oh", "okay", "and", "let", "me", "see"])
_ASSENT = _STALLING | {"yes", "right", "mm", "sure", "i", "am"}
_PROBES = ("never", "not even", "not at all", "not ever", "ever", "at all")
_SECOND_THOUGHTS = frozenset(["well", "actually", "maybe", "okay", "although", "except", "only"])


def _following(passages: Passages, row: int) -> range:
    return range(row + 1, min(row + 1 + REACH, len(passages)))


def reply_to(passages: Passages, roles: Sequence[str | None], question: int) -> int | None:
    """`roles` has a role for each passage. A relative can answer a question about the patient."""
    said_since, stalled = 0, None
    for row in _following(passages, question):
        if roles[row] == CLINICIAN:
            said_since += not passages.is_filler(row)
            if said_since > 1 or (said_since and stalled):
                return None
        elif _STALLING.issuperset(passages.spellings(row)):
            stalled = row
        elif roles[row] == OTHER:
            return None if "you" in passages.spellings(question) else row
        else:
            return row if roles[row] == PATIENT else None
    return None


def second_thoughts(
    passages: Passages, roles: Sequence[str | None], reply: int, item: int
) -> int | None:
    """The last line of: No. / Never? / Well, once or twice."""
    probed = False
    for row in _following(passages, reply):
        words = passages.spellings(row)
        if roles[row] == PATIENT:
            if probed or (1 < len(words) <= LONGEST_THOUGHT and _takes_back(words)):
                return row
        elif _probes(passages, row, item):
            probed = True
        elif not passages.is_filler(row) and words[-2:] != ["you", "sure"]:
            return None
    return None


def _probes(passages: Passages, row: int, item: int) -> bool:
    """Whether a short question presses the point, as "Never?" and "And of dying?" do."""
    words = passages.spellings(row)
    stays_on_death = item == SUICIDE and passages.best_kind(row, item) == "topic"
    presses = stays_on_death or " ".join(words).startswith(_PROBES)
    return presses and len(words) <= 5 and passages.asks(row)


def _takes_back(words: list[str]) -> bool:
    return (words[0] in _SECOND_THOUGHTS or words[-1] == "yes") and not _ASSENT.issuperset(words)
