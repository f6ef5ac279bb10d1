"""Answers as evidence. The question's subject decides the item, and its frame what "no" means."""

from collections.abc import Iterator
from typing import NamedTuple

from talkturn.dialogue import MAYBE, NO, NOTHING, YES, Answer, Place
from talkturn.phq9.detector import Probs
from talkturn.phq9.evidence import Evidence
from talkturn.phq9.items import (
    ASKS_CAUSE,
    ASKS_DETAIL,
    ASKS_LIST,
    ASKS_OPEN,
    ASKS_SYMPTOM,
    ASKS_WELL,
    DENIED,
    FRAMES,
    OTHER,
    PRESENT,
    REPLY_FRAMES,
    SUICIDE,
    UNCLEAR,
)
from talkturn.phq9.lexicon import SYMPTOM, TOPIC
from talkturn.phq9.mentions import GUESS
from talkturn.phq9.statements import DOUBT, Reading, Statements
from talkturn.transcript import CLINICIAN, PATIENT

# The least probability that a passage asks about an item.
ASKED = 0.4
# A "no" to suicide that has more than no-words in it must be this surely a denial.
SURE_DENIAL = 0.7
# How many passages of an answer are read.
LONGEST_ANSWER = 4
# The enquiry into plan, means and attempts is over after this many turns without such a question.
RISK_REACH = 6
_BY_POLARITY = {YES: PRESENT, NO: DENIED, MAYBE: UNCLEAR, NOTHING: OTHER}
Found = dict[tuple[int, int], Evidence]


class Question(NamedTuple):
    """`subject` is the words that the answer is asked about, and `place` their sentence."""

    row: int
    item: int
    prob: float
    frames: Probs
    subject: Place
    place: Place


