"""Reading the replies to a clinician's question about an item."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from talkturn.phq9 import wording
from talkturn.phq9.decisions import Chances, decide
from talkturn.phq9.denials import OVERTURNS
from talkturn.phq9.detector import Detector
from talkturn.phq9.evidence import Evidence, Place, whole_passage
from talkturn.phq9.gestures import NO, NO_ANSWER, gesture, meaning, spoken
from talkturn.phq9.items import DENIED, PRESENT, STATUSES, SUICIDE, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.phq9.replies import Roles, afterthoughts, replies_to
from talkturn.transcript import OTHER, PATIENT

# A reply that names the item is read as a statement too, with this weight.
AS_STATEMENT = 0.6
# Below this, a reply that says nothing of suicide by itself does not affirm it.
FAINT = 0.6
LONGEST_THOUGHT = 14  # Words. A longer turn that nobody pressed for has moved on.
_RETHINKS = frozenset(["well", "actually", "maybe", "okay", "although", "except", "only", "wait"])
_ASSENT = _RETHINKS | {"yes", "right", "mm", "hmm", "huh", "sure", "i", "am", "thank", "you"}
_CONFIRMS = frozenset(["sure", "certain", "really", "promise", "honestly", "truth"])


@dataclass(frozen=True)
class Question:
    """`frames` has the chance of each way of asking, and `least` is the bar for an answer."""

    row: int
    item: int
    place: Place
    frames: Chances
    least: float

    @property
    def yes_denies(self) -> bool:
        return self.frames.get("asks_well", 0) > sum(self.frames.values()) / 2


@dataclass(frozen=True)
class Answers:
    detector: Detector
    passages: Passages
    roles: Roles
    relevance: np.ndarray
    claims: dict[tuple[int, int], Chances]

    def to(self, question: Question) -> Iterator[tuple[int, Evidence]]:
        """Evidence by the row of its cue."""
        rows = replies_to(self.passages, self.roles, question.row)
        asked = self.passages.spellings(question.row)
        found = None
        for row in rows:
            found = self._read(question, row)
            if self.roles[row] == OTHER and question.item == SUICIDE:
                # Only the patient can deny these thoughts.
                if found and found.status != PRESENT:
                    found = replace(found, status=UNCLEAR) if row == rows[-1] else None
            elif self.roles[row] == OTHER and "you" in asked:
                found = None
            if found:
                yield row, found
        affirmed = found and found.status == PRESENT
        if rows and not affirmed and (question.item == SUICIDE or not question.yes_denies):
            yield from self._second_thoughts(question, rows[-1])

    def _chances(self, row: int, item: int, frames: Chances) -> Chances:
        sign = gesture(self.passages, row)
        if not sign and item == SUICIDE and wording.is_only_no(spoken(self.passages, row)):
            sign = NO
        return meaning(sign, frames) if sign else self.detector.reply(self.passages, row, frames)

    def _read(self, question: Question, row: int) -> Evidence | None:
        passages, item, frames = self.passages, question.item, question.frames
        between = (r for r in range(question.row + 1, row) if self.roles[r] not in (PATIENT, OTHER))
        if any(passages.asks(other) for other in between):
            # Another question came first, so this one is as good as part of a list.
            frames = {"asks_list": frames.get("asks_symptom", 0) + frames.get("asks_list", 0)}
        replied, stated = self._chances(row, item, frames), self.claims.get((row, item), {})
        if gesture(passages, row) and not passages.best_kind(row, item):
            stated = {}
        kept = 1 - AS_STATEMENT * (stated.get(PRESENT, 0) + stated.get(DENIED, 0))
        chances = {s: kept * replied.get(s, 0) + AS_STATEMENT * stated.get(s, 0) for s in STATUSES}
        asks = sum(frames.values())
        decision = decide(item, chances, max(question.least, asks / 2))
        is_faint = decision and decision[0] == PRESENT and decision[1] < FAINT and not stated
        if item == SUICIDE and (is_faint or not decision) and asks >= OVERTURNS:
            decision = UNCLEAR, asks - sum(replied.get(s, 0) for s in (PRESENT, DENIED))
        cue = whole_passage(passages, row)
        return Evidence(item, *decision, cue, question.place) if decision else None

    def _second_thoughts(self, question: Question, reply: int) -> Iterator[tuple[int, Evidence]]:
        """The last line of: No. / Never? / Well, once or twice."""
        item, asks = question.item, sum(question.frames.values())
        if question.frames.get("asks_symptom", 0) < 0.5 and (item != SUICIDE or asks < 0.5):
            return
        for row, pressed in afterthoughts(self.passages, self.roles, reply, item):
            of_another_item = np.delete(self.relevance[row], item).max() >= OVERTURNS
            if of_another_item or not self._reopens(row, pressed):
                continue
            present = self._chances(row, item, {"asks_symptom": asks}).get(PRESENT, 0)
            is_present = present >= OVERTURNS and _CONFIRMS.isdisjoint(spoken(self.passages, row))
            if is_present or item == SUICIDE:
                status, cue = PRESENT if is_present else UNCLEAR, whole_passage(self.passages, row)
                yield row, Evidence(item, status, present, cue, question.place)

    def _reopens(self, row: int, pressed: list[str]) -> bool:
        """Whether something said after an answer does other than repeat it."""
        words, sign = spoken(self.passages, row), gesture(self.passages, row)
        says_no = sign == NO or wording.is_plain(words, names_it=False, yes_denies=False)
        if not _CONFIRMS.isdisjoint(pressed) and "not" not in pressed:
            if {"sure", "certain"}.intersection(pressed) and words in (["no"], ["not", "really"]):
                return True
            is_sure = _ASSENT | _CONFIRMS | {"positive", "absolutely", "quite", "definitely", "no"}
            return not (says_no or (sign != NO_ANSWER and is_sure.issuperset(words)))
        if pressed or says_no or sign:
            return bool(pressed) and not says_no
        if _ASSENT.issuperset(words):
            return "actually" in words or (self.roles[row] == OTHER and "yes" in words)
        opens = words[0] in _RETHINKS and len(words) <= LONGEST_THOUGHT
        objects = self.roles[row] == OTHER and not {"she", "he", "you"}.isdisjoint(words)
        return opens or objects or (wording.is_limited(words) and len(words) <= LONGEST_THOUGHT)
