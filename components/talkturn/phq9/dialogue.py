"""Reading statements, and questions with their replies, as evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from talkturn.phq9 import wording
from talkturn.phq9.answers import Answers, Question
from talkturn.phq9.decisions import BEYOND_DOUBT, DISTRESS, SUICIDE_POSSIBLE, Chances, bar, decide
from talkturn.phq9.denials import OVERTURNS, checked
from talkturn.phq9.detector import WORTH_READING, Detector, key_token
from talkturn.phq9.evidence import Evidence, Place, sentence_at
from talkturn.phq9.gestures import NO_ANSWER, gesture
from talkturn.phq9.items import (
    DENIED,
    FRAMES,
    PRESENT,
    SUICIDE,
    THEY_HAVE,
    THEY_LACK,
    UNCLEAR,
)
from talkturn.phq9.passages import Passages
from talkturn.phq9.risk import risk_answers
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

# An answer is a second sign that a question was asked, so one that names its item needs no more.
QUESTION_BAR = 0.6
# Clinicians name symptoms mostly to ask and to warn, so a faint statement of theirs is none.
CLINICIAN_BAR = 0.27
_EVERYONE = frozenset(["everyone", "everybody", "anyone", "anybody", "people", "patients"])
_OPENINGS = [[verb, "you"] for verb in ("have", "can", "do", "did")]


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
        found = dict(self._statements())
        answers = Answers(self.detector, self.passages, self.roles, self.relevance, self.claims)
        yes_denies: set[int] = set()
        for question in self._questions():
            for row, answer in answers.to(question):
                found.pop((question.row, question.item), None)
                found[row, answer.item] = self._with_statement(
                    question, answer, found.get((row, answer.item))
                )
                if question.item == SUICIDE and question.yes_denies:
                    yes_denies.add(row)
        evidence = [
            (row, each)
            for (row, item), one in found.items()
            if not self._is_answered_later(row, item, found)
            for each in self._checked(row, one, yes_denies=row in yes_denies)
        ]
        disclosures = {r: e for r, e in evidence if e.item == SUICIDE and e.status == PRESENT}
        risks = dict(risk_answers(self.passages, self.roles, disclosures))
        cited = {row for row, each in evidence if each.item == SUICIDE}
        return [each for _, each in evidence] + [risks[row] for row in risks if row not in cited]

    def _statements(self) -> Iterator[tuple[tuple[int, int], Evidence]]:
        for (row, item), chances in self.claims.items():
            if not (decision := decide(item, chances, self._bar(row, item))):
                continue
            found = Evidence(item, *decision, self._mention(row, item))
            if self.roles[row] == CLINICIAN and self._is_general(row, found):
                continue
            if item == SUICIDE and found.status == DENIED and self.roles[row] == OTHER:
                found = replace(found, status=UNCLEAR)
            yield (row, item), found

    def _questions(self) -> Iterator[Question]:
        for (row, item), claim in self.claims.items():
            if self.roles[row] != CLINICIAN:
                continue
            frames = {frame: claim[frame] for frame in FRAMES if frame in claim}
            is_named = self.passages.best_kind(row, item)
            least = min(self._bar(row, item), QUESTION_BAR if is_named else 1)
            place = self._mention(row, item)
            if item == SUICIDE:
                asked, about = self._words_at(row, place), float(self.relevance[row, item])
                is_missed = sum(frames.values()) < least and is_named and self.passages.asks(row)
                if wording.asks_if_over(asked):
                    frames = {"asks_well": about}
                elif is_missed and asked[:2] in _OPENINGS and wording.takes_them_for_granted(asked):
                    frames = {"asks_list": about}  # As after a list, a "yes" settles nothing.
            is_of_others = item == SUICIDE and wording.asks_of_others(self.passages.spellings(row))
            if sum(frames.values()) >= least and not is_of_others:
                yield Question(row, item, place, frames, least)

    def _words_at(self, row: int, place: Place) -> list[str]:
        starts = self.passages.sentences.starts
        index = next(at for at in self.passages.ranges[row] if starts[at] == place.start)
        return self.passages.sentence_words(row, index)

    def _is_general(self, row: int, found: Evidence) -> bool:
        """Whether a clinician's remark may be about anyone, and not about this patient."""
        words = self._words_at(row, found.cue)
        of_everyone = not _EVERYONE.isdisjoint(words) and {"you", "your"}.isdisjoint(words)
        return of_everyone or found.confidence < CLINICIAN_BAR

    def _with_statement(
        self, question: Question, answer: Evidence, stated: Evidence | None
    ) -> Evidence:
        """A reply that affirms suicidal thoughts by itself does so whatever was asked."""
        if answer.item != SUICIDE:
            return answer
        if stated and _is_firm(stated):
            return replace(stated, question=answer.question)
        asked = self._words_at(question.row, question.place)
        denies_another_thing = (
            answer.status == DENIED
            and not question.yes_denies
            and wording.takes_them_for_granted(asked)
        )
        if denies_another_thing or wording.asks_of_telling(asked):
            return replace(answer, status=UNCLEAR)
        return answer

    def _is_answered_later(
        self, row: int, item: int, found: dict[tuple[int, int], Evidence]
    ) -> bool:
        """A "Pardon?" is nothing to report if the question is put again and answered."""
        again = found.get((row + 2, item))
        return (
            bool(again and again.question)
            and found[row, item].status == UNCLEAR
            and gesture(self.passages, row) == NO_ANSWER
        )

    def _bar(self, row: int, item: int) -> float:
        kind = self.passages.best_kind(row, item)
        return bar(item, kind, len(self.passages), in_distress=self.in_distress)

    def _mention(self, row: int, item: int) -> Place:
        token = key_token(self.detector.by_words, self.passages, row, item)
        return sentence_at(self.passages, token)

    def _checked(self, row: int, found: Evidence, *, yes_denies: bool) -> list[Evidence]:
        # What only missed the bar must not get past it by being read again in parts.
        affirms = found.status == PRESENT or (
            found.status == UNCLEAR and not found.question and found.confidence >= SUICIDE_POSSIBLE
        )
        if found.item == SUICIDE and not affirms and self.roles[row] == PATIENT:
            return checked(
                self.detector, self.passages, row, self.relevance[row], found, yes_denies=yes_denies
            )
        return [found]
