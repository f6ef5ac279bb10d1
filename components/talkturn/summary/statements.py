"""Statements: the smallest parts of a conversation that can be quoted without misleading.

An answer holds its question unless it stands alone, a sentence holds its "but" and its
correction, and a condition holds its instruction. A question is no statement.
"""

from dataclasses import dataclass, field
from itertools import pairwise

from talkturn.dialogue import NOTHING, Dialogue, Exchange, Place
from talkturn.dialogue.forms import CLASSES
from talkturn.summary.parts import WORDS, Parts

# An answer such as "Yeah." takes in the sentences after it until it has this many words.
SHORTEST_ANSWER = 4
# Up to these lengths, a statement takes in a sentence that leans on it, or that completes it.
LEANING, COMPLETING = 30, 90
# A sentence goes on after this many fillers at most.
LONGEST_GAP = 8


@dataclass(slots=True)
class Statement:
    """What one speaker `said`, and what they were `asked`. Both list `Parts`."""

    turn: int
    said: list[int]
    asked: list[int] = field(default_factory=list)
    exchange: Exchange | None = None
    # The labels of cues.toml that were found in it, and in its exchange's question.
    cues: set[str] = field(default_factory=set)
    question_cues: frozenset[str] = frozenset()
    length: int = 0
    # Its wording in a note, if it is not to be quoted.
    reported: str | None = None
    # What it points back to in the turn before, which is quoted with it.
    antecedent: "Statement | None" = None


