"""Finding the passages that answer a question."""

from collections.abc import Sequence

from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

# How many passages may lie between a question and its reply, or a reply and second thoughts.
REACH = 4
_STALLING = frozenset(["well", "so", "hmm", "hm", "oh", "okay", "and", "let", "me", "see"])
_PROBES = ("never", "not even", "not at all", "not ever", "ever", "really", "at all")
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


def second_thoughts(passages: Passages, roles: Sequence[str | None], reply: int) -> int | None:
    """The last line of: No. / Never? / Well, once or twice."""
    probed = False
    for row in _following(passages, reply):
        words = passages.spellings(row)
        if roles[row] == PATIENT:
            if probed or (len(words) > 2 and words[0] in _SECOND_THOUGHTS):
                return row
        elif len(words) <= 5 and " ".join(words).startswith(_PROBES) and passages.asks(row):
            probed = True
        elif not passages.is_filler(row):
            return None
    return None
