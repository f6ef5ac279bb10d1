"""A counselling conversation's sections: the behaviour, reasons for and against, and the plan."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from talkturn.summary.fact_lists import ALLERGIES, MEDICATIONS, fact_item, holders_of, listed_facts
from talkturn.summary.lines import LineWriter
from talkturn.summary.salience import Appraisal
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statement
from talkturn.transcript import CLINICIAN, get_column

BEHAVIOUR, AGREED = "The behaviour", "What was agreed"
FOR, AGAINST = "Reasons for change", "Reasons against change"
ORDER = [BEHAVIOUR, FOR, AGAINST, ALLERGIES, MEDICATIONS, AGREED]
# The share of the words that each section can count on, and what a word gains by it.
SHARES, SHARE_VALUE = {BEHAVIOUR: 0.18, FOR: 0.3, AGAINST: 0.22, AGREED: 0.22}, 10
# Habits are told before the first share of a session, and plans are made after the second.
OPENING, CLOSING = 0.5, 0.6
WORD_PRICE = 0.15
# Beyond this many words, a statement says no more.
ENOUGH = 28


def is_counselling(doc: Doc) -> bool:
    return bool(doc._.mi and doc._.mi.get("counselling"))


class Session:
    def __init__(self, doc: Doc, writer: LineWriter, appraisal: Appraisal) -> None:
        self.writer, self.appraisal, self.facts = writer, appraisal, listed_facts(doc)
        self.utterances, self.codes = get_column(doc, "utterances"), get_column(doc, "code")
        self.kinds: list[set[str]] = [set() for _ in writer.statements.all]
        for fact in self.facts:
            for index in holders_of(fact, writer.statements) if fact["status"] == "present" else ():
                self.kinds[index].add(fact["kind"])

    def items(self, *, words: int) -> list[Item]:
        quotes, appraisal = [], self.appraisal
        for index, statement in enumerate(self.writer.statements.all):
            section, weight = self._file(index, statement)
            weight *= min(3 * appraisal.content_share[index], 1.5) * appraisal.novelty[index]
            content = appraisal.content_share[index] * appraisal.lengths[index]
            says_enough = not appraisal.is_idle[index] and (
                content > 2.5 or bool(statement.cues & {"habit", "arranges"})
            )
            value = weight * min(statement.length, ENOUGH) * says_enough
            cost = self.writer.words(statement)
            rank = 1, statement.said[0]
            quotes.append(Item(section, statement, value - WORD_PRICE * cost, cost, rank=rank))
        # Each section's best statements are worth more, so that both sides are heard.
        room = {section: share * words for section, share in SHARES.items()}
        for item in sorted(quotes, key=lambda item: -item.value / max(item.words, 12)):
            if item.value > 0 and item.words <= room[item.section]:
                room[item.section] -= item.words
                item.value += SHARE_VALUE * item.words
        listed = (fact for fact in self.facts if fact["kind"] in ("medication", "allergy"))
        return quotes + list(filter(None, map(fact_item, listed)))

    def _file(self, index: int, statement: Statement) -> tuple[str, float]:
        """A statement's section, and how sure that is."""
        place, kinds = statement.turn / len(self.codes), self.kinds[index]
        intends = "intention" in statement.cues and place > CLOSING
        names_habit = place < OPENING and ("social" in kinds or "habit" in statement.cues)
        if self.writer.roles[statement.turn] == CLINICIAN:
            if names_habit and place < OPENING / 2 and self.appraisal.has_number[index]:
                return BEHAVIOUR, 0.3
            arranges = bool(kinds & {"order", "advice"} or "arranges" in statement.cues)
            return AGREED, 0.8 * (arranges and place > CLOSING)
        coded = self._coded(statement)
        confidence = coded.get("confidence") or 0.6
        has_number = self.appraisal.has_number[index] and "intention" not in statement.cues
        if has_number and names_habit and coded["behaviour"] != "change":
            return BEHAVIOUR, 1.5
        if coded["behaviour"] == "change":
            mobilises = place > CLOSING and coded.get("kind") == "commitment"
            return AGREED if intends or mobilises else FOR, confidence
        if coded["behaviour"] == "sustain":
            return AGAINST, confidence
        return BEHAVIOUR, 0.6 * names_habit

    def _coded(self, statement: Statement) -> Mapping[str, Any]:
        """Its surest utterance that is not neutral, or else its turn's code."""
        parts, utterances, found = self.writer.parts, self.writer.statements.dialogue.utterances, []
        for part in statement.said:
            turn, index = parts.turns[part], parts.utterances[part]
            column = self.utterances[turn] or ()
            at = index - utterances.of_turn(turn).start
            found += [each for each in column[at : at + 1] if each.get("behaviour")]
        if not found:
            return {"behaviour": self.codes[statement.turn]}
        return max(
            found, key=lambda each: (each["behaviour"] != "neutral", each.get("confidence") or 0)
        )
