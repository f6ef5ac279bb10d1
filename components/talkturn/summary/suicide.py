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
    statements: Statements, phq9: Mapping[str, Any] | None, elsewhere: str
) -> Iterator[Item]:
    """A denial follows what is `present`, or else what is `unclear`, or else stands `elsewhere`."""
    found = (phq9 or {}).get("suicide", {}).get("evidence", [])
    statuses = {each["status"] for each in found}
    denials = SUICIDE if "present" in statuses else TO_CHECK if "unclear" in statuses else elsewhere
    sections = {"present": SUICIDE, "unclear": TO_CHECK, "denied": denials}
    taken: set[int] = set()
    for status, section in sections.items():
        is_urgent = status != "denied"
        for evidence in (each for each in found if each["status"] == status):
            statement, _ = quoted(statements, evidence, following=PARTS * is_urgent)
            if statement and not taken.issuperset(statements.parts.at(_place(evidence))):
                taken.update(statement.said)
                rank = int(not is_urgent), statement.said[0]
                yield Item(section, statement, DENIAL, required=is_urgent, rank=rank)
