"""Statements: the smallest parts of a conversation that can be quoted without misleading.

An answer holds its own question, a sentence holds its "but" and its correction, and a question
that nobody answered is no statement.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from talkturn.summary.clauses import Clause
from talkturn.summary.compression import ASSENT, compress
from talkturn.summary.timing import Timing
from talkturn.summary.words import CLASSES, is_number, opening

# An answer such as "Yeah." takes in the sentences after it until it has this many words.
SHORTEST_ANSWER = 4
# Past this many words, only a correction joins a statement.
LONGEST_STATEMENT = 60
# A question still waits for its answer after this many other statements.
LONGEST_ASIDE = 1
LONGEST_DATE = 8
LONG_AGO = re.compile(r"\b(?:when i was|as a (?:child|kid|teen)|(?:years?|time) (?:ago|back))")
BACKCHANNELS = ASSENT | CLASSES["sounds"] | CLASSES["asides"] | {"all", "wow", "huh", ""}


@dataclass(slots=True)
class Quote:
    """A clause, compressed."""

    clause: Clause
    words: list[str]
    keys: list[str]
    is_question: bool
    # It finishes the sentence that the quote before it left open.
    continues: bool = False

    @property
    def breaks_off(self) -> bool:
        """It ends in mid-sentence, as in "and then the"."""
        return self.keys[-1] in CLASSES["open_ends"] and not self.is_question


@dataclass(slots=True)
class Statement:
    """What one speaker `said`, and the other's words that it answers, if any.

    An exchange is one speaker's hold of the floor, with the question that opened it.
    """

    exchange: int
    said: list[Quote]
    asked: list[Quote] = field(default_factory=list)
    # The PHQ-9 items, each with its status, for which it is evidence.
    findings: set[tuple[str, str]] = field(default_factory=set)
    # It is evidence only as an answer to the exchange's question.
    needs_question: bool = False

    @property
    def keys(self) -> list[str]:
        keys: list[str] = []
        for quote in self.asked + self.said:
            keys += quote.keys
        return keys

    @property
    def turn(self) -> int:
        return self.said[0].clause.turn

    @property
    def is_question(self) -> bool:
        return not self.asked and self.said[-1].is_question


def find_statements(clauses: Sequence[list[Clause]], timing: Timing) -> list[Statement]:
    """Statements in the order spoken, unanswered questions among them."""
    statements: list[Statement] = []
    floor: list[Statement] = []
    exchange, speakers = 0, timing.speakers
    for turn, said in enumerate(clauses):
        prompt: list[Statement] = []
        if (
            said
            and floor
            and (speakers[turn] is None or speakers[turn] != speakers[floor[-1].turn])
        ):
            reply = [key for clause in said[:6] for key in clause.keys[:6]]
            if length := _prompt_length(floor, reply, asks=said[0].is_question):
                question = floor[-length].said[0].clause
                too_early = timing.came_before(turn, question)
                if too_early and len(reply) < SHORTEST_ANSWER:
                    continue
                if not too_early and not timing.talked_over(turn, question):
                    floor, prompt = floor[:-length], floor[-length:]
            if not prompt and len(reply) < 6 and BACKCHANNELS.issuperset(reply):
                continue
            statements += floor
            floor, exchange = [], exchange + 1
        for clause in said:
            continues = bool(floor) and _is_unfinished(floor[-1].said[-1])
            is_reply = bool(prompt) or (len(floor) == 1 and _is_short_answer(floor[0]))
            if quote := quote_of(clause, is_reply=is_reply, continues=continues):
                if prompt and _asks_anew(quote):
                    statements += prompt
                    prompt = []
                if not (floor and _join(floor[-1], quote)):
                    asked = [quote for statement in prompt for quote in statement.said]
                    floor.append(Statement(exchange, [quote], asked))
                prompt = []
        if prompt:  # The reply was all filler, so the question still stands.
            floor, exchange = prompt, exchange - 1
    return statements + floor


def _asks_anew(quote: Quote) -> bool:
    """Unlike an answer that rises at its end, as in "Six a day?"."""
    first = next((key for key in quote.keys if key not in BACKCHANNELS), None)
    return quote.is_question and first in CLASSES["interrogatives"]


def quote_of(clause: Clause, *, is_reply: bool, continues: bool = False) -> Quote | None:
    """None if the clause is all filler."""
    if is_reply and clause.keys == ["uh", "uh"] and clause.words[0].isalpha():
        return Quote(clause, clause.words, clause.keys, False)  # It is a no, not two hesitations.
    if not is_reply and not continues and BACKCHANNELS.issuperset(clause.keys):
        return None
    words, keys = compress(
        clause.words, clause.keys, is_reply=is_reply or continues, continues=continues
    )
    if not keys:
        return None
    # "..., okay?" asks for no answer.
    is_tag = clause.words[-1].lower() in ("okay?", "ok?", "alright?") and words[-1][-1] != "?"
    return Quote(clause, words, keys, clause.is_question and not is_tag, continues)


def _prompt_length(floor: list[Statement], reply: list[str], *, asks: bool) -> int:
    """How many of the floor's last statements the reply answers or disputes.

    Of several questions in a row, nobody can tell which was answered, so all are quoted.
    """
    said = [key for key in reply if key not in BACKCHANNELS]
    count = aside = 0
    for statement in reversed(floor):
        if statement.is_question:
            count = max(count, aside) + 1
        elif count or statement.asked or aside == LONGEST_ASIDE:
            break
        else:
            aside += 1
    if count and (not aside or said or {"yes", "yeah", "yep"}.intersection(reply)):
        return count
    is_polite = said[:2] in (["no", "problem"], ["no", "worries"])
    objects = not CLASSES["objections"].isdisjoint(said[:1]) and not is_polite
    return int(objects and not asks and not floor[-1].asked)  # "No fevers?" disputes nothing.


def _is_short_answer(statement: Statement) -> bool:
    said = statement.said[:SHORTEST_ANSWER]
    return bool(statement.asked) and sum(len(quote.keys) for quote in said) < SHORTEST_ANSWER


def _join(statement: Statement, quote: Quote) -> bool:
    """Add the quote to the statement if either needs the other."""
    last, first = statement.said[-1], quote.keys[0]
    if last.is_question and not statement.asked:
        # "Any pain? Or swelling?" is one question. What follows any other is not its answer.
        joins = first == "or"
    elif _corrects(quote):
        joins = True
    elif sum(len(said.keys) for said in statement.said) > LONGEST_STATEMENT:
        joins = False
    else:
        is_echo = quote.keys == last.keys and _is_short_answer(statement)
        if is_echo:
            return True
        leans = first in CLASSES["dependents"] or is_number(first) or _is_short_answer(statement)
        leans = leans or _sets_the_time(last)
        joins = quote.continues or (leans and not quote.is_question)
    if joins:
        statement.said.append(quote)
    return joins


def _sets_the_time(quote: Quote) -> bool:
    """Without "Once, when I was nineteen.", what follows would be read as the present."""
    return len(quote.keys) <= LONGEST_DATE and LONG_AGO.search(" ".join(quote.keys)) is not None


def _corrects(quote: Quote) -> bool:
    if opening(quote.keys, 0, CLASSES["corrections"]) or quote.words[0].lower() in ("no,", "no."):
        return not quote.is_question
    return "mean" in quote.clause.keys[:4] and (
        len(quote.keys) < 6 or any(map(is_number, quote.keys))
    )


def _is_unfinished(quote: Quote) -> bool:
    ending = quote.clause.words[-1]
    if quote.keys[-1] in CLASSES["titles"] and ending[-1] == "." and ending != "MS.":
        return True
    if ending[-1] in "?!" or (ending[-1] == "." and ending[-2:] != ".."):
        return False
    if ending[-1] == "-" or quote.keys[-1] in CLASSES["dangling"]:
        return True
    # The punctuator may have parted a condition from what depends on it.
    return quote.clause.restored and quote.keys[0] in CLASSES["conditions"] and len(quote.keys) < 14
