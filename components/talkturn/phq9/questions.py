"""Answers as evidence. The question's subject decides the item, and its frame what "no" means."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from talkturn.dialogue import MAYBE, NO, NOTHING, YES, Answer, Place, read_turns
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
from talkturn.transcript import OTHER as COMPANION

# The least probability that a passage asks about an item.
ASKED = 0.4
# Below this, a question is about something else.
OFF_TOPIC = 0.1
# How sure the meaning of an answer on suicide must be, and the frame of a question that it denies.
SURE, SURE_PRESENT, SURE_FRAME = 0.75, 0.65, 0.55
# Unrelated talk can pass for a "yes". If the dialogue layer is less sure, the detector must not be.
CLEAR_YES = 0.93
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


class Reply(NamedTuple):
    """`answer` is None if the passage gives none. `later` are the further rows of the answer."""

    row: int
    answer: Answer | None
    later: list[int]


class Questions:
    def __init__(self, statements: Statements) -> None:
        self.statements, self.passages = statements, statements.passages
        self.dialogue, self.roles = self.passages.dialogue, statements.roles

    def add_answers(self, found: Found) -> None:
        """`found` has the evidence of statements, by row and item."""
        stated = dict(found)
        for _, reading in sorted(self.statements.as_clinician.items()):
            question = self._question(reading)
            if not question or not (reply := self._reply(question)):
                continue
            found.pop((question.row, question.item), None)
            place = reply.row, question.item
            evidence, earlier = self._evidence(question, reply, stated.get(place)), found.get(place)
            if evidence and not (earlier and earlier.question and earlier.status == PRESENT):
                found[place] = evidence
        for row, evidence in list(self._risk_answers(found)):
            found.setdefault((row, SUICIDE), evidence)

    def _question(self, reading: Reading) -> Question | None:
        passages, mention, prob = self.passages, reading.mention, reading.prob(*FRAMES)
        row, item, place = mention.row, mention.item, self.statements.cue(mention)
        # "Has it ever been so bad that you thought of suicide?" does not ask about mood.
        if mention.kind == GUESS and item != SUICIDE and (row, SUICIDE) in passages.matches:
            return None
        if prob >= ASKED:
            frames = {frame: reading.probs.get(frame, 0) for frame in FRAMES}
            return Question(row, item, prob, frames, mention.place(passages), place)
        # "Some people think of suicide. Has that happened to you?"
        refers_back = (row + 1, "refers_back") in passages.context and passages.asks(row + 1)
        if refers_back and passages.turns[row + 1] == place.turn and mention.kind == SYMPTOM:
            if np.delete(passages.match_flags[row + 1], item, axis=0).any():
                return None
            asked = passages.place(row + 1)
            both = place._replace(end=asked.end)
            if reading.relevance >= ASKED:
                return Question(row, item, reading.relevance, {ASKS_SYMPTOM: 1}, asked, both)
        return None

    def _rows(self, utterances: list[int]) -> list[int]:
        firsts = self.dialogue.utterances.first_words
        return list(dict.fromkeys(self.passages.of_word(firsts[index]) for index in utterances))

    def _reply(self, question: Question) -> Reply | None:
        """The patient's own, if a companion answered first."""
        passages, answer = self.passages, self.dialogue.answer(*question.subject)
        if answer is None:
            # "Pardon?" and "Why do you ask?", unless the question was left behind or is put again.
            after = passages.of_turn(question.place.turn + 1)
            is_left = not after or after[0] > question.row + 2 or self.roles[after[0]] != PATIENT
            is_bare = not is_left and (question.item == SUICIDE or passages.asks(after[0]))
            goes_on = (
                is_bare and self.statements.relevance[after.stop : after.stop + 2, question.item]
            )
            return Reply(after[0], None, []) if is_bare and not np.any(goes_on >= ASKED) else None
        row, rows = passages.of_place(answer.place), self._rows(answer.exchange.answer)
        own = [each for each in rows if self.roles[each] == PATIENT]
        if self.roles[row] == COMPANION and own and own[-1] > row:
            row = next(each for each in own if each > row)
            answer = self._as_answer(question, row)
        if self.roles[row] == CLINICIAN:
            return None
        if passages.words.is_foreign[passages.turns[row]]:
            # An answer on suicide that we cannot read is still something to check.
            return Reply(row, None, []) if question.item == SUICIDE else None
        return Reply(row, answer, [each for each in rows if each > row][:LONGEST_ANSWER])

    def _as_answer(self, question: Question, row: int) -> Answer | None:
        """What a passage would mean if it came straight after the question."""
        texts = self.passages.words.texts
        asked, said = (texts[t][s:e] for t, s, e in (question.place, self.passages.place(row)))
        return read_turns([("A", asked), ("B", said)]).answer(0, 0, len(asked))

    def _evidence(
        self, question: Question, reply: Reply, stated: Evidence | None
    ) -> Evidence | None:
        item, row = question.item, reply.row
        status, prob = self._status(question, reply)
        # An answer that names the symptom again says most clearly which way it goes.
        reading = self.statements.as_patient.get((row, item))
        if stated and reading and stated.status != UNCLEAR:
            is_named = (
                reading.mention.kind not in (TOPIC, GUESS) and stated.confidence > prob - 0.25
            )
            is_affirmed = stated.status == PRESENT and (item == SUICIDE or stated.confidence > prob)
            if is_named or is_affirmed or status == OTHER:
                return stated._replace(question=question.place)
        if item == SUICIDE:
            if (status, self.roles[row]) == (DENIED, None):
                return None
            if not self._is_sure(question, reply, status, prob):
                status = UNCLEAR
        elif status == OTHER or (status != UNCLEAR and prob * question.prob < ASKED):
            return None
        return Evidence(
            item, status, prob * question.prob, self.passages.place(row), question.place
        )

    def _status(self, question: Question, reply: Reply) -> tuple[str, float]:
        answer, frames = reply.answer, question.frames
        frame = max(frames, key=frames.__getitem__)
        if answer is None or frame == ASKS_DETAIL:
            return UNCLEAR, frames[frame]
        exchange, polarity = answer.exchange, answer.exchange.polarity
        if question.item == SUICIDE and (reply.row, "attempt") in self.passages.context:
            return PRESENT, 1.0
        if not self.passages.spoken.lengths[reply.row] and polarity not in (YES, NO):
            return UNCLEAR, 1.0
        if frame == ASKS_CAUSE:
            return PRESENT if polarity == YES else OTHER, exchange.confidence
        if frame == ASKS_LIST or (answer.is_listed and self._is_one_of_several(question, answer)):
            return _BY_POLARITY[answer.polarity], exchange.confidence
        if frame != ASKS_OPEN and polarity != NOTHING and (exchange.is_plain or answer.corrected):
            flipped = {YES: NO, NO: YES}.get(polarity, polarity) if frame == ASKS_WELL else polarity
            return _BY_POLARITY[flipped], exchange.confidence
        weights = {name: frames[name] for name in REPLY_FRAMES if frames.get(name, 0) > 0.05}
        probs = self.statements.detector.reply(self.passages, reply.row, polarity, weights)
        return max(probs.items(), key=lambda pair: pair[1])

    def _is_one_of_several(self, question: Question, answer: Answer) -> bool:
        """Whether the reply picks something else, or follows a question on something else."""
        if answer.polarity == NOTHING != answer.exchange.polarity:
            return True
        if len(answer.exchange.questions) == 1:
            return False
        (last,) = self._rows([answer.exchange.question])
        return last > question.row and self.statements.relevance[last, question.item] < OFF_TOPIC

    def _is_sure(self, question: Question, reply: Reply, status: str, prob: float) -> bool:
        """Whether an answer on suicide can be reported as it reads."""
        if reply.answer is None or status == OTHER or self.roles[reply.row] is None:
            return False
        exchange = reply.answer.exchange
        is_plain = exchange.is_plain or reply.answer.corrected is not None
        if not is_plain and (
            prob < (SURE if status == DENIED else SURE_PRESENT) or self.passages.asks(reply.row)
        ):
            return False
        if not is_plain and exchange.polarity == YES and max(prob, exchange.confidence) < CLEAR_YES:
            return False
        if max(question.frames.values()) < SURE_FRAME and exchange.polarity == NO:
            return False
        if status != DENIED:
            return is_plain or exchange.polarity == YES or not self._is_qualified(reply.row)
        if self.roles[reply.row] != PATIENT:
            return False
        return not any(self._casts_doubt(question, row, reply) for row in [reply.row, *reply.later])

    def _is_qualified(self, row: int) -> bool:
        return (row, "qualifier") in self.passages.context

    def _casts_doubt(self, question: Question, row: int, reply: Reply) -> bool:
        """On a "no" to suicide: by a qualifier, a "but", a sign of it, or a companion's word."""
        passages, reading = self.passages, self.statements.as_patient.get((row, SUICIDE))
        if reading and reading.prob(PRESENT, UNCLEAR) >= DOUBT:
            return True
        if np.delete(self.statements.relevance[row], SUICIDE).max() >= ASKED:
            return False
        said = slice(passages.first_words[row] + 1, passages.end_words[row])
        if self._is_qualified(row) or (
            row == reply.row and passages.words.are("contrast")[said].any()
        ):
            return True
        if self.roles[row] == COMPANION:
            answer = self._as_answer(question, row)
            return answer is not None and answer.exchange.polarity != NO
        return not passages.spoken.lengths[row] and row != reply.row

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
                asked, said = (
                    passages.place(row),
                    passages.words.norms[passages.first_words[row] : passages.end_words[row]],
                )
                # With "I" or "we" it asks for leave, as in "Can we make a plan?".
                if {"i", "we"}.isdisjoint(said) and (answer := self.dialogue.answer(*asked)):
                    reply, last = passages.of_place(answer.place), answer.place.turn
                    words = slice(passages.first_words[reply], passages.end_words[reply])
                    has_but = passages.words.are("contrast")[words].any()
                    if answer.polarity != NO or has_but or self._is_qualified(reply):
                        cue = passages.place(reply)
                        yield reply, Evidence(SUICIDE, UNCLEAR, confidence, cue, asked)
