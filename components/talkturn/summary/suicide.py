"""Quotes the evidence of `talkturn_phq9`, and keeps all that bears on suicide."""

from collections.abc import Iterator, Mapping
from typing import Any

from talkturn.dialogue import Place
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statement, Statements

SUICIDE, TO_CHECK = "Suicide and self-harm", "To check"
# A denial of these thoughts is worth more than any other, but it may lose its place.
DENIAL = 500.0
# A disclosure is quoted on, up to this many parts of sentences.
PARTS = 4
Evidence = Mapping[str, Any]


def _place(span: Evidence) -> Place:
    return Place(span["turn"], span["start"], span["end"])


def quoted(
    statements: Statements, evidence: Evidence, *, following: int = 0
) -> tuple[Statement | None, list[int]]:
    """The evidence with its question, and the statements that this takes the place of."""
    parts, held = statements.parts, statements.holders(_place(evidence))
    said = {part for index in held for part in statements.all[index].said}
    if not (said := said.union(parts.at(_place(evidence)))):
        return None, []
    # What follows in the turn may limit it, or add to it.
    while len(said) < following and parts.turns[max(said) + 1 : max(said) + 2] == [
        evidence["turn"]
    ]:
        said.add(max(said) + 1)
    asked = {part for index in held[:1] for part in statements.all[index].asked}
    if evidence["question"]:
        asked.update(parts.as_question(list(parts.at(_place(evidence["question"])))))
    turn = parts.turns[min(said)]
    # A question of the speaker's own is part of what they said.
    said.update(part for part in asked if parts.turns[part] == turn)
    statement = Statement(turn, sorted(said))
    statements.set_question(statement, sorted(part for part in asked if part < min(said)))
    return statement, held


def suicide_items(
    statements: Statements, phq9: Mapping[str, Any] | None, denials: str
) -> Iterator[Item]:
    """Beside a `present` finding, all else on the subject stands in its section, after it."""
    found = (phq9 or {}).get("suicide", {}).get("evidence", [])
    statuses = [each["status"] for each in found]
    section = SUICIDE if "present" in statuses else TO_CHECK if "unclear" in statuses else denials
    order = ["present", "unclear", "denied"]
    taken: set[int] = set()
    for evidence in sorted(found, key=lambda each: order.index(each["status"])):
        statement, _ = quoted(
            statements, evidence, following=PARTS * (evidence["status"] != "denied")
        )
        if statement and not taken.issuperset(statements.parts.at(_place(evidence))):
            taken.update(statement.said)
            status = evidence["status"]
            rank = (order.index(status) if section != denials else 1, statement.said[0])
            yield Item(section, statement, DENIAL, required=status != "denied", rank=rank)
