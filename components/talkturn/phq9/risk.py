"""The questions that follow a disclosure of suicidal thoughts: plan, means and past attempts."""

from collections.abc import Iterator

from talkturn.phq9.evidence import Evidence, whole_passage
from talkturn.phq9.gestures import NO, NO_ANSWER, gesture, spoken
from talkturn.phq9.items import SUICIDE, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.phq9.replies import Roles, replies_to
from talkturn.phq9.wording import is_only_no
from talkturn.transcript import CLINICIAN

# The enquiry is over after this many passages without such a question.
REACH = 6
_SIGNS = """plan|plans|planned|method|means|gun|guns|firearm|firearms|weapon|weapons|rope|access|
stockpiled|attempt|attempts|attempted|ever tried|tried before|intend|intent|intention|act on|
acted on|acting on|do it|done anything|take any of|did you take|a note|preparations|about how|
how close|stops you|stopped you|thoughts"""
SIGNS = tuple(f" {sign.strip()} " for sign in _SIGNS.split("|"))


def _asks_of_risk(passages: Passages, row: int) -> bool:
    """A question with "I" or "we" in it asks for leave, as in "Can we make a plan?"."""
    for index in passages.ranges[row]:
        words = passages.sentence_words(row, index)
        if passages.sentences.is_question[index] and {"i", "we"}.isdisjoint(words):
            text = f" {' '.join(words)} "
            if any(sign in text for sign in SIGNS):
                return True
    return False


def risk_answers(
    passages: Passages, roles: Roles, disclosures: dict[int, Evidence]
) -> Iterator[tuple[int, Evidence]]:
    """They do not name the item, so they are shown as unclear, for the clinician to weigh."""
    last, confidence = -REACH - 1, 0.0
    for row in range(min(disclosures, default=len(passages)), len(passages)):
        if row in disclosures:
            last, confidence = row, disclosures[row].confidence
        if row - last > REACH or roles[row] != CLINICIAN or not passages.asks(row):
            continue
        for reply in replies_to(passages, roles, row) if _asks_of_risk(passages, row) else ():
            last = reply
            says_nothing = gesture(passages, reply) in (NO, NO_ANSWER)
            if not says_nothing and not is_only_no(spoken(passages, reply)):
                cue, question = whole_passage(passages, reply), whole_passage(passages, row)
                yield reply, Evidence(SUICIDE, UNCLEAR, confidence, cue, question)
