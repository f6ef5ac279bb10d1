"""Budgeted coverage as an integer linear program (after Gillick and Favre 2009).

Maximise the items' values plus the weight of each distinct fact that they hold, within a number of
words and of lines. OR-Tools' integer solvers spend 4 to 12 ms on even 14 items, so this branches
and bounds over its linear solver, GLOP. The work is bounded by counts, never by the clock.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

NODES = 3
# Only the items with most worth for each word enter the program, up to this many budgets.
SHORTLIST = 1.6
EPSILON = 1e-6


@dataclass(slots=True)
class Item:
    value: float
    words: int
    facts: Sequence[int] = ()
    lines: int = 0
    # An earlier item, without which this one may not be chosen.
    needs: int | None = None


@dataclass(frozen=True)
class Program:
    """`weights` are the facts'. `required` items are chosen even if they break a limit."""

    items: Sequence[Item]
    weights: Sequence[float]
    words: int
    lines: int
    required: Sequence[int] = ()

    def worth(self, chosen: Iterable[int]) -> float:
        items = [self.items[index] for index in chosen]
        facts = {fact for item in items for fact in item.facts}
        return sum(item.value for item in items) + sum(self.weights[fact] for fact in facts)

    def with_needs(self, index: int | None, chosen: set[int]) -> list[int]:
        """The item and all that it needs, less what is chosen."""
        chain = []
        while index is not None and index not in chosen:
            chain.append(index)
            index = self.items[index].needs
        return chain


def solve(program: Program, *, exact: bool = False) -> list[int]:
    """The chosen items, in order. `exact` lifts the bounds on the work, and finds the optimum."""
    items, weight_of = program.items, program.weights.__getitem__
    required: set[int] = set()
    for index in program.required:
        required.update(program.with_needs(index, required))
    worths = [item.value + sum(map(weight_of, item.facts)) for item in items]
    ranked = sorted(
        (i for i, worth in enumerate(worths) if worth > 0 and items[i].words <= program.words),
        key=lambda index: -worths[index] / max(items[index].words, 1),
    )
    if exact:
        return sorted(_branch_and_bound(program, [*range(len(items))], required, ranked, -1))
    listed, words = set(required), 0
    for index in ranked:
        if words > SHORTLIST * program.words:
            break
        chain = program.with_needs(index, listed)
        listed.update(chain)
        words += sum(items[link].words for link in chain)
    if min(_room(program, listed)) >= 0 or min(_room(program, required)) < 0:
        return sorted(_fill(program, required, ranked))
    return sorted(_branch_and_bound(program, sorted(listed), required, ranked, NODES))


def _room(program: Program, chosen: set[int]) -> tuple[int, int]:
    words = sum(program.items[index].words for index in chosen)
    lines = sum(program.items[index].lines for index in chosen)
    return program.words - words, program.lines - lines


def _fill(program: Program, chosen: set[int], ranked: list[int]) -> set[int]:
    """Add, best first, each item that fits and gains something."""
    chosen, items = set(chosen), program.items
    words, lines = _room(program, chosen)
    covered = {fact for index in chosen for fact in items[index].facts}
    for index in ranked:
        if index in chosen or items[index].words > words:
            continue
        links = program.with_needs(index, chosen)
        chain = [items[link] for link in links]
        more_words, more_lines = sum(i.words for i in chain), sum(i.lines for i in chain)
        fresh = {fact for item in chain for fact in item.facts} - covered
        gain = sum(item.value for item in chain) + sum(program.weights[fact] for fact in fresh)
        if more_words <= words and more_lines <= lines and gain > EPSILON:
            chosen.update(links)
            covered |= fresh
            words, lines = words - more_words, lines - more_lines
    return chosen


def _relaxation(program: Program, listed: list[int]) -> tuple[Any, dict[int, Any]]:
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver("", pywraplp.Solver.GLOP_LINEAR_PROGRAMMING)
    # Without this, each node would start from nothing.
    solver.SetSolverSpecificParametersAsString("use_preprocessing:false use_scaling:false")
    objective = solver.Objective()
    objective.SetMaximization()
    words, lines = solver.Constraint(0, program.words), solver.Constraint(0, program.lines)
    taken = {index: solver.NumVar(0, 1, "") for index in listed}
    values = {index: program.items[index].value for index in listed}
    holders = defaultdict(list)
    for index, variable in taken.items():
        item = program.items[index]
        words.SetCoefficient(variable, item.words)
        if item.lines:
            lines.SetCoefficient(variable, item.lines)
        if item.needs is not None:
            _at_most(solver, variable, [taken[item.needs]])
        for fact in item.facts:
            holders[fact].append(index)
    # Facts with the same holders share a variable, and those with one holder need none.
    shared: dict[tuple[int, ...], float] = defaultdict(float)
    for fact, indexes in holders.items():
        if len(indexes) == 1:
            values[indexes[0]] += program.weights[fact]
        else:
            shared[tuple(indexes)] += program.weights[fact]
    for group, weight in shared.items():
        objective.SetCoefficient(covered := solver.NumVar(0, 1, ""), weight)
        _at_most(solver, covered, [taken[index] for index in group])
    for index, variable in taken.items():
        objective.SetCoefficient(variable, values[index])
    return solver, taken


def _at_most(solver: Any, variable: Any, others: list[Any]) -> None:
    row = solver.Constraint(0, len(others))
    row.SetCoefficient(variable, -1)
    for other in others:
        row.SetCoefficient(other, 1)


def _branch_and_bound(
    program: Program, listed: list[int], required: set[int], ranked: list[int], nodes: int
) -> set[int]:
    """Depth first. Each node's whole items, filled up, are a choice to beat.

    A negative number of nodes is no limit.
    """
    solver, taken = _relaxation(program, listed)
    best, best_worth = required, program.worth(required)
    waiting = [dict.fromkeys(required, 1)]
    fixed: dict[int, int] = {}
    while waiting and nodes:
        nodes -= 1
        before, fixed = fixed, waiting.pop()
        for index in before.keys() | fixed.keys():
            taken[index].SetBounds(fixed.get(index, 0), fixed.get(index, 1))
        if solver.Solve() != solver.OPTIMAL or solver.Objective().Value() < best_worth + EPSILON:
            continue
        shares = {index: variable.solution_value() for index, variable in taken.items()}
        whole = {index for index, share in shares.items() if share > 1 - EPSILON}
        choice = _fill(program, whole, ranked)
        if (worth := program.worth(choice)) > best_worth:
            best, best_worth = choice, worth
        if split := [index for index in listed if EPSILON < shares[index] <= 1 - EPSILON]:
            index = max(split, key=lambda index: program.items[index].words)
            nearest = round(shares[index])
            waiting += [{**fixed, index: 1 - nearest}, {**fixed, index: nearest}]
    return best
