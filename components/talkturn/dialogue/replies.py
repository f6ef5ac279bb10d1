"""Which utterance of an answer decides it, which question it answers, and what it says."""

import re
from collections.abc import Sequence
from itertools import pairwise

from talkturn.dialogue.exchanges import Exchange
from talkturn.dialogue.patterns import MAYBE, NO, PATTERNS, YES
from talkturn.dialogue.polarity import (
    OPEN,
    STATEMENT,
    TAG,
    YES_NO,
    PolarityModel,
    Question,
    by_rule,
    is_plain,
    opening_sign,
    read_question,
)
from talkturn.dialogue.spoken import Spoken

# What a question gains, in words shared with the reply, by being one later.
RECENCY = 1.1
# A yes after a statement is often a mere back-channel.
STATEMENT_CONFIDENCE = 0.6
# How many utterances after a reply may take it back.
CORRECTION_REACH = 6
_ASKS_IF_SURE = re.compile("sure|certain|really")


class Replies:
    def __init__(self, spoken: Spoken, speakers: Sequence[str | None]) -> None:
        self.spoken, self.turns, self.speakers = spoken, spoken.utterances.turns, speakers

    def decide(self, exchange: Exchange, model: PolarityModel) -> None:
        pressed = set(exchange.pressed)
        first = [index for index in exchange.answer if index not in pressed]
        exchange.reply = reply = self._deciding(first) if first else None
        exchange.question = self._answered(exchange)
        question, text = self.texts(exchange)
        exchange.kind, exchange.is_negative = question.kind, question.is_negative
        if reply is None or self.spoken.words.is_foreign[self.turns[reply]]:
            return
        if question.kind == STATEMENT:
            exchange.polarity, exchange.confidence = by_rule(question, text), STATEMENT_CONFIDENCE
        else:
            exchange.polarity, exchange.confidence = model.predict(question, text)
        exchange.is_plain = all(is_plain(self.spoken[index]) for index in first if index >= reply)
        if question.kind in (YES_NO, STATEMENT):
            self._correct(exchange, reply, pressed)

    def texts(self, exchange: Exchange) -> tuple[Question, str]:
        """The question, and the opening of the answer from the utterance that decides it."""
        asks = any(self.spoken.utterances.is_question[index] for index in exchange.questions)
        question = read_question(self.spoken[exchange.question], asks=asks)
        if (reply := exchange.reply) is None:
            return question, ""
        at = exchange.answer.index(reply)
        said = [index for index in exchange.answer[at : at + 3] if self._goes_on(reply, index)]
        text = " ".join(self.spoken[index] for index in said)
        if not opening_sign(text)[0] and (echo := PATTERNS["echo"].match(text)):
            text = text[echo.end() + 1 :]
        return question, text

    def _goes_on(self, index: int, later: int) -> bool:
        """Whether one speaker says both, with no other's turn between."""
        turn, next_turn = self.turns[index], self.turns[later]
        return next_turn <= turn + 1 and self.speakers[turn] == self.speakers[next_turn]

    def _deciding(self, answer: list[int]) -> int:
        """An "okay" or a "yeah" said while the question was still being put is no answer."""
        for index, following in pairwise(answer):
            sign, rest = opening_sign(self.spoken[index])
            if not sign and not rest:
                continue
            if self.turns[following] == self.turns[index] or not self._goes_on(index, following):
                return index
            is_slight = is_plain(self.spoken[index]) or (not sign and rest.count(" ") < 4)
            is_echoed = sign == "no" and is_plain(self.spoken[following])
            if not is_slight or is_echoed or not self.spoken.sign(following):
                return index
        return answer[-1]

    def _answered(self, exchange: Exchange) -> int:
        """The last question, unless the reply fits an earlier one better."""
        if len(exchange.questions) == 1 or exchange.reply is None:
            return exchange.questions[-1]
        sign, said = self.spoken.sign(exchange.reply), self.spoken.topic(exchange.reply)

        def fit(index: int) -> float:
            topic, kind = self.spoken.topic(index), read_question(self.spoken[index]).kind
            score = RECENCY * exchange.questions.index(index) - (kind == TAG)
            if kind != OPEN:
                return score + min(len(topic & said), 2) - (not topic)
            return (
                score
                + bool(topic & said)
                - (2 if sign in ("no", "insists", "agrees") else sign == "yes")
            )

        return max(exchange.questions[-3:], key=fit)

    def _correct(self, exchange: Exchange, reply: int, pressed: set[int]) -> None:
        """As in "No. Actually, yes.", "No." "Never?" "Maybe once.", or a relative's "He does."."""
        at = exchange.answer.index(reply) + 1
        for index in exchange.answer[at : at + CORRECTION_REACH]:
            text = self.spoken[index]
            retracts = PATTERNS["retracts"].search(text[:40])
            sign, rest = opening_sign(text[retracts.end() + 1 :] if retracts else text)
            objects = self.speakers[self.turns[index]] != self.speakers[self.turns[reply]]
            objects &= "insists" in (sign, opening_sign(rest)[0])
            if index in pressed:
                sign = self._under_pressure(index, sign, rest)
            elif not (
                retracts or objects or (text.startswith("well") and sign in ("partly", "hedge"))
            ):
                continue
            found = {"no": NO, "unsure": MAYBE, "hedge": MAYBE}.get(sign or "", YES)
            if sign and found != exchange.polarity and (exchange.polarity, found) != (YES, MAYBE):
                exchange.corrected, exchange.reply = reply, index
                exchange.polarity, exchange.is_plain = found, False

    def _under_pressure(self, index: int, sign: str | None, rest: str) -> str | None:
        """A plain yes to "Are you sure?" changes nothing, and any evasion casts doubt."""
        text, pressing = self.spoken[index], self.spoken[index - 1]
        if sign in ("yes", "agrees", "insists") and _ASKS_IF_SURE.search(pressing):
            return None if is_plain(text) or PATTERNS["sure"].match(rest) else sign
        doubts = sign == "no" and "sure" in pressing and PATTERNS["not_sure"].match(text)
        evades = rest and not sign and not PATTERNS["sure"].match(rest)
        return "unsure" if doubts or (evades and not PATTERNS["denies"].search(rest)) else sign