class Questions:
    def __init__(self, statements: Statements) -> None:
        self.statements, self.passages = statements, statements.passages
        self.dialogue, self.roles = self.passages.dialogue, statements.roles

    def add_answers(self, found: Found) -> None:
        """`found` has the evidence of statements, by row and item."""
        stated = dict(found)
        for _, reading in sorted(self.statements.as_clinician.items()):
            question = self._question(reading)
            if question and (answer := self.dialogue.answer(*question.subject)):
                found.pop((question.row, question.item), None)
                for row, evidence in self._answers(question, answer, stated):
                    earlier = found.get((row, question.item))
                    if not (earlier and earlier.question and earlier.status == PRESENT):
                        found[row, question.item] = evidence
        for row, evidence in list(self._risk_answers(found)):
            found.setdefault((row, SUICIDE), evidence)

    def _question(self, reading: Reading) -> Question | None:
        passages, mention, prob = self.passages, reading.mention, reading.prob(*FRAMES)
        row, item, place = mention.row, mention.item, self.statements.cue(mention)
        if prob >= ASKED:
            frames = {frame: reading.probs.get(frame, 0) for frame in FRAMES}
            return Question(row, item, prob, frames, mention.place(passages), place)
        # "Some people think of suicide. Has that happened to you?"
        refers_back = (row + 1, "refers_back") in passages.context and passages.asks(row + 1)
        if refers_back and passages.turns[row + 1] == place.turn and mention.kind == SYMPTOM:
            asked = passages.place(row + 1)
            both = place._replace(end=asked.end)
            if reading.relevance >= ASKED:
                return Question(row, item, reading.relevance, {ASKS_SYMPTOM: 1}, asked, both)
        return None

    def _rows(self, utterances: list[int]) -> list[int]:
        firsts = self.dialogue.utterances.first_words
        return list(dict.fromkeys(self.passages.of_word(firsts[index]) for index in utterances))

    def _answers(
        self, question: Question, answer: Answer, stated: Found
    ) -> Iterator[tuple[int, Evidence]]:
        item, row = question.item, self.passages.of_place(answer.place)
        if self.roles[row] == CLINICIAN or not self.statements.relevance[row].any():
            return
        status, prob = self._status(question, answer, row)
        # An answer that names the symptom again says most clearly which way it goes.
        own, reading = stated.get((row, item)), self.statements.as_patient.get((row, item))
        if own and reading and own.status != UNCLEAR:
            is_named = reading.mention.kind not in (TOPIC, GUESS) and own.confidence > prob - 0.25
            is_affirmed = own.status == PRESENT and (item == SUICIDE or own.confidence > prob)
            if is_named or is_affirmed or status in (OTHER, UNCLEAR):
                yield row, own._replace(question=question.place)
                return
        if item == SUICIDE:
            is_doubtful = status == DENIED and self._is_doubtful(answer, row, prob)
            if is_doubtful or status == OTHER or self.roles[row] is None:
                if (status, self.roles[row]) == (DENIED, None):
                    return
                status = UNCLEAR
        if status != OTHER:
            cue = self.passages.place(row)
            yield row, Evidence(item, status, prob * question.prob, cue, question.place)

    def _status(self, question: Question, answer: Answer, row: int) -> tuple[str, float]:
        exchange, frames = answer.exchange, question.frames
        frame = max(frames, key=frames.__getitem__)
        if frame == ASKS_DETAIL:
            return UNCLEAR, frames[frame]
        if frame == ASKS_LIST or (
            answer.is_listed and answer.polarity == NOTHING != exchange.polarity
        ):
            return _BY_POLARITY[answer.polarity], exchange.confidence
        polarity = exchange.polarity
        if frame == ASKS_CAUSE:
            return PRESENT if polarity == YES else OTHER, exchange.confidence
        if frame != ASKS_OPEN and polarity != NOTHING and (exchange.is_plain or answer.corrected):
            flipped = {YES: NO, NO: YES}.get(polarity, polarity) if frame == ASKS_WELL else polarity
            return _BY_POLARITY[flipped], exchange.confidence
        weights = {name: frames[name] for name in REPLY_FRAMES if frames.get(name, 0) > 0.05}
        probs = self.statements.detector.reply(self.passages, row, polarity, weights)
        return max(probs.items(), key=lambda pair: pair[1])

    def _is_doubtful(self, answer: Answer, row: int, prob: float) -> bool:
        """Whether a "no" to suicide is someone else's, is qualified, or is disputed afterwards."""
        if self.roles[row] != PATIENT or (prob < SURE_DENIAL and not answer.exchange.is_plain):
            return True
        rows = [each for each in self._rows(answer.exchange.answer) if each >= row]
        for each in rows[:LONGEST_ANSWER]:
            reading = self.statements.as_patient.get((each, SUICIDE))
            if reading and reading.prob(PRESENT, UNCLEAR) >= DOUBT:
                return True
            if each > row and self.statements.relevance[each].max() < ASKED:
                probs = self.statements.detector.reply(self.passages, each, NOTHING, {ASKS_OPEN: 1})
                if probs.get(PRESENT, 0) + probs.get(UNCLEAR, 0) >= SURE_DENIAL:
                    return True
        return False

    def _risk_answers(self, found: Found) -> Iterator[tuple[int, Evidence]]:
        """After a disclosure. They do not name the item, so they are for the clinician to weigh."""
        passages = self.passages
        disclosed = {
            row: each
            for (row, item), each in found.items()
            if (item, each.status) == (SUICIDE, PRESENT)
        }
        last = confidence = 0.0
        for row in range(min(disclosed, default=len(passages)), len(passages)):
            if row in disclosed:
                last, confidence = passages.turns[row], disclosed[row].confidence
            is_near = passages.turns[row] - last <= RISK_REACH and self.roles[row] == CLINICIAN
            if is_near and (row, "risk") in passages.context and passages.asks(row):
                asked = passages.place(row)
                if answer := self.dialogue.answer(*asked):
                    reply, last = passages.of_place(answer.place), answer.place.turn
                    if not (answer.exchange.is_plain and answer.polarity == NO):
                        cue = passages.place(reply)
                        yield reply, Evidence(SUICIDE, UNCLEAR, confidence, cue, asked)