class Statements:
    """`all` has the statements in the order spoken."""

    def __init__(self, dialogue: Dialogue, parts: Parts | None = None) -> None:
        self.dialogue, self.words, self.parts = dialogue, dialogue.words, parts or Parts(dialogue)
        self.all: list[Statement] = []
        self._answered: Exchange | None = None
        for part, turn in enumerate(self.parts.turns):
            if not self.words.is_foreign[turn]:
                self._read(part)
        self._answering_turns = {each.turn for each in self.all if each.asked}
        for statement in self.all:
            self.set_question(statement, [] if self._stands_alone(statement) else statement.asked)
        told = {
            part
            for each in self.all
            if each.exchange and each.exchange.kind == "statement"
            for part in each.asked
        }
        self.all = [each for each in self.all if each.asked or not told.issuperset(each.said)]
        self._holders = {part: index for index, each in enumerate(self.all) for part in each.said}

    def holders(self, place: Place) -> list[int]:
        """The statements in which these characters are said."""
        found = [self._holders[part] for part in self.parts.at(place) if part in self._holders]
        return list(dict.fromkeys(found))

    def link_antecedents(self) -> None:
        """Give "If that changes, call us" and "How long has that been?" what "that" is."""
        parts = self.parts
        for before, statement in pairwise(self.all):
            if statement.asked:
                is_vague = "that" in parts.norms(statement.asked[-1])
                points_back = is_vague and "decisive" in statement.question_cues
                points_back &= len(parts.topic(statement.asked)) < 3
            else:
                first = next(
                    (p for p in statement.said if parts.has_content[p] > 1), statement.said[0]
                )
                points_back = "refers" in parts.cues[first] and "urgent" in statement.cues
            gap = parts.turns[(statement.asked or statement.said)[0]] - parts.turns[before.said[-1]]
            if points_back and gap == 1 and before.length < LEANING and not before.antecedent:
                statement.antecedent = before

    def set_question(self, statement: Statement, asked: list[int]) -> None:
        said = self.parts.length(statement.said, answers=bool(asked))
        statement.asked, statement.length = asked, said + self.parts.length(asked)

    def _read(self, part: int) -> None:
        parts, last = self.parts, self.all[-1] if self.all else None
        utterance, turn = parts.utterances[part], parts.turns[part]
        exchange = self._exchange_answered(utterance)
        if exchange and exchange is not self._answered and self._opens_answer(part, exchange):
            self._answered, asked = exchange, self._question(exchange)
            cues = frozenset().union(*(parts.cues[each] for each in asked))
            # "How long has it been going on?" does not ask for the complaint.
            cues -= {"opening"} if "decisive" in cues else set()
            self.all.append(Statement(turn, [], asked, exchange, question_cues=cues))
        elif last and exchange and exchange.corrected is not None and utterance == exchange.reply:
            if not self._is_same_speaker(last, turn):
                self.all.append(Statement(turn, [], self._question(exchange), exchange))
        elif not parts.openings[part] or (parts.asks[part] and not exchange) or parts.is_idle(part):
            return
        elif not (last and self._is_same_speaker(last, turn) and self._joins(last, part)):
            self.all.append(Statement(turn, [], [], exchange))
            if last and exchange and last.exchange is exchange:
                self.all[-1].question_cues = last.question_cues
        statement = self.all[-1]
        statement.length += (parts.lengths if statement.said else parts.answer_lengths)[part]
        statement.said.append(part)
        statement.cues |= parts.cues[part]

    def _is_same_speaker(self, statement: Statement, turn: int) -> bool:
        speakers = self.dialogue.speakers
        is_named = speakers[turn] is not None
        return statement.turn == turn or (is_named and speakers[statement.turn] == speakers[turn])

    def _exchange_answered(self, utterance: int) -> Exchange | None:
        """Of a statement and its "yeah", only a "no" needs both sides."""
        exchange = self.dialogue.exchange_of(utterance)
        if not exchange or utterance in exchange.questions or exchange.kind == "tag":
            return None
        if exchange.kind != "statement":
            return exchange
        objects = exchange.reply is not None and self.dialogue.spoken(exchange.reply)[:2] == "no"
        last = self.parts.of_word(self.dialogue.utterances.end_words[exchange.question] - 1)
        return exchange if objects and self.parts.has_content[last] else None

    def _opens_answer(self, part: int, exchange: Exchange) -> bool:
        utterances = self.parts.utterances
        if utterances[part] < (exchange.corrected or exchange.reply or 0):
            return False
        if exchange.kind == "statement" and self.parts.asks[part]:
            return False
        is_last = utterances[part + 1 : part + 2] != [utterances[part]]
        return self.parts.answer_lengths[part] > 0 or (is_last and exchange.polarity != NOTHING)

    def _question(self, exchange: Exchange) -> list[int]:
        """Nobody can tell which of several questions a bare "yes" answers, so all are quoted."""
        at = exchange.questions.index(exchange.question)
        spans = map(self.dialogue.utterances.words, exchange.questions[max(at - 2, 0) : at + 1])
        return self.parts.as_question([p for span in spans for p in self.parts.covering(span)])

    def _joins(self, statement: Statement, part: int) -> bool:
        parts, last = self.parts, statement.said[-1]
        if part - last > LONGEST_GAP or any(parts.openings[last + 1 : part]):
            return False
        opening = parts.openings[part]
        completes = (
            opening == "but" or parts.runs_on(last, part) or "correction" in parts.cues[part]
        )
        # "If that changes, call us" needs what "that" is.
        completes |= "refers" in parts.cues[part]
        # "Make sure that you rest. And you're drinking plenty." is all one instruction.
        completes |= (
            opening == "you" and "ensures" in parts.cues[last] and parts.norms(part)[0] == "and"
        )
        completes |= "urgent" in parts.cues[part] - statement.cues and "if" in parts.norms(last)
        # "...and if that's positive" is the start of what follows.
        completes |= " and if " in f" {' '.join(parts.norms(last)[-8:])}"
        if self.is_conditional(statement):
            completes |= opening in ("then", "or") or "instruction" not in statement.cues
        if completes:
            return statement.length < COMPLETING
        if statement.asked and statement.length < SHORTEST_ANSWER:
            return True
        is_number = opening[:1].isdigit() or opening in CLASSES["number"]
        leans = is_number or opening in WORDS["dependents"] or opening in WORDS["anaphors"]
        leans |= parts.norms(part)[1:2] == ["like"] and opening in ("things", "something")
        if leans or self._sets_the_time(last):
            return statement.length + parts.lengths[part] <= LEANING
        return False

    def is_conditional(self, statement: Statement) -> bool:
        return "condition" in statement.cues or any(
            self.parts.openings[part] in ("if", "unless") for part in statement.said
        )

    def _sets_the_time(self, part: int) -> bool:
        """Without "Once, when I was nineteen.", what follows would be read as the present."""
        return self.parts.lengths[part] <= 6 and "long_ago" in self.parts.cues[part]

    def _stands_alone(self, statement: Statement) -> bool:
        """Whether an answer names its own subject: "I take metformin", but not "I take it"."""
        parts, exchange = self.parts, statement.exchange
        first = next((part for part in statement.said if parts.openings[part]), None)
        if first is None or not statement.asked or not exchange:
            return False
        if exchange.corrected is not None:
            return False
        if "courtesy" in statement.question_cues and len(parts.topic(statement.said)) > 3:
            return True
        if exchange.kind == "statement":
            return parts.turns[statement.asked[-1]] in self._answering_turns
        said, opening = parts.topic([first]), parts.openings[first]
        is_shared = not said.isdisjoint(parts.topic(statement.asked))
        if opening in WORDS["subjects"]:
            refers = not WORDS["anaphors"].isdisjoint(parts.norms(first)[:10])
            says_no = parts.norms(statement.said[0])[0] == "no"
            return len(said) > 1 and not says_no and (is_shared or not refers)
        is_fragment = "decisive" in statement.question_cues
        return len(said) > 3 and is_shared and not is_fragment and opening not in WORDS["anaphors"]
