"""The integer program: the most value within a number of words, and of lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from talkturn.summary.statements import Statement

# The solver takes whole numbers.
PRECISION = 1000


@dataclass(slots=True)
class Entry:
    """One fact of a list such as `Denied: fever [13], wheeze [21]`."""

    heading: str
    text: str
    turns: list[int]


@dataclass(slots=True)
class Item:
    """`required` items are chosen even if they break a limit. Lower `rank`s come first."""

    section: str
    content: Statement | Entry
    value: float
    words: int = 0
    required: bool = False
    rank: tuple[int, ...] = field(default=(0,))

    @property
    def parts(self) -> list[int]:
        return self.content.said if isinstance(self.content, Statement) else []


def choose(items: Sequence[Item], *, words: int, lines: int | None = None) -> list[Item]:
    """The optimum, in the order given. OR-Tools is loaded only if not everything fits."""
    required = [item for item in items if item.required]
    limits = [words - sum(item.words for item in required)]
    if lines is not None:
        limits.append(lines - len(required))
    open_ = [
        i
        for i in items
        if not i.required and i.value > 0 and i.words <= limits[0] and limits[-1] > 0
    ]
    costs = [[item.words for item in open_], [1] * len(open_)][: len(limits)]
    if open_ and any(sum(cost) > limit for cost, limit in zip(costs, limits, strict=True)):
        from ortools.algorithms.python.knapsack_solver import KnapsackSolver, SolverType

        solver = KnapsackSolver(
            SolverType.KNAPSACK_MULTIDIMENSION_SCIP_MIP_SOLVER
            if lines
            else SolverType.KNAPSACK_DIVIDE_AND_CONQUER_SOLVER,
            "summary",
        )
        solver.init([1 + int(PRECISION * item.value) for item in open_], costs, limits)
        solver.solve()
        open_ = [item for at, item in enumerate(open_) if solver.best_solution_contains(at)]
    chosen = set(map(id, required + open_))
    return [item for item in items if id(item) in chosen]
