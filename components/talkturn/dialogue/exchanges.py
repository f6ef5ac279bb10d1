"""Questions paired with their answers."""

from dataclasses import dataclass, field

from talkturn.dialogue.patterns import NOTHING, PATTERNS
from talkturn.dialogue.polarity import (
    STATEMENT,
    TAG,
    YES_NO,
    opening_sign,
    without,
)
from talkturn.dialogue.spoken import Spoken
from talkturn.dialogue.timing import Timing

# After this many words of other talk from the asker, a question has lapsed.
LAPSE = 30
# Of more questions than this in a row, the first ones are left unanswered.
MOST_QUESTIONS = 8


@dataclass(slots=True)
class Exchange:
    """Numbers are indexes of utterances.

    `question` is the one that the reply answers, among all the `questions` that were put together
    or put again. `reply` is the utterance of the `answer` that decides its polarity, and is None
    if nobody answered. If it took an earlier answer back, that one is `corrected`.
    """

    questions: list[int]
    answer: list[int] = field(default_factory=list)
    question: int = -1
    reply: int | None = None
    corrected: int | None = None
    kind: str = YES_NO
    is_negative: bool = False
    polarity: str = NOTHING
    confidence: float = 1.0
    # Nothing but yes-words, or nothing but no-words.
    is_plain: bool = False
    # The utterances of the answer that follow an "Are you sure?".
    pressed: list[int] = field(default_factory=list)


