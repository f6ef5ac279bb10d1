"""The `visit` focus: the whole consultation, in the sections of a note."""

from collections.abc import Hashable, Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.summary.evidence import SUICIDE, SUICIDE_SECTION, holders_of_findings, is_urgent
from talkturn.summary.selection import Appraisal
from talkturn.summary.statements import Statement
from talkturn.summary.word_table import WordTable
from talkturn.summary.words import CLASSES, opening
from talkturn.transcript import get_column

# Salience is 1 for a visit's mean word. A word is spent only on what is worth more than its price,
# which falls to the lower figure as the budget comes to hold the whole conversation.
HIGH_PRICE, LOW_PRICE = 0.74, 0.25
DISCOUNT = 0.6
# What one mention is worth, in mean words.
DRUG_WEIGHT = 4.0
FINDING_WEIGHTS = {"present": 8.0, "unclear": 4.0, "denied": 2.0}
SUICIDE_DENIED_WEIGHT = 40.0
# A turn's topic speaks for one of the bundled sections.
TOPIC_VOTE = 0.3
HABITS = ("Alcohol", "Cigarette", "Diet", "Exercise", "OtherAddictions", "RiskyBehavior", "Weight")
TOPIC_SECTIONS = {
    **dict.fromkeys([*HABITS, "Family", "WorkLeisure", "Other"], "History and lifestyle"),
    "Medication": "Medications",
    "PhysicalExam": "Examination and results",
}


def appraise_visit(
    doc: Doc,
    statements: Sequence[Statement],
    table: WordTable,
    salience: np.ndarray,
    section_scores: np.ndarray,
    sections: list[str],
    *,
    words: int,
) -> Appraisal:
    obscure = list(map(_is_obscure, statements, [None, *statements]))
    values = salience * table.lengths * np.where(obscure, DISCOUNT, 1)
    total = table.lengths.sum()
    # Talk that is unlike a medical visit is all less salient, and still gets its summary.
    price = HIGH_PRICE * min(1, 1.15 * values.sum() / total) * min(1, total / words - 0.4)
    chosen = _sections(doc, statements, section_scores, sections)
    facts = _drug_facts(doc, statements)
    findings = holders_of_findings(statements)
    has_urgent = any(map(is_urgent, findings))
    for (item, status), holders in findings.items():
        weight = SUICIDE_DENIED_WEIGHT if item == SUICIDE else FINDING_WEIGHTS[status]
        facts[item, status] = weight, holders
        if item == SUICIDE and has_urgent:
            for index in holders:
                chosen[index] = SUICIDE_SECTION
    return Appraisal(values, chosen, [SUICIDE_SECTION, *sections], max(price, LOW_PRICE), facts)


def _is_obscure(statement: Statement, before: Statement | None) -> bool:
    """It is said to dictation software, or it opens with an "it" from an earlier exchange."""
    keys = statement.said[0].keys
    opens_exchange = before is None or before.exchange != statement.exchange
    if opens_exchange and not statement.asked and keys[0] in CLASSES["anaphors"]:
        return True
    return opening(keys, 0, CLASSES["commands"]) > 0


def _sections(
    doc: Doc, statements: Sequence[Statement], scores: np.ndarray, sections: list[str]
) -> list[str]:
    """Neighbours in an exchange vote for each other's section, and so does the topic."""
    exchanges = np.array([statement.exchange for statement in statements])
    together = 0.4 * (exchanges[1:] == exchanges[:-1])[:, None]
    votes = scores.copy()
    votes[1:] += together * scores[:-1]
    votes[:-1] += together * scores[1:]
    topics = get_column(doc, "topic")
    for index, statement in enumerate(statements):
        if (section := TOPIC_SECTIONS.get(topics[statement.turn])) in sections:
            votes[index, sections.index(section)] += TOPIC_VOTE
    return [sections[best] for best in votes.argmax(axis=1).tolist()]


def _drug_facts(
    doc: Doc, statements: Sequence[Statement]
) -> dict[Hashable, tuple[float, list[int]]]:
    """Each medicine is a fact, and so is each strength of it."""
    medications = get_column(doc, "medications")
    facts: dict[Hashable, tuple[float, list[int]]] = {}
    for index, statement in enumerate(statements):
        for quote in statement.asked + statement.said:
            for mention in medications[quote.clause.turn] or ():
                said = " ".join(quote.keys)
                if mention["drug"].lower() not in said:
                    continue
                drug = mention["ingredient"] or mention["drug"].lower()
                facts.setdefault(drug, (DRUG_WEIGHT, []))[1].append(index)
                if (strength := mention["strength"]) and strength.split()[0].lower() in said:
                    facts.setdefault((drug, strength), (DRUG_WEIGHT, []))[1].append(index)
    return facts
