"""Questions paired with their replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

from talkturn.dialogue.polarity import (
    MAYBE,
    NO,
    NOTHING,
    PATTERNS,
    STATEMENT,
    YES,
    YES_NO,
    Question,
    is_plain,
    opening_sign,
    by_rule,
    PolarityModel,
    OPEN,
    TAG,
    read_question,
    without,
)
from talkturn.dialogue.segments import Segments
from talkturn.dialogue.words import MARK, Words

# After this many words of other talk from the asker, a question has lapsed.
LAPSE = 30
# The words of an utterance that are read for its polarity.
OPENING = 60
# What a question gains, in shared words, by being one later.
RECENCY = 1.1
# A yes after a statement is often a mere back-channel.
STATEMENT_CONFIDENCE = 0.6
_HUMS = re.compile(
    r"\b(?:(?P<no>mm (?:- )?mm|n?uh - uh|nuh uh|huh - uh)(?= [,.!]|$)"
    r"|(?:mm|m|um) (?:- )?hmm|uh (?:- )?huh)\b"
)
_QUESTION_WORDINGS = "open_question", "closed_question"
_HESITATION = re.compile(r"\b(?:um|uh|erm?) (?:, )*")
_STUTTER = re.compile(r"\b(?!no |yes )([a-z]+(?: [a-z]+)?) (?:, )*(?=\1\b)")
_GESTURES = {"shak": "no ,", "nod": "yes ,", "shrug": "not sure ,"}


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


def spoken(words: Words, utterances: Segments, index: int) -> str:
    """An utterance as the patterns read it, with hums and gestures put into words."""
    first = utterances.first_words[index]
    end = min(utterances.end_words[index], first + OPENING)
    said = words.norms[first:end]
    if words.in_mark[first:end].any():
        marks = " ".join(MARK.findall(utterances.texts[index])).lower()
        signs = [sign for gesture, sign in _GESTURES.items() if gesture in marks]
        said = [word for word, hide in zip(said, words.in_mark[first:end], strict=True) if not hide]
        is_gesture = len(signs) == 1 and ("shak" not in marks or "head" in marks)
        said = signs + said if is_gesture and not opening_sign(" ".join(said))[0] else said
    text = " ".join(said)
    if "mm" in text or "uh" in text:
        text = _HUMS.sub(lambda hum: "no" if hum["no"] else "mhm", text)
    return _STUTTER.sub("", _HESITATION.sub("", text))


class Pairing:
    """An answer runs on until the asker says more than "okay", or someone asks anew."""

    def __init__(self, words: Words, utterances: Segments, speakers: Sequence[str | None]) -> None:
        self.words, self.utterances, self.speakers = words, utterances, speakers
        self._spoken: dict[int, str] = {}
        self.exchanges: list[Exchange] = []
        self._open: Exchange | None = None
        self._asker: str | None = None
        # An exchange and its asker, while "You mean like asthma?" is being answered.
        self._suspended: tuple[Exchange, str | None] | None = None
        self._repeats = self._presses = False
        self._since = 0

    def text(self, index: int) -> str:
        if index not in self._spoken:
            self._spoken[index] = spoken(self.words, self.utterances, index)
        return self._spoken[index]

    def run(self, model: PolarityModel) -> list[Exchange]:
        self.exchanges, self._open, self._suspended = [], None, None
        for turn, speaker in enumerate(self.speakers):
            if said := self.utterances.of_turn(turn):
                self._read_turn(said, speaker)
        for exchange in self.exchanges:
            self._decide(exchange, model)
        return self.exchanges

    def _read_turn(self, said: range, speaker: str | None) -> None:
        suspended, self._suspended = self._suspended, None
        if self._open and (speaker is None or speaker != self._asker):
            said = self._reply(self._open, said)
        elif self._open and self._goes_on(self._open, said):
            return
        elif not self._open and self._confirms(said):
            self._start([said.start - 1], self.speakers[self.utterances.turns[said.start - 1]])
            said = self._reply(self.exchanges[-1], said)
        if asked := [index for index in said if self._asks(index)]:
            self._start(asked, speaker)
            self._wait(range(asked[-1] + 1, said.stop))
        elif suspended and suspended[1] == speaker:
            self._open, self._asker = suspended

    def _asks(self, index: int) -> bool:
        asks = self.utterances.is_question[index] and not self.utterances.is_filler[index]
        return asks and not PATTERNS["greeting"].match(self.text(index))

    def _start(self, questions: list[int], asker: str | None) -> None:
        self._open, self._asker = Exchange(questions), asker
        self._repeats, self._presses, self._since = False, False, 0
        self.exchanges.append(self._open)

    def _wait(self, said: range) -> None:
        self._since += sum(len(self.utterances.words(index)) for index in said)
        if self._since > LAPSE:
            self._open = None

    def _confirms(self, said: range) -> bool:
        """Whether a turn says yes or no to the statement before it: "No fever." "Right."."""
        before = said.start - 1
        if before < 0 or self.utterances.is_filler[before]:
            return False
        speaker = self.speakers[self.utterances.turns[before]]
        if speaker is not None and speaker == self.speakers[self.utterances.turns[said.start]]:
            return False
        return opening_sign(self.text(said.start))[0] in ("yes", "no", "agrees", "insists")

    def _reply(self, exchange: Exchange, said: range) -> range:
        """Take the utterances that answer, and give back the rest."""
        if not exchange.answer and all(self._is_repair(index) for index in said):
            self._repeats = True
            return said[:0]
        if not exchange.answer and self._clarifies(exchange, said):
            self._suspended = exchange, self._asker
            return said
        end = next((index for index in said if self._asks_back(exchange, index, said)), said.stop)
        # "Yes, and is it serious?" both answers and asks, as does a question that was invited.
        also_answers = end == said.start and not exchange.answer and (
            opening_sign(self.text(end))[0] or self._last_question(exchange).kind == TAG or PATTERNS["invites"].search(self._last_question(exchange).text)
        )
        exchange.answer += range(said.start, end + bool(also_answers))
        if self._presses:
            exchange.pressed += range(said.start, end)
        self._presses = False
        return range(end, said.stop)

    def _last_question(self, exchange: Exchange) -> Question:
        last = exchange.questions[-1]
        return read_question(self.text(last), asks=self.utterances.is_question[last])

    def _clarifies(self, exchange: Exchange, said: range) -> bool:
        text = without("aside", self.text(said[-1]).replace("like ", "as in ", 1))
        if len(said) > 2 or not text.endswith("?") or opening_sign(self.text(said.start))[0]:
            return False
        is_closed = self._last_question(exchange).kind == YES_NO
        return "you mean" in text or (is_closed and PATTERNS["clarifies"].match(text) is not None)

    def _is_repair(self, index: int) -> bool:
        text = self.text(index)
        is_hum = self.utterances.is_filler[index] and not self.utterances.is_question[index]
        return not is_hum and PATTERNS["repair"].match(text) is not None

    def _asks_back(self, exchange: Exchange, index: int, said: range) -> bool:
        """An echo, as in "My sleep? Terrible.", and a doubtful "Two weeks?" are answers."""
        if not self._asks(index) or index != said[-1]:
            return False
        if exchange.answer or index != said.start:
            return True
        sign, rest = opening_sign(self.text(index))
        if PATTERNS["invites"].search(self._last_question(exchange).text):
            return not sign
        is_worded = any(PATTERNS[name].match(without("aside", rest)) for name in _QUESTION_WORDINGS)
        return is_worded or self._last_question(exchange).kind in (TAG, STATEMENT)

    def _goes_on(self, exchange: Exchange, said: range) -> bool:
        """Whether the asker's next turn belongs to the exchange."""
        asked = [index for index in said if self._asks(index)]
        answered = any(
            not self.utterances.is_filler[index] or opening_sign(self.text(index))[0]
            for index in exchange.answer
        )
        if exchange.answer and not answered:
            answered = self._last_question(exchange).takes_assent
        if self._repeats:
            exchange.questions += asked or said
            self._repeats = False
            return True
        if len(said) == 1 and answered and self._is_pressing(said.start):
            self._presses = True
            return True
        if all(self.utterances.is_filler[i] or PATTERNS["waits"].match(self.text(i)) for i in said):
            return True
        if answered or not self.utterances.is_question[exchange.questions[0]]:
            self._open = None
            return False
        exchange.answer.clear()
        exchange.questions += asked
        self._since *= not asked
        self._wait(range(asked[-1] + 1, said.stop) if asked else said)
        return True

    def _is_pressing(self, index: int) -> bool:
        text = self.text(index)
        if self.utterances.is_filler[index] and "sure ?" not in text:
            return False
        return PATTERNS["presses"].match(text) is not None

    def texts_of(self, exchange: Exchange) -> tuple[Question, str]:
        """The question, and the opening of the answer from the utterance that decides it."""
        asks = any(self.utterances.is_question[index] for index in exchange.questions)
        turn = self.utterances.turns[exchange.reply or 0]
        said = [index for index in exchange.answer if index >= (exchange.reply or 0)][:3]
        reply = " ".join(self.text(i) for i in said if self.utterances.turns[i] <= turn + 1)
        if (echo := PATTERNS["echo"].match(reply)) and not opening_sign(reply)[0]:
            reply = reply[echo.end() + 1 :] or reply
        return read_question(self.text(exchange.question), asks=asks), reply

    def _decide(self, exchange: Exchange, model: PolarityModel) -> None:
        first = [index for index in exchange.answer if index not in exchange.pressed]
        exchange.reply = self._deciding(first) if first else None
        exchange.question = self._answered(exchange)
        question, reply = self.texts_of(exchange)
        exchange.kind, exchange.is_negative = question.kind, question.is_negative
        if exchange.reply is None or self.words.is_foreign[self.utterances.turns[exchange.reply]]:
            return
        if question.kind == STATEMENT:
            exchange.polarity, exchange.confidence = by_rule(question, reply), STATEMENT_CONFIDENCE
        else:
            exchange.polarity, exchange.confidence = model.predict(question, reply)
        exchange.is_plain = all(is_plain(self.text(i)) for i in first if i >= exchange.reply)
        if question.kind in (YES_NO, STATEMENT):
            self._correct(exchange, question)

    def _answered(self, exchange: Exchange) -> int:
        """The last question, unless the reply fits an earlier one better."""
        if len(exchange.questions) == 1 or exchange.reply is None:
            return exchange.questions[-1]
        sign = opening_sign(self.text(exchange.reply))[0]
        said = self._topic(exchange.reply)

        def fit(index: int) -> float:
            topic, question = self._topic(index), read_question(self.text(index))
            is_open = question.kind == OPEN
            score = min(len(topic & said), 2 - is_open) - (not topic and not is_open) - (question.kind == TAG)
            score -= is_open * (2 if sign in ("no", "insists", "agrees") else sign == "yes")
            return score + RECENCY * exchange.questions.index(index)

        return max(exchange.questions[-3:], key=fit)

    def _topic(self, index: int) -> set[str]:
        said = self.utterances.words(index)[:OPENING]
        return set(compress(self.words.stems[said.start : said.stop], self.words.is_content[said.start : said.stop]))

    def _deciding(self, answer: list[int]) -> int:
        """An "okay" or a "yeah" said while the question was still being put is no answer."""
        speakers, turns = self.speakers, self.utterances.turns
        for index, following in pairwise(answer):
            sign, rest = opening_sign(self.text(index))
            goes_on = turns[following] == turns[index] + 1
            goes_on &= speakers[turns[index]] == speakers[turns[following]]
            is_overruled = goes_on and (is_plain(self.text(index)) or (not sign and rest.count(" ") < 4))
            if (rest or sign) and not (is_overruled and opening_sign(self.text(following))[0]):
                return index
        return answer[-1]

    def _correct(self, exchange: Exchange, question: Question) -> None:
        """ "No. Well, once or twice." and "No." "Never?" "Maybe once." both end otherwise."""
        assert exchange.reply is not None
        for index in [index for index in exchange.answer if index > exchange.reply][:6]:
            text = self.text(index)
            retracts = PATTERNS["retracts"].search(text[:40])
            sign, rest = opening_sign(text[retracts.end() + 1 :] if retracts else text)
            if index in exchange.pressed:
                asked_if_sure = re.search("sure|certain|really|honest", self.text(index - 1))
                if sign in ("yes", "agrees", "insists") and asked_if_sure and is_plain(text):
                    continue
                doubts = sign == "no" and "sure" in self.text(index - 1) and "not really" in text
                sign = "unsure" if doubts or (rest and not sign and "sure" not in rest) else sign
            elif not retracts and not (text.startswith("well") and sign in ("partly", "hedge")):
                continue
            found = {"no": NO, "unsure": MAYBE, "hedge": MAYBE}.get(sign or "", YES)
            is_firm = exchange.polarity == YES and found == MAYBE
            if sign and found != exchange.polarity and not is_firm:
                exchange.corrected, exchange.reply = exchange.reply, index
                exchange.polarity, exchange.is_plain = found, False
