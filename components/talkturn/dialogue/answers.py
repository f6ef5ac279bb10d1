"""What an answer says of one thing that its question named."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from talkturn.dialogue.assertion import Assertions
from talkturn.dialogue.exchanges import Exchange
from talkturn.dialogue.forms import CLASSES, stem
from talkturn.dialogue.patterns import GENERAL, MAYBE, NO, NOTHING, PATTERNS, YES
from talkturn.dialogue.polarity import YES_NO, read_question
from talkturn.dialogue.segments import Place
from talkturn.dialogue.spoken import OPENING, Spoken

# How many utterances later a speaker may come back to correct an answer.
CORRECTION_REACH = 40
# A yes that is only implied, and does not name the thing, needs this confidence.
IMPLIED = 0.6
# A polarity, and the utterance that gives it.
Verdict = tuple[str, int]


class Answer(NamedTuple):
    """`place` decides the polarity. `corrected` is an earlier answer that it took back."""

    polarity: str
    place: Place
    exchange: Exchange
    corrected: Place | None = None
    # Whether the answer names the thing again, and whether the question named others beside it.
    is_named: bool = False
    is_listed: bool = False


@cache
def _general_stems() -> frozenset[str]:
    return frozenset(map(stem, GENERAL))


class Answers:
    def __init__(
        self, spoken: Spoken, assertions: Assertions, speakers: Sequence[str | None]
    ) -> None:
        self.spoken, self.assertions, self.speakers = spoken, assertions, speakers
        self.words, self.utterances = spoken.words, spoken.utterances

    def about(self, span: range, exchange: Exchange, reply: int) -> Answer:
        """`span` counts `Words`, and lies in one of the exchange's questions."""
        stems = self._stems(span)
        others = self._alternatives(exchange, span) - _general_stems() - stems
        stems = stems - _general_stems() or stems
        at = exchange.answer.index(reply)
        named = self._mention(stems, exchange.answer[at : at + 4], shared=2 - bool(others))
        verdict, corrected = self._verdict(span, exchange, reply, named, others), exchange.corrected
        if (later := self._correction(exchange, stems)) and later[0] != verdict[0]:
            corrected, verdict = verdict[1], later
        place = self.utterances.place
        taken_back = None if corrected is None else place(corrected)
        return Answer(
            verdict[0], place(verdict[1]), exchange, taken_back, bool(named), bool(others)
        )

    def _verdict(
        self, span: range, exchange: Exchange, reply: int, named: Verdict | None, others: set[str]
    ) -> Verdict:
        own, polarity = self.utterances.of_word(span.start), exchange.polarity
        text, is_closed = self.spoken[reply], read_question(self.spoken[own]).kind == YES_NO
        if named and (others or polarity != NO or named != (YES, reply)):
            return named if is_closed or named[0] == NO else (polarity, reply)
        at = exchange.answer.index(reply)
        if others and (picked := self._mention(others, exchange.answer[at : at + 4])):
            only = picked[0] == YES and PATTERNS["only"].search(self.spoken[picked[1]])
            return NO if only or text.startswith(("no ,", "no .")) else NOTHING, reply
        if own != exchange.question and not is_closed:
            return NOTHING, reply
        if polarity == YES and others and "both" not in text:
            return MAYBE, reply
        if polarity == NO and others and self._is_passed_over(own, exchange):
            return NO if PATTERNS["all_of_them"].search(text) else MAYBE, reply
        is_implied = not self.spoken.sign(reply) and exchange.corrected is None
        if polarity == YES and is_implied and exchange.confidence < IMPLIED:
            return MAYBE, reply
        return polarity, reply

    def _is_passed_over(self, own: int, exchange: Exchange) -> bool:
        """Whether a whole new question came between this one and the reply."""
        later = read_question(self.spoken[exchange.question]).text
        is_whole = later.partition(" ")[0] in CLASSES["auxiliary"]
        is_new = self.spoken.topic(own).isdisjoint(self.spoken.topic(exchange.question))
        return own < exchange.question and is_whole and is_new

    def _stems(self, span: range) -> set[str]:
        return {self.words.stems[at] for at in span if self.words.is_content[at]}

    def _mention(
        self, stems: set[str], utterances: list[int], *, shared: int = 1
    ) -> Verdict | None:
        """What the last of these utterances to have so many of the stems says of them."""
        norms = self.words.norms
        for index in reversed(utterances):
            places = [
                at
                for at in self.utterances.words(index)[: 2 * OPENING]
                if self.words.stems[at] in stems
            ]
            if len({self.words.stems[at] for at in places}) < min(shared, len(stems)):
                continue
            for at in reversed(places):
                said = self.assertions.of(range(at, at + 1))
                if not (said.asked or said.supposed or said.other):
                    # "Light doesn't bother me."
                    harmless = PATTERNS["harmless"].match(" ".join(norms[at + 1 : at + 8]))
                    return NO if said.negated or harmless else MAYBE if said.hedged else YES, index
        return None

    def _alternatives(self, exchange: Exchange, span: range) -> set[str]:
        """The stems of the other things in the list, or in the question that was answered."""
        norms, own = self.words.norms, self.utterances.of_word(span.start)
        whole = self.utterances.words(own)
        near = range(max(whole.start, span.start - OPENING), min(whole.stop, span.stop + OPENING))
        breaks = [at for at in near if norms[at] in ("or", "and", ",") and at not in span]
        breaks = [at for at in breaks if not self.words.is_noise[at]]
        left = max((at for at in breaks if at < span.start), default=near.start)
        right = min((at for at in breaks if at >= span.stop), default=near.stop)
        others = self.spoken.topic(exchange.question) if own < exchange.question else set()
        if len(breaks) > 1 or any(norms[at] == "or" for at in breaks):
            others |= self._stems(range(near.start, left)) | self._stems(range(right, near.stop))
        return others - self._stems(range(left, right))

    def _correction(self, exchange: Exchange, stems: set[str]) -> Verdict | None:
        """As in "Actually, now you say it, the leg has been swollen"."""
        utterances, last = self.utterances, exchange.answer[-1]
        speaker = self.speakers[utterances.turns[last]]
        later = [
            index
            for index in range(last + 1, min(last + CORRECTION_REACH, len(utterances)))
            if self.speakers[utterances.turns[index]] == speaker
            and not stems.isdisjoint(
                self.words.stems[
                    (first := utterances.first_words[index]) : min(
                        first + OPENING, utterances.end_words[index]
                    )
                ]
            )
            and PATTERNS["retracts"].search(self.spoken[index][:40])
        ]
        return self._mention(stems, later)
