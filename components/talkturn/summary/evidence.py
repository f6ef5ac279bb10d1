"""Finds the statements that hold the evidence of `talkturn_phq9`."""

import sys
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any

from talkturn.summary.clauses import Clause
from talkturn.summary.statements import Quote, Statement, quote_of

SUICIDE, SUICIDE_SECTION = "suicide", "Suicide and self-harm"
# An item of the PHQ-9, and its status.
Finding = tuple[str, str]
URGENT = (SUICIDE, "present"), (SUICIDE, "unclear")


def is_urgent(findings: Container[Finding]) -> bool:
    return URGENT[0] in findings or URGENT[1] in findings


def mark_findings(
    statements: list[Statement], clauses: Sequence[list[Clause]], phq9: Mapping[str, Any] | None
) -> None:
    """Fill in `findings`. Urgent evidence that no statement holds is appended as a new one."""
    evidence = [(item, found) for item, each in (phq9 or {}).items() for found in each["evidence"]]
    if not evidence:
        return
    quoting: dict[int, list[tuple[Clause, Statement]]] = defaultdict(list)
    for statement in statements:
        for quote in statement.asked + statement.said:
            quoting[quote.clause.turn].append((quote.clause, statement))

    def holders(span: Mapping[str, int] | None) -> list[Statement]:
        near = quoting[span["turn"]] if span else []
        return [statement for clause, statement in near if span and _overlaps(clause, span)]

    for item, found in evidence:
        finding = item, found["status"]
        held = holders(found)
        exchanges = {statement.exchange for statement in held}
        asking = [s for s in holders(found["question"]) if s.exchange in exchanges]
        if finding in URGENT and (not held or (found["question"] and not asking)):
            exchange = statements[-1].exchange + 1 if statements else 0
            said, asked = _evidence_quotes(clauses, found)
            if held and asked and _answers_later(held[0], asked):
                # It answers a probe such as "Never?", which says nothing without the question.
                held[0].asked, asking = asked + held[0].asked, held
            else:
                held = [Statement(exchange, said, asked)] if said else []
                statements += held
        for statement in held:
            statement.findings.add(finding)
            statement.needs_question = statement.needs_question or bool(asking)


def holders_of_findings(statements: Sequence[Statement]) -> dict[Finding, list[int]]:
    holders = defaultdict(list)
    for index, statement in enumerate(statements):
        for finding in sorted(statement.findings):
            holders[finding].append(index)
    return holders


def _answers_later(statement: Statement, question: list[Quote]) -> bool:
    return bool(statement.asked) and question[-1].clause.turn < statement.asked[0].clause.turn


def _overlaps(clause: Clause, span: Mapping[str, int]) -> bool:
    return clause.start < span["end"] and span["start"] < clause.end


def _evidence_quotes(
    clauses: Sequence[list[Clause]], found: Mapping[str, Any]
) -> tuple[list[Quote], list[Quote]]:
    """The cue and the question. What lies between them in the question's turn is part of it."""
    question = found["question"]
    if question and question["turn"] == found["turn"]:
        return _quotes(clauses, {**found, "start": min(question["start"], found["start"])}), []
    said = _quotes(clauses, found)
    asked = _quotes(clauses, {**question, "end": sys.maxsize}) if question else []
    return (said, asked) if said else (asked, [])


def _quotes(clauses: Sequence[list[Clause]], span: Mapping[str, int]) -> list[Quote]:
    """Compressed, unless that leaves nothing."""
    inside = [clause for clause in clauses[span["turn"]] if _overlaps(clause, span)]
    quotes = [found for clause in inside if (found := quote_of(clause, is_reply=True))]
    return quotes or [Quote(clause, clause.words, clause.keys, False) for clause in inside]