class Pairing:
    """An answer runs on until the asker says more than "okay", or someone asks anew."""

    def __init__(self, spoken: Spoken, timing: Timing) -> None:
        self.spoken, self.utterances, self.timing = spoken, spoken.utterances, timing
        self.exchanges: list[Exchange] = []
        self._open: Exchange | None = None
        self._asker: str | None = None
        # An exchange and its asker, while "You mean like asthma?" is being answered.
        self._suspended: tuple[Exchange, str | None] | None = None
        self._repeats = self._presses = self._is_answered = False
        self._since = 0
        for turn, speaker in enumerate(timing.speakers):
            if said := self.utterances.of_turn(turn):
                self._read_turn(said, speaker)

    def _read_turn(self, said: range, speaker: str | None) -> None:
        suspended, self._suspended = self._suspended, None
        if self._open and (speaker is None or speaker != self._asker):
            said = self._reply(self._open, said)
        elif self._open and self._goes_on(self._open, said):
            return
        elif not self._open and self._confirms(said, speaker):
            self._start([said.start - 1], self._speaker(said.start - 1))
            said = self._reply(self.exchanges[-1], said)
        if asked := [index for index in said if self._asks(index)] or (
            self._suspended and [said[-1]]
        ):
            self._start(asked, speaker)
            self._wait(range(asked[-1] + 1, said.stop))
        elif suspended and suspended[1] == speaker:
            (self._open, self._asker), self._is_answered = suspended, False

    def _speaker(self, index: int) -> str | None:
        return self.timing.speakers[self.utterances.turns[index]]

    def _asks(self, index: int) -> bool:
        asks = self.utterances.is_question[index] and not self.utterances.is_filler[index]
        return asks and not PATTERNS["greeting"].match(self.spoken[index])

    def _start(self, questions: list[int], asker: str | None) -> None:
        self._open, self._asker, self._since = Exchange(questions[-MOST_QUESTIONS:]), asker, 0
        self._repeats = self._presses = self._is_answered = False
        self.exchanges.append(self._open)

    def _wait(self, said: range) -> None:
        self._since += sum(len(self.utterances.words(index)) for index in said)
        if self._since > LAPSE:
            self._open = None

    def _confirms(self, said: range, speaker: str | None) -> bool:
        """Whether a turn says yes or no to the statement before it: "No fever." "Right."."""
        before = said.start - 1
        if before < 0 or self.utterances.is_filler[before] or self._asks(said.start):
            return False
        is_other = speaker is None or speaker != self._speaker(before)
        return is_other and self.spoken.sign(said.start) in ("yes", "no", "agrees", "insists")

    def _reply(self, exchange: Exchange, said: range) -> range:
        """Take the utterances that answer, and give back the rest."""
        is_first, turn = not exchange.answer, self.utterances.turns[said.start]
        if is_first:
            if self.timing.is_out_of_order(turn, self.utterances.place(exchange.questions[-1])):
                return said
            if all(map(self._is_repair, said)):
                self._repeats = True
                return said[:0]
            if self._clarifies(exchange, said):
                self._suspended = exchange, self._asker
                return said
        end = said[-1] if self._asks_back(exchange, said) else said.stop
        answer = range(said.start, end)
        if is_first and not answer and self._also_answers(exchange, end):
            answer = said
        exchange.answer += answer
        exchange.pressed += answer if self._presses else ()
        self._presses = False
        self._is_answered = self._is_answered or any(
            not self.utterances.is_filler[index]
            or self.spoken.sign(index)
            or self.spoken.question(exchange.questions[-1]).takes_assent
            for index in answer
        )
        return range(end, said.stop)

    def _is_repair(self, index: int) -> bool:
        is_hum = self.utterances.is_filler[index] and not self.utterances.is_question[index]
        return not is_hum and PATTERNS["repair"].match(self.spoken[index]) is not None

    def _clarifies(self, exchange: Exchange, said: range) -> bool:
        if len(said) > 2 or self.spoken.sign(said.start):
            return False
        text = without("aside", self.spoken[said[-1]].replace("like ", "as in ", 1))
        if not text.endswith("?"):
            return text.startswith(("you mean", "do you mean"))
        is_closed = self.spoken.question(exchange.questions[-1]).kind == YES_NO
        return "you mean" in text or (is_closed and PATTERNS["clarifies"].match(text) is not None)

    def _asks_back(self, exchange: Exchange, said: range) -> bool:
        """An echo, as in "My sleep? Terrible.", and a doubtful "Two weeks?" are answers."""
        if not self._asks(said[-1]):
            return False
        if exchange.answer or len(said) > 1:
            return True
        sign, rest = opening_sign(self.spoken[said.start])
        question, rest = self.spoken.question(exchange.questions[-1]), without("aside", rest)
        if PATTERNS["invites"].search(question.text):
            return not sign
        is_worded = PATTERNS["open_question"].match(rest) or PATTERNS["closed_question"].match(rest)
        return bool(is_worded) or question.kind in (TAG, STATEMENT)

    def _also_answers(self, exchange: Exchange, index: int) -> bool:
        """As "Yes, and is it serious?" does, and a question after "Any questions?"."""
        question = self.spoken.question(exchange.questions[-1])
        is_invited = PATTERNS["invites"].search(question.text)
        return bool(self.spoken.sign(index) or question.kind == TAG or is_invited)

    def _goes_on(self, exchange: Exchange, said: range) -> bool:
        """Whether the asker's next turn belongs to the exchange."""
        asked = [index for index in said if self._asks(index)]
        if self._repeats:
            exchange.questions = [*exchange.questions, *(asked or said)][-MOST_QUESTIONS:]
            self._repeats = False
            return True
        if self._is_answered and len(said) == 1 and self._is_pressing(said.start):
            self._presses = True
            return True
        if all(
            self.utterances.is_filler[i] or PATTERNS["waits"].match(self.spoken[i]) for i in said
        ):
            return True
        if self._is_answered or not self.utterances.is_question[exchange.questions[0]]:
            self._open = None
            return False
        exchange.answer.clear()
        exchange.questions = [*exchange.questions, *asked][-MOST_QUESTIONS:]
        self._since *= not asked
        self._wait(range(asked[-1] + 1, said.stop) if asked else said)
        return True

    def _is_pressing(self, index: int) -> bool:
        text = self.spoken[index]
        if self.utterances.is_filler[index] and "sure ?" not in text:
            return False
        return PATTERNS["presses"].match(text) is not None
