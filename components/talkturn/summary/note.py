"""The `visit` focus: the consultation as a note, from facts and quotations."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.dialogue import YES
from talkturn.summary.complaint import is_presentation, mark_complaint
from talkturn.summary.fact_lists import (
    ADVICE,
    ALLERGIES,
    COMPLAINT,
    DECIDING,
    ESSENTIAL,
    EXAMINATION,
    HISTORY,
    MEDICATIONS,
    PLAN,
    SYMPTOMS,
    Fact,
    fact_item,
    has_list,
    holders_of,
    listed_facts,
    mentions_of,
)
from talkturn.summary.lines import LineWriter
from talkturn.summary.repeats import drop_repeats, is_echo, is_listed
from talkturn.summary.salience import Appraisal
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statement
from talkturn.transcript import CLINICIAN, get_column

# Salience is 1 for a visit's mean word, and a word is spent only on what is worth its price.
WORD_PRICE = 0.8
# With room for all that was said, the price falls and all but courtesies are worth something.
LOWEST_PRICE, LEAST_SALIENCE = 0.05, 0.4
# What a quotation gains, in mean words, by being the one for a fact of each kind.
QUOTE_VALUES = {"symptom": 2.0, "finding": 6.0, "impression": 4.0, "order": 4.0}
# The same without facts: for a drug or an allergy, and for a yes to a question.
NAMED, AFFIRMED = 8.0, 4.0
# The same for a test's result, and for the answer to "How long?" or "What makes it worse?".
RESULT, DECISIVE = 9.0, 7.0
# The impression and orders are quoted while that takes no more than this share of the words.
PLAN_SHARE = 0.35
# A turn's topic speaks for one of the bundled sections.
TOPIC_VOTE = 0.5
_HABITS = ("Alcohol", "Cigarette", "Diet", "Exercise", "OtherAddictions", "RiskyBehavior", "Weight")
TOPIC_SECTIONS = {
    **dict.fromkeys([*_HABITS, "Family", "WorkLeisure", "Other"], HISTORY),
    "Medication": MEDICATIONS,
    "PhysicalExam": EXAMINATION,
}
KIND_SECTIONS = {"finding": EXAMINATION, "impression": PLAN, "order": PLAN, "advice": ADVICE}


def _quote_value(fact: Fact) -> float:
    if fact["red_flag"] and fact["status"] == "present":
        return DECIDING / 10
    return QUOTE_VALUES.get(fact["kind"], 0 if has_list(fact) else NAMED)


class Note:
    """`quotes` has an item for each statement."""

    def __init__(self, doc: Doc, writer: LineWriter, appraisal: Appraisal, *, words: int) -> None:
        self.writer, self.statements, self.words = writer, writer.statements, words
        self.facts: Sequence[Fact] = listed_facts(doc)
        self.sections = appraisal.sections
        self.statements.link_antecedents()
        said, topics = self.statements.all, get_column(doc, "topic")
        lengths = np.array([statement.length for statement in said])
        room = min(max(1.4 - lengths.sum() / words, 0.0), 1.0)
        # Talk that is unlike a medical visit is all less salient, and still gets its summary.
        scale = min(1, 1.15 * np.average(appraisal.salience, weights=lengths + 1e-9))
        self.price = max(WORD_PRICE * scale * (1 - room), LOWEST_PRICE)
        worth = np.maximum(appraisal.salience, LEAST_SALIENCE * room) * lengths * appraisal.novelty
        sections = self._sections(appraisal, [topics[each.turn] for each in said])
        self.quotes = [
            Item(section, each, value, writer.words(each), rank=(1, each.said[0]))
            for section, each, value in zip(sections, said, worth.tolist(), strict=True)
        ]
        self._is_new = (appraisal.novelty > 0).tolist()
        self._has_number = appraisal.has_number
        self._medications = get_column(doc, "medications")
        self._is_idle = [
            idle
            or (topics[each.turn] == "SmallTalk" and salience < 0.7 and "presents" not in each.cues)
            for each, idle, salience in zip(
                said, appraisal.is_idle, appraisal.salience.tolist(), strict=True
            )
        ]

    def _sections(self, appraisal: Appraisal, topics: list[str | None]) -> list[str]:
        """Neighbours vote for each other's section, and so does the topic."""
        turns = np.array([statement.turn for statement in self.statements.all])
        together = 0.4 * (np.diff(turns) < 3)[:, None]
        scores, by_clinician = appraisal.section_scores, appraisal.by_clinician
        votes = scores.copy()
        votes[1:] += together * scores[:-1]
        votes[:-1] += together * scores[1:]
        if PLAN in self.sections and len(turns) >= 10:
            # Notes repeat the opening of a visit in their assessment.
            votes[: len(turns) // 5, self.sections.index(PLAN)] = -np.inf
            # Late in a visit, the clinician who speaks of symptoms is explaining them.
            is_late = turns > max(0.75 * len(self.writer.roles), 20)
            if SYMPTOMS in self.sections:
                votes[is_late & by_clinician, self.sections.index(SYMPTOMS)] = -np.inf
        for index, topic in enumerate(topics):
            if (section := TOPIC_SECTIONS.get(topic or "")) in self.sections:
                votes[index, self.sections.index(section)] += TOPIC_VOTE
        return [self.sections[best] for best in votes.argmax(axis=1).tolist()]

    def items(self) -> list[Item]:
        for quote, is_idle in zip(self.quotes, self._is_idle, strict=True):
            quote.value *= not is_idle
        held: dict[int, list[Fact]] = defaultdict(list)
        holders = [holders_of(fact, self.statements) for fact in self.facts]
        for fact, indexes in zip(self.facts, holders, strict=True):
            # An earlier dose is listed too, and must not stand alone as if it were current.
            named = mentions_of(fact, self.statements) if fact["kind"] == "medication" else ()
            for index in {*indexes, *named}:
                held[index].append(fact)
        for index, quote in enumerate(self.quotes):
            self._appraise(index, held.get(index, []))
            quote.value *= self._is_new[index]
        drop_repeats(self.writer, self.quotes, self.facts, held, self._has_number)
        candidates = [index for index, idle in enumerate(self._is_idle) if not idle]
        complaints = mark_complaint(self.writer, self.quotes, self.facts, candidates)
        listed: list[tuple[Item, list[int]]] = []
        plan: list[tuple[Item, list[int]]] = []
        for fact, indexes in zip(self.facts, holders, strict=True):
            if item := fact_item(fact, is_complaint=any(fact is each for each in complaints)):
                self._file(item, indexes)
                (plan if fact["kind"] in KIND_SECTIONS else listed).append((item, indexes))
        items = [*self.quotes, *(item for item, _ in listed), *self._unquoted(plan)]
        for quote, statement in zip(self.quotes, self.statements.all, strict=True):
            if quote.value > self.price * statement.length:
                self._reword(quote, statement)
        for item in items:
            item.value -= self.price * item.words
        return items

    def _reword(self, quote: Item, statement: Statement) -> None:
        """The wording matters in a warning, and in the patient's own account of why they came."""
        is_clinician = self.writer.roles[statement.turn] == CLINICIAN
        is_account = quote.section == COMPLAINT and not is_presentation(self.writer, statement)
        is_misplaced = quote.section in (EXAMINATION, PLAN) and not is_clinician
        if quote.section == ADVICE or is_account or is_misplaced:
            return
        if text := self.writer.report(statement, examines=quote.section == EXAMINATION):
            # In the history, it must be plain that the patient did not say it.
            is_told = is_clinician and quote.section not in (COMPLAINT, EXAMINATION, PLAN)
            statement.reported = f"Clinician: {text}" if is_told else text
            quote.words = len(statement.reported.split())

    def _file(self, item: Item, holders: list[int]) -> None:
        """A user's notes have their own sections, so a fact goes where its quotation would."""
        if PLAN not in self.sections and item.section != COMPLAINT:
            item.section = self.quotes[holders[0]].section if holders else self.sections[0]

    def _appraise(self, index: int, facts: list[Fact]) -> None:
        quote, statement = self.quotes[index], self.statements.all[index]
        kinds = {fact["kind"] for fact in facts}
        is_clinician = self.writer.roles[statement.turn] == CLINICIAN
        warns = "urgent" in statement.cues and self.statements.is_conditional(statement)
        if "advice" in kinds or (is_clinician and warns):
            quote.value, kinds = quote.value + ESSENTIAL, {"advice"}
        elif (
            is_clinician
            and not statement.cues.isdisjoint(("arranges", "concern", "directs"))
            and statement.turn > len(self.writer.roles) / 3
        ):
            quote.value, kinds = quote.value + DECIDING / 10, {"order", *kinds}
        elif (
            is_clinician and kinds.isdisjoint(("order", "impression")) and self._gives_result(index)
        ):
            quote.value, kinds = quote.value + RESULT * (1 + self._has_number[index]), {"finding"}
        if quote.section == MEDICATIONS and not self._medications[statement.turn]:
            quote.section = SYMPTOMS if SYMPTOMS in self.sections else quote.section
        if "decisive" in statement.question_cues and quote.value > 0 and not is_clinician:
            quote.value += DECISIVE * bool(statement.asked or self._opens_answer(statement))
        if PLAN in self.sections and not kinds.isdisjoint(KIND_SECTIONS):
            quote.section = [name for kind, name in KIND_SECTIONS.items() if kind in kinds][-1]
        elif is_clinician and quote.section in (SYMPTOMS, HISTORY) and is_echo(statement):
            quote.value = 0
        topic = self.statements.parts.topic(statement.said) if facts else set()
        if facts and kinds.isdisjoint(KIND_SECTIONS) and is_listed(statement, facts, topic):
            quote.value = 0
        elif facts:
            quote.value += max(map(_quote_value, facts))
        elif "inherited" in statement.cues and quote.value > 0:
            quote.value += NAMED
        elif statement.asked and statement.exchange and quote.value > 0 and not is_clinician:
            quote.value += AFFIRMED * (statement.exchange.polarity == YES)
        if not self.facts and (self._medications[statement.turn] or "allergy" in statement.cues):
            quote.value += NAMED * (quote.value > 0)

    def _opens_answer(self, statement: Statement) -> bool:
        reply = statement.exchange and statement.exchange.reply
        return reply == self.statements.parts.utterances[statement.said[0]]

    def _gives_result(self, index: int) -> bool:
        statement, is_there = self.statements.all[index], self.quotes[index].section == EXAMINATION
        if "instruction" in statement.cues or "presents" in statement.cues:
            return False
        is_late = statement.turn > len(self.writer.roles) / 3
        if {"test", "result"} <= statement.cues:
            return is_there or is_late
        return is_there and self._has_number[index] and bool(statement.cues & {"test", "result"})

    def _unquoted(self, plan: list[tuple[Item, list[int]]]) -> list[Item]:
        """The clinician's own words say the plan best, so the list has only what they cannot."""
        room, quoted, listed = PLAN_SHARE * self.words, set[int](), []
        for item, holders in sorted(
            plan, key=lambda pair: sum(self.quotes[i].words for i in pair[1])
        ):
            fresh = [self.quotes[index] for index in holders if index not in quoted]
            if holders and (cost := sum(quote.words for quote in fresh)) <= room:
                room -= cost
                quoted.update(holders)
                for quote in fresh:
                    quote.value += ESSENTIAL
            else:
                listed.append(item)
        return listed


def section_order(sections: Sequence[str]) -> list[str]:
    """The notes' sections, with the allergies before the medications."""
    order = list(sections)
    order.insert(order.index(MEDICATIONS) if MEDICATIONS in order else len(order), ALLERGIES)
    return list(dict.fromkeys([*order, ADVICE, SYMPTOMS, HISTORY, MEDICATIONS, PLAN]))
