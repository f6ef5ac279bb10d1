"""The `visit` focus: the whole consultation, in the sections of a note."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.summary.evidence import SUICIDE, SUICIDE_SECTION, holders_of_findings, is_urgent
from talkturn.summary.facts import Facts
from talkturn.summary.selection import Appraisal
from talkturn.summary.statements import Statement
from talkturn.summary.word_table import WordTable
from talkturn.summary.words import CLASSES, opening
from talkturn.transcript import CLINICIAN, get_column

# Salience is 1 for a visit's mean word, and a word is spent only on what is worth its price.
WORD_PRICE = 0.74
# With room for all that was said, the price falls and all but courtesies are worth something.
LOWEST_PRICE, LEAST_SALIENCE = 0.05, 0.4
SHORT_CHAT = 14
DISCOUNT = 0.6
# What one mention is worth, in mean words.
DRUG_WEIGHT = 4.0
FINDING_WEIGHTS = {"present": 14.0, "unclear": 5.0, "denied": 2.0}
SUICIDE_WEIGHT = 40.0
# Classes of words.toml that a clinician looks for in every history.
HISTORY_WEIGHTS = {"allergy": 12.0, "smoking": 5.0, "alcohol": 5.0}
# A turn's topic speaks for one of the bundled sections.
TOPIC_VOTE = 0.5
PLAN = "Assessment and plan"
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
    turn_topics = get_column(doc, "topic")
    topics = [turn_topics[statement.turn] for statement in statements]
    room = min(max(1.4 - int(table.lengths.sum()) / words, 0.0), 1.0)
    # Talk that is unlike a medical visit is all less salient, and still gets its summary.
    scale = min(1, 1.15 * np.average(salience, weights=table.lengths))
    price = max(WORD_PRICE * scale * (1 - room), LOWEST_PRICE)
    is_chat = list(map(_is_chat, statements, topics))
    salience = np.where(
        is_chat, salience * (salience > 0.7), np.maximum(salience, LEAST_SALIENCE * room)
    )
    obscure = list(map(_is_obscure, statements, [None, *statements]))
    values = salience * table.lengths * np.where(obscure, DISCOUNT, 1)
    drugs, roles = _drug_facts(doc, statements), get_column(doc, "role")
    for index in {index for _, holders in drugs.values() for index in holders}:
        if roles[statements[index].turn] != CLINICIAN:
            topics[index] = "Medication"
    chosen = _sections(statements, topics, section_scores, sections)
    facts = drugs | _history_facts(roles, statements, table)
    findings = holders_of_findings(statements)
    for (item, status), holders in findings.items():
        facts[item, status] = (
            SUICIDE_WEIGHT if item == SUICIDE else FINDING_WEIGHTS[status],
            holders,
        )
        if item == SUICIDE and is_urgent(findings):
            for index in holders:
                chosen[index] = SUICIDE_SECTION
    return Appraisal(values, chosen, [SUICIDE_SECTION, *sections], price, facts)


def _is_chat(statement: Statement, topic: str | None) -> bool:
    """Small talk, or a short statement that opens with a greeting or thanks."""
    keys = (statement.asked or statement.said)[0].keys
    is_polite = opening(keys, 0, CLASSES["courtesies"]) and len(statement.keys) < SHORT_CHAT
    return bool(is_polite) or topic == "SmallTalk"


def _is_obscure(statement: Statement, before: Statement | None) -> bool:
    """It breaks off, speaks to dictation software, or opens with an earlier exchange's "it"."""
    keys = statement.said[0].keys
    opens_exchange = before is None or before.exchange != statement.exchange
    if opens_exchange and not statement.asked and keys[0] in CLASSES["anaphors"]:
        return True
    return statement.said[-1].breaks_off or opening(keys, 0, CLASSES["commands"]) > 0


def _sections(
    statements: Sequence[Statement], topics: list[str], scores: np.ndarray, sections: list[str]
) -> list[str]:
    """Neighbours in an exchange vote for each other's section, and so does the topic."""
    exchanges = np.array([statement.exchange for statement in statements])
    together = 0.4 * (exchanges[1:] == exchanges[:-1])[:, None]
    votes = scores.copy()
    votes[1:] += together * scores[:-1]
    votes[:-1] += together * scores[1:]
    if PLAN in sections and len(statements) >= 10:
        # Notes repeat the opening of a visit in their assessment.
        votes[: len(statements) // 5, sections.index(PLAN)] = -np.inf
    for index, topic in enumerate(topics):
        if topic in TOPIC_SECTIONS and TOPIC_SECTIONS[topic] in sections:
            votes[index, sections.index(TOPIC_SECTIONS[topic])] += TOPIC_VOTE
    return [sections[best] for best in votes.argmax(axis=1).tolist()]


def _drug_facts(doc: Doc, statements: Sequence[Statement]) -> Facts:
    """Each medicine is a fact, and so is each strength of it."""
    medications = get_column(doc, "medications")
    facts: Facts = {}
    for index, statement in enumerate(statements):
        for quote in statement.asked + statement.said:
            if not (mentions := medications[quote.clause.turn]):
                continue
            said = " ".join(quote.keys)
            for mention in mentions:
                if (drug := mention["drug"].lower()) in said:
                    ingredient, strength = mention["ingredient"] or drug, mention["strength"]
                    facts.setdefault(ingredient, (DRUG_WEIGHT, []))[1].append(index)
                    if strength and strength.split()[0].lower() in said:
                        facts.setdefault((ingredient, strength), (DRUG_WEIGHT, []))[1].append(index)
    return facts


def _history_facts(roles: list[str], statements: Sequence[Statement], table: WordTable) -> Facts:
    """Having an allergy or a habit, and having none, are different facts."""
    denies = table.row_any(CLASSES["negations"])
    facts: Facts = {}
    for name, weight in HISTORY_WEIGHTS.items():
        for index in np.flatnonzero(table.row_any(CLASSES[name])).tolist():
            if roles[statements[index].turn] != CLINICIAN:
                facts.setdefault((name, bool(denies[index])), (weight, []))[1].append(index)
    return facts
