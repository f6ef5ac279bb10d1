"""Reading statements, and questions with their replies, as evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from talkturn.phq9.decisions import BEYOND_DOUBT, DISTRESS, SUICIDE_POSSIBLE, Chances, bar, decide
from talkturn.phq9.denials import OVERTURNS, checked
from talkturn.phq9.detector import WORTH_READING, Detector, key_token
from talkturn.phq9.evidence import Evidence, Place, sentence_at, whole_passage
from talkturn.phq9.items import (
    DENIED,
    FRAMES,
    PRESENT,
    STATUSES,
    SUICIDE,
    THEY_HAVE,
    THEY_LACK,
    UNCLEAR,
)
from talkturn.phq9.passages import Passages
from talkturn.phq9.replies import reply_to, second_thoughts
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

# A reply that names the item is read as a statement too, with this weight.
AS_STATEMENT = 0.6
# An answer is a second sign that a question was asked, so one that names its item needs no more.
QUESTION_BAR = 0.6


def _is_firm(found: Evidence) -> bool:
    return found.status == PRESENT and found.confidence >= OVERTURNS


class Dialogue:
    """`roles` has a role for each turn. Turns whose role is unknown are not read."""

    def __init__(self, detector: Detector, passages: Passages, roles: Sequence[str | None]) -> None:
        self.detector, self.passages = detector, passages
        self.relevance = detector.relevance(passages)
        self.roles = [roles[turn] for turn in passages.turns]
        self.claims = dict(self._claims())
        self.in_distress = any(
            item in DISTRESS and claim.get(PRESENT, 0) >= BEYOND_DOUBT
            for (_, item), claim in self.claims.items()
        )

    def _claims(self) -> Iterator[tuple[tuple[int, int], Chances]]:
        places = [
            (row, item) for row, item in np.argwhere(self.relevance >= WORTH_READING).tolist()
        ]
        for model, speakers in ((CLINICIAN, (CLINICIAN,)), (PATIENT, (PATIENT, OTHER))):
            mentions = [place for place in places if self.roles[place[0]] in speakers]
            claims = self.detector.claims(model, self.passages, mentions)
            for (row, item), claim in zip(mentions, claims, strict=True):
                if self.roles[row] == OTHER:
                    claim = {PRESENT: claim.get(THEY_HAVE, 0), DENIED: claim.get(THEY_LACK, 0)}
                about = float(self.relevance[row, item])
                yield (row, item), {label: chance * about for label, chance in claim.items()}

    def evidence(self) -> list[Evidence]:
        found: dict[tuple[int, int], Evidence] = {}
        for (row, item), chances in self.claims.items():
            if decision := decide(item, chances, self._bar(row, item)):
                found[row, item] = Evidence(item, *decision, self._mention(row, item))
        for row, item in self.claims:
            for reply, answer in self._answers(row, item) if self.roles[row] == CLINICIAN else ():
                found.pop((row, item), None)
                stated = found.get((reply, item))
                if item == SUICIDE and stated and _is_firm(stated):
                    answer = replace(stated, question=answer.question)
                found[reply, item] = answer
        return [each for (row, _), one in found.items() for each in self._checked(row, one)]

    def _bar(self, row: int, item: int) -> float:
        kind = self.passages.best_kind(row, item)
        return bar(item, kind, len(self.passages), in_distress=self.in_distress)

    def _mention(self, row: int, item: int) -> Place:
        token = key_token(self.detector.by_words, self.passages, row, item)
        return sentence_at(self.passages, token)

    def _answers(self, row: int, item: int) -> Iterator[tuple[int, Evidence]]:
        passages, claim = self.passages, self.claims[row, item]
        frames = {frame: claim[frame] for frame in FRAMES if frame in claim}
        least = min(self._bar(row, item), QUESTION_BAR if passages.best_kind(row, item) else 1)
        if sum(frames.values()) < least or (reply := reply_to(passages, self.roles, row)) is None:
            return
        if any(passages.asks(between) for between in range(row + 1, reply)):
            # Another question came first, so this one is as good as part of a list.
            frames = {"asks_list": frames.get("asks_symptom", 0) + frames.get("asks_list", 0)}
        question, stated = self._mention(row, item), self.claims.get((reply, item), {})
        replied = self.detector.reply(passages, reply, frames)
        kept = 1 - AS_STATEMENT * (stated.get(PRESENT, 0) + stated.get(DENIED, 0))
        chances = {s: kept * replied.get(s, 0) + AS_STATEMENT * stated.get(s, 0) for s in STATUSES}
        if decision := decide(item, chances, max(least, sum(frames.values()) / 2)):
            yield reply, Evidence(item, *decision, whole_passage(passages, reply), question)
        if (decision and decision[0] == PRESENT) or frames.get("asks_symptom", 0) < 0.5:
            return
        if (later := second_thoughts(passages, self.roles, reply, item)) is not None:
            present = self.detector.reply(passages, later, frames).get(PRESENT, 0)
            of_another_item = np.delete(self.relevance[later], item).max() >= OVERTURNS
            if present >= OVERTURNS and not of_another_item:
                cue = whole_passage(passages, later)
                yield later, Evidence(item, PRESENT, present, cue, question)

    def _checked(self, row: int, found: Evidence) -> list[Evidence]:
        # What only missed the bar must not get past it by being read again in parts.
        affirms = found.status == PRESENT or (
            found.status == UNCLEAR and not found.question and found.confidence >= SUICIDE_POSSIBLE
        )
        if found.item == SUICIDE and not affirms and self.roles[row] == PATIENT:
            return checked(self.detector, self.passages, row, self.relevance[row], found)
        return [found]
