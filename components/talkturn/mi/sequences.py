"""Sequential analysis: which code follows which, and how strongly."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from talkturn.errors import TalkturnError
from talkturn.learning.scores import ratio

Z_95 = 1.959963984540054
Event = tuple[str | None, str]  # A role and a code.
Step = tuple[str | None, str | None] | str | None


class Association(NamedTuple):
    odds_ratio: float | None
    odds_ratio_low: float | None
    odds_ratio_high: float | None
    yules_q: float | None


def association(a: int, b: int, c: int, d: int) -> Association:
    """The odds ratio of the table [[a, b], [c, d]], Woolf's 95% interval, and Yule's Q."""
    odds, yules_q = ratio(a * d, b * c), ratio(a * d - b * c, a * d + b * c)
    if not odds:
        return Association(odds, None, None, yules_q)
    margin = math.exp(Z_95 * math.sqrt(1 / a + 1 / b + 1 / c + 1 / d))
    return Association(odds, odds / margin, odds * margin, yules_q)


def transitions(sequence: Iterable[Step], lag: int = 1) -> Iterator[tuple[Event, Event]]:
    """One conversation's pairs of codes `lag` steps apart. A step with no code is still a step."""
    if lag < 1:
        raise TalkturnError("The lag must be 1 or more.")
    steps = [(None, step) if step is None or isinstance(step, str) else step for step in sequence]
    for (role, code), (next_role, next_code) in zip(steps, steps[lag:], strict=False):
        if code and next_code:
            yield (role, code), (next_role, next_code)


def transition_table(sequences: Iterable[Iterable[Step]], *, lag: int = 1) -> list[dict[str, Any]]:
    """A row for each pair of codes. A sequence is one conversation's codes or (role, code)s."""
    return tabulate(Counter(pair for each in sequences for pair in transitions(each, lag)))


def tabulate(counts: Counter[tuple[Event, Event]]) -> list[dict[str, Any]]:
    """`probability` is that of `next` among all that follows `given`.

    Odds are compared within a pair of roles. Speakers alternate, so in one pooled table every
    clinician's code would seem to bring on every patient's code.
    """
    totals: Counter[Event] = Counter()
    tables: dict[tuple[str | None, str | None], Counter[tuple[str, str]]] = {}
    for (given, following), count in counts.items():
        totals[given] += count
        tables.setdefault((given[0], following[0]), Counter())[given[1], following[1]] = count
    rows = []
    for (role, next_role), table in sorted(tables.items(), key=lambda item: str(item[0])):
        before, after, total = *_margins(table), table.total()
        for code, next_code in product(sorted(before), sorted(after)):
            a = table[code, next_code]
            b, c = before[code] - a, after[next_code] - a
            rows.append(
                {
                    "given_role": role,
                    "given": code,
                    "next_role": next_role,
                    "next": next_code,
                    "count": a,
                    "probability": a / totals[role, code],
                    "expected": before[code] * after[next_code] / total,
                    **association(a, b, c, total - a - b - c)._asdict(),
                    "given_only": b,
                    "next_only": c,
                    "neither": total - a - b - c,
                }
            )
    return rows


def _margins(table: Counter[tuple[str, str]]) -> tuple[Counter[str], Counter[str]]:
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for (code, next_code), count in table.items():
        before[code] += count
        after[next_code] += count
    return before, after
