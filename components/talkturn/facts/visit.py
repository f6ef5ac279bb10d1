"""A conversation as the finders of facts read it."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from talkturn.dialogue import Assertion, Dialogue, Exchange, Place, Segments, fold
from talkturn.facts.vocabulary import DATA, Term, Vocabulary
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

# The most words of a sentence that are read on one side of a mention.
REACH = 30
# A sentence that runs on for more words than this is read in pieces.
LONGEST = 200
# The words in which the reason for coming is given.
OPENING = 400
# A turn of no more words than this keeps its role, whatever it says.
SHORT_TURN = 20


@cache
def _frames() -> dict[str, list[str]]:
    return tomllib.loads((DATA / "frames.toml").read_text(encoding="utf-8"))


@cache
def frame(name: str) -> re.Pattern[str]:
    """A pattern of data/frames.toml."""
    listed = "|".join(_frames()[name])
    return re.compile(
        re.sub(r"{([a-z_]+)}", lambda inner: f"(?:{frame(inner[1]).pattern})", listed)
    )


def says(name: str, text: str) -> bool:
    return frame(name).search(text) is not None


class Visit:
    """Positions count the dialogue's words."""

    def __init__(
        self,
        dialogue: Dialogue,
        vocabulary: Vocabulary,
        roles: Sequence[str | None],
        english: Sequence[bool | None],
    ) -> None:
        self.dialogue, self.vocabulary = dialogue, vocabulary
        self.words = words = dialogue.words
        self.turns, self._starts, self._ends = words.places
        # Normal spellings, with nothing in place of a hesitation or a comma.
        is_silent = (words.is_noise | words.equal(",")).tolist()
        self.spoken = ["" if mute else n for n, mute in zip(words.norms, is_silent, strict=True)]
        self.english = [each is not False for each in english]
        found = vocabulary.find(words)
        self.terms = [term for term in found if words.norms[term.first + 1 : term.end - 1] != [","]]
        self._term_firsts = [term.first for term in self.terms]
        self._questions: dict[int, str] = {}
        self._before: dict[tuple[int, int], str] = {}
        self.roles = self._mended(roles)

    def _mended(self, roles: Sequence[str | None]) -> list[str | None]:
        """Speaker tags slip in machine transcripts, but whoever prescribes is the clinician."""
        starts = self.words.turn_starts.tolist()
        return [
            CLINICIAN
            if role == PATIENT
            and end - first > SHORT_TURN
            and says("clinician_talk", self.plain(range(first, end)))
            else role
            for role, first, end in zip(roles, starts, starts[1:], strict=False)
        ]

    def is_clinician(self, word: int) -> bool:
        return self.roles[self.turns[word]] == CLINICIAN

    @cached_property
    def _first_complaint(self) -> tuple[int, Assertion] | None:
        for term in self.terms_in(range(OPENING), "symptom", "complaints"):
            if not self.is_clinician(term.first):
                assertion = self.dialogue.assertions.of(range(term.first, term.end))
                if not assertion.negated:
                    return term.first, assertion
        return None

    @cached_property
    def proxy(self) -> str | None:
        """The word for the patient, such as "son", if the first complaint is made for someone."""
        if not self._first_complaint:
            return None
        word, assertion = self._first_complaint
        if not (assertion.other or says("third_person", self.before(word))):
            return None
        cared_for = frame("cared_for").findall(self.plain(range(word)))
        return cared_for[-1] if cared_for else None if assertion.other else "patient"

    def is_carer(self, word: int) -> bool:
        """Whether whoever says this word speaks for the patient."""
        if not (self.proxy and self._first_complaint):
            return False
        speakers = self.dialogue.speakers
        return speakers[self.turns[word]] == speakers[self.turns[self._first_complaint[0]]]

    def assertion(self, span: range) -> Assertion:
        found = self.dialogue.assertions.of(span)
        if not found.other:
            return found
        is_companion = self.roles[self.turns[span.start]] == OTHER
        if is_companion and says("third_person", self.before(span.start)):
            return found._replace(other=None)
        if self.proxy and self.proxy in self.text(found.other).lower():
            return found._replace(other=None)
        return found

    def terms_in(self, span: range, *sections: str) -> list[Term]:
        first = bisect_left(self._term_firsts, span.start)
        end = bisect_left(self._term_firsts, span.stop, first)
        return [term for term in self.terms[first:end] if term.section in sections]

    def plain(self, span: range) -> str:
        """The form that the frames read."""
        return " ".join(filter(None, self.spoken[span.start : span.stop]))

    def sentence(self, word: int) -> range:
        return self._around(self.dialogue.sentences, word)

    def clause(self, word: int) -> range:
        return self._around(self.dialogue.clauses, word)

    def utterance(self, word: int) -> range:
        return self._around(self.dialogue.utterances, word)

    def _around(self, segments: Segments, word: int) -> range:
        index = segments.of_word(word)
        first, end = segments.first_words[index], segments.end_words[index]
        if end - first <= 2 * REACH:
            return range(first, end)
        return range(max(first, word - 2 * REACH), min(end, word + 2 * REACH))

    def before(self, word: int, reach: int = REACH) -> str:
        """The words of its sentence that lead up to a word."""
        if (text := self._before.get((word, reach))) is None:
            first = max(self.sentence(word).start, word - reach)
            text = self._before[word, reach] = self.plain(range(first, word))
        return text

    def after(self, end: int, reach: int = REACH) -> str:
        return self.plain(range(end, min(self.sentence(end - 1).stop, end + reach)))

    def place(self, span: range) -> Place:
        return Place(self.turns[span.start], self._starts[span.start], self._ends[span[-1]])

    def span(self, place: Place) -> range:
        return self.words.between(*place)

    def text(self, place: Place) -> str:
        return self.words.texts[place.turn][place.start : place.end]

    def quote(self, name: str, *spans: range) -> Place | None:
        """The first words in these spans that fit a frame."""
        for span in filter(None, spans):
            turn, start, _ = place = self.place(span)
            if match := frame(name).search(fold(self.text(place))):
                return Place(
                    turn, start + match.start(), start + len(match[0].rstrip()) + match.start()
                )
        return None

    def exchange(self, word: int) -> Exchange | None:
        return self.dialogue.exchange_of(self.dialogue.utterances.of_word(word))

    def question(self, exchange: Exchange) -> str:
        if (key := exchange.questions[-1]) not in self._questions:
            spans = map(self.dialogue.utterances.words, exchange.questions[-3:])
            self._questions[key] = " ".join(map(self.plain, spans))
        return self._questions[key]

    def answer(self, exchange: Exchange) -> list[range]:
        return [self.dialogue.utterances.words(index) for index in exchange.answer[:6]]

    def answering(self, word: int) -> Exchange | None:
        """The exchange whose answer holds a word."""
        exchange = self.exchange(word)
        is_answer = exchange and self.dialogue.utterances.of_word(word) > exchange.questions[-1]
        return exchange if is_answer else None

    @cached_property
    def _question_firsts(self) -> list[int]:
        firsts = self.dialogue.utterances.first_words
        return [firsts[exchange.questions[0]] for exchange in self.dialogue.exchanges]

    def exchanges_after(self, word: int, count: int) -> list[Exchange]:
        first = bisect_left(self._question_firsts, word)
        return self.dialogue.exchanges[first : first + count]

    def exchanges_before(self, word: int, count: int) -> list[Exchange]:
        """The latest first, beginning with the one that holds the word."""
        end = bisect_left(self._question_firsts, word + 1)
        return self.dialogue.exchanges[max(end - count, 0) : end][::-1]

    @cached_property
    def statements(self) -> list[tuple[range, str]]:
        """The clinician's sentences, with their plain form."""
        return [(span, self.plain(span)) for span in self._clinician_sentences()]

    def _clinician_sentences(self) -> Iterator[range]:
        sentences = self.dialogue.sentences
        for index, turn in enumerate(sentences.turns):
            if (
                self.roles[turn] == CLINICIAN
                and self.english[turn]
                and not sentences.is_filler[index]
            ):
                span = sentences.words(index)
                yield from (span[at : at + LONGEST] for at in range(0, len(span), LONGEST))

    def locate(self, span: range, offset: int) -> int:
        """The word at a character of the span's plain form."""
        for at in span:
            offset -= len(self.spoken[at]) + bool(self.spoken[at])
            if offset < 0:
                return at
        return span[-1]
