"""Finds the statements that hold the evidence of `talkturn_phq9`."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from talkturn.summary.clauses import Clause
from talkturn.summary.statements import Quote, Statement, quote_of

SUICIDE, SUICIDE_SECTION = "suicide", "Suicide and self-harm"
# An item of the PHQ-9, and its status.
Finding = tuple[str, str]


def is_urgent(finding: Finding) -> bool:
    return finding in ((SUICIDE, "present"), (SUICIDE, "unclear"))


def mark_findings(
    statements: list[Statement], clauses: Sequence[list[Clause]], phq9: Mapping[str, Any] | None
) -> None:
    """Fill in `findings`. Urgent evidence that no statement holds is appended as a new one."""
    evidence = [(item, found) for item in phq9 or () for found in (phq9 or {})[item]["evidence"]]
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
        if is_urgent(finding) and (not held or (found["question"] and not asking)):
            exchange = statements[-1].exchange + 1 if statements else 0
            said = held[0].said if len(held) == 1 and held[0].turn == found["turn"] else []
            said = said or _quotes(clauses[found["turn"]], found)
            asked = []
            if question := found["question"]:
                # What followed the question in its turn may have changed it.
                asked = _quotes(clauses[question["turn"]], {**question, "end": sys.maxsize})
            statements.append(Statement(exchange, said, asked))
            held = statements[-1:]
        for statement in held:
            statement.findings.add(finding)
            statement.needs_question = statement.needs_question or bool(asking)


def holders_of_findings(statements: Sequence[Statement]) -> dict[Finding, list[int]]:
    holders = defaultdict(list)
    for index, statement in enumerate(statements):
        for finding in sorted(statement.findings):
            holders[finding].append(index)
    return holders


def _overlaps(clause: Clause, span: Mapping[str, int]) -> bool:
    return clause.start < span["end"] and span["start"] < clause.end


def _quotes(clauses: list[Clause], span: Mapping[str, int]) -> list[Quote]:
    """Compressed, unless that leaves nothing."""
    inside = [clause for clause in clauses if _overlaps(clause, span)]
    quotes = [found for clause in inside if (found := quote_of(clause, is_reply=True))]
    return quotes or [Quote(clause, clause.words, clause.keys, False) for clause in inside]
