"""Statements that only repeat a list of facts, or what the patient has said."""

from collections.abc import Mapping, Sequence

import numpy as np

from talkturn.summary.fact_lists import (
    ALLERGIES,
    HISTORY,
    MEDICATIONS,
    SYMPTOMS,
    Fact,
    has_list,
    stems_of,
)
from talkturn.summary.lines import LineWriter
from talkturn.summary.parts import IDLE_STEMS
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statement
from talkturn.transcript import CLINICIAN

# Words. A statement of so few, or of a few times as many, adds little to what it repeats.
SHORT = 7


def is_echo(statement: Statement) -> bool:
    return statement.length < (SHORT * 3 if "echo" in statement.cues else SHORT)


def is_listed(statement: Statement, facts: list[Fact], topic: set[str]) -> bool:
    """Whether the lists say it all, and in fewer words."""
    is_bare = bool(statement.asked and statement.exchange and statement.exchange.is_plain)
    is_short = statement.length < (SHORT * 4 if statement.asked else SHORT * 2)
    only_denies = all(fact["status"] == "denied" for fact in facts)
    # It may name an illness that the facts missed.
    is_covered = len(topic.difference(IDLE_STEMS, *map(stems_of, facts))) < 3
    is_record = (
        statement.length < SHORT * 2
        and is_covered
        and not any(fact["kind"] == "symptom" or fact["red_flag"] for fact in facts)
    )
    return all(map(has_list, facts)) and (is_bare or is_record or (is_short and only_denies))


def drop_repeats(
    writer: LineWriter,
    quotes: Sequence[Item],
    facts: Sequence[Fact],
    held: Mapping[int, list[Fact]],
    has_number: np.ndarray,
) -> None:
    """The history must add to the lists, and the clinician's part of it to what was said."""
    parts, heard = writer.parts, set[str]()
    reactions = {
        fact["quote"]["turn"]: fact
        for fact in facts
        if "reaction" in fact["details"] and fact["kind"] == "allergy"
    }
    for index, (quote, statement) in enumerate(zip(quotes, writer.statements.all, strict=True)):
        topic, own = parts.topic(statement.said), held.get(index, [])
        later = next(iter(writer.statements.all[index + 1 : index + 2]), None)
        # "I come out in a rash" is no symptom.
        if (allergy := reactions.get(statement.turn)) and topic & stems_of(allergy):
            own = [*own, allergy]
            quote.section = ALLERGIES if quote.section == SYMPTOMS else quote.section
        if quote.value and quote.section in (SYMPTOMS, HISTORY, MEDICATIONS, ALLERGIES):
            if writer.roles[statement.turn] == CLINICIAN:
                after = statement.said[-1] + 1
                goes_on = parts.turns[after : after + 1] == [statement.turn]
                leads_in = goes_on and parts.asks[after] and not own and not has_number[index]
                quote.value *= len(topic - heard) > len(topic) / 3 and not leads_in
                # It is quoted anyway, as part of the next question.
                is_asked = later and set(statement.said) <= set(later.asked)
                quote.value *= not (is_asked and quotes[index + 1].value > 0)
            leans = (
                later and later.turn == statement.turn and "it" in parts.norms(later.said[0])[:8]
            )
            if own and not leans and writer.has_one_patient and all(map(has_list, own)):
                listed = IDLE_STEMS.union(*map(stems_of, own))
                quote.value *= not listed.issuperset(topic | parts.topic(statement.asked))
        heard |= topic
