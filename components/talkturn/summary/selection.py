"""Chooses statements and joins them into lines, by way of the integer program."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from talkturn.summary.evidence import is_urgent
from talkturn.summary.facts import Facts, distinct_facts
from talkturn.summary.ilp import Item, Program, solve
from talkturn.summary.statements import Statement
from talkturn.summary.word_table import WordTable
from talkturn.summary.wording import added_words
from talkturn.summary.words import CLASSES, is_content

# Without a question, fewer words than this say too little.
SHORTEST_STATEMENT = 3
# "It..." needs the sentence before it, and that one the one before, back to this many words.
LONGEST_CHAIN = 200


@dataclass(frozen=True)
class Appraisal:
    """What a focus makes of the statements. `values` and `sections` have an entry for each."""

    values: np.ndarray
    sections: list[str]
    section_order: list[str]
    # What a word must be worth to be spent.
    word_price: float
    # Facts besides the wording, such as a drug or a PHQ-9 item.
    facts: Facts = field(default_factory=dict)
    # A line takes in its exchange's next statement only within this many words.
    line_words: int = 90
    lines: int | None = None


def choose_lines(
    statements: Sequence[Statement],
    table: WordTable,
    appraisal: Appraisal,
    names: Sequence[str],
    *,
    words: int,
) -> list[list[int]]:
    """The statements of each line, by section and then in the order spoken."""
    lengths = table.lengths.tolist()
    groups, needs = _group(statements, lengths, appraisal)
    held, weights, values = distinct_facts(table, appraisal.values, appraisal.facts)
    items: list[Item] = []
    item_of: dict[int, int] = {}
    for group in groups:
        name = names[statements[group[0]].turn]
        plain = added_words(name, answers=False)
        opener = None
        if len(group) > 1:  # The words that name the speaker are paid once for the line.
            opener = len(items)
            items.append(Item(-appraisal.word_price * plain, plain, lines=1))
        for index in group:
            statement = statements[index]
            cost = added_words(name, answers=True) if statement.asked else plain
            cost += lengths[index] - (0 if opener is None else plain)
            value = values[index] - appraisal.word_price * cost
            says_little = lengths[index] < SHORTEST_STATEMENT and _says_little(statement)
            if (statement.is_question or says_little) and not statement.findings:
                value, held[index] = -appraisal.word_price * cost, []
            item_of[index] = len(items)
            needed = item_of[needs[index]] if index in needs else opener
            items.append(Item(value, cost, held[index], int(opener is None), needed))
    required = [item_of[index] for index in item_of if is_urgent(statements[index].findings)]
    chosen = set(solve(Program(items, weights, words, appraisal.lines or len(items), required)))
    lines = [[index for index in group if item_of[index] in chosen] for group in groups]

    def place(line: list[int]) -> tuple[int, int]:
        section = appraisal.section_order.index(section_of(line, statements, appraisal))
        return section, statements[line[0]].turn

    return sorted(filter(None, lines), key=place)


def _says_little(statement: Statement) -> bool:
    """Of a statement of one or two words. "No fever." says enough."""
    keys = statement.keys
    return not statement.asked and not (keys[0] in CLASSES["negations"] and is_content(keys[-1]))


def section_of(line: list[int], statements: Sequence[Statement], appraisal: Appraisal) -> str:
    urgent = [index for index in line if is_urgent(statements[index].findings)]
    found = [index for index in line if statements[index].findings]
    return appraisal.sections[(urgent or found or line)[0]]


def _group(
    statements: Sequence[Statement], lengths: list[int], appraisal: Appraisal
) -> tuple[list[list[int]], dict[int, int]]:
    """The statements that would share a line, and the earlier statement that each one needs."""
    groups: list[list[int]] = []
    needs: dict[int, int] = {}
    group_of: dict[int, list[int]] = {}
    sections, first, words = appraisal.sections, 0, 0
    for index, statement in enumerate(statements):
        follows = index > 0 and statements[index - 1].exchange == statement.exchange
        first = first if follows else index
        words += lengths[index]
        if follows and statement.needs_question:
            needs[index] = first
        elif follows and statement.said[0].keys[0] in CLASSES["anaphors"] and words < LONGEST_CHAIN:
            needs[index] = index - 1
        if index in needs:
            group = group_of[needs[index]]
        elif follows and words <= appraisal.line_words and sections[index] == sections[index - 1]:
            group = group_of[index - 1]
        else:
            groups.append(group := [])
            words = lengths[index]
        group.append(index)
        group_of[index] = group
    return groups, needs
