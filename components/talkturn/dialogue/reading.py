"""A conversation's reading: made once for a Doc, each part when it is first asked for."""

from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

from spacy.attrs import SENT_START
from spacy.tokens import Doc

from talkturn.dialogue.answers import Answer, Answers
from talkturn.dialogue.assertion import Assertion, Assertions
from talkturn.dialogue.cutting import cut_clauses, cut_sentences, cut_utterances
from talkturn.dialogue.exchanges import Exchange, Pairing
from talkturn.dialogue.phrases import english
from talkturn.dialogue.polarity import TAG, PolarityModel, bundled_polarity
from talkturn.dialogue.replies import Replies
from talkturn.dialogue.segments import Segments
from talkturn.dialogue.spoken import Spoken
from talkturn.dialogue.timing import Timing
from talkturn.dialogue.words import Words
from talkturn.transcript import Conversation, Turn, ensure_turns, get_column, make_doc


class Dialogue:
    """It holds no reference to its Doc, so that the Doc can be collected."""

    def __init__(self, doc: Doc) -> None:
        self.size = len(doc)
        self.words = Words(doc)
        self.speakers: list[str | None] = get_column(doc, "speaker")
        times = get_column(doc, "start"), get_column(doc, "end")
        self._timing = Timing(self.speakers, self.words.texts, *times)
        self._given = None
        if doc.has_annotation("DEP"):
            self._given = doc.to_array(SENT_START)[self.words.tokens] == 1

    @cached_property
    def sentences(self) -> Segments:
        return cut_sentences(self.words, self._given)

    @cached_property
    def utterances(self) -> Segments:
        return cut_utterances(self.words, self.sentences)

    @cached_property
    def clauses(self) -> Segments:
        return cut_clauses(self.words, self.sentences, self.utterances)

    @cached_property
    def _spoken(self) -> Spoken:
        return Spoken(self.words, self.utterances)

    @cached_property
    def replies(self) -> Replies:
        return Replies(self._spoken, self.speakers)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return self.pair(bundled_polarity())

    def pair(self, model: PolarityModel) -> list[Exchange]:
        exchanges = Pairing(self._spoken, self._timing).exchanges
        for exchange in exchanges:
            self.replies.decide(exchange, model)
        return exchanges

    @cached_property
    def _exchange_by_utterance(self) -> dict[int, Exchange]:
        return {index: each for each in self.exchanges for index in each.questions + each.answer}

    @cached_property
    def assertions(self) -> Assertions:
        return Assertions(self.words, self.sentences, self.clauses)

    def spoken(self, utterance: int) -> str:
        """Its opening in normal spellings, with hums and gestures put into words."""
        return self._spoken[utterance]

    def exchange_of(self, utterance: int) -> Exchange | None:
        """The exchange in which an utterance asks or answers."""
        return self._exchange_by_utterance.get(utterance)

    def assertion(self, turn: int, start: int, end: int) -> Assertion:
        """What the speaker asserts of these characters of a turn."""
        return self.assertions.of(self.words.between(turn, start, end))

    def answer(self, turn: int, start: int, end: int) -> Answer | None:
        """What the reply says of these characters of a question; None if there is no reply."""
        span = self.words.between(turn, start, end)
        own = self.utterances.of_word(span.start)
        exchange = self.exchange_of(own) if span else None
        if not exchange or own not in exchange.questions or exchange.kind == TAG:
            return None
        answers = Answers(self._spoken, self.assertions, self.speakers)
        return None if exchange.reply is None else answers.about(span, exchange, exchange.reply)


_readings: WeakKeyDictionary[Doc, Dialogue] = WeakKeyDictionary()


def read(doc: Doc) -> Dialogue:
    """The Doc's reading, with or without `talkturn_dialogue` in the pipeline."""
    found = _readings.get(doc)
    if found is None or found.size != len(doc):  # Merging tokens moves them.
        ensure_turns(doc)
        found = _readings[doc] = Dialogue(doc)
    return found


def read_turns(turns: Iterable[tuple[str | None, str]]) -> Dialogue:
    """For (speaker, text) pairs that are in no Doc."""
    conversation = Conversation("", [Turn(speaker, text) for speaker, text in turns])
    return Dialogue(make_doc(english(), conversation))


def read_text(text: str) -> Dialogue:
    """For plain text, which is turn 0."""
    return read_turns([(None, text)])
