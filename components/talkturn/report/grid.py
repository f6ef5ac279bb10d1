"""Counts of pairs, laid out for a heat map."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple


class Grid(NamedTuple):
    rows: list[Any]
    columns: list[Any]
    counts: list[list[int]]

    @classmethod
    def of(cls, pairs: Counter[tuple[Any, Any]], order: Sequence[str] = ()) -> "Grid":
        """With `order`, the rows and the columns are both those labels."""
        rows = list(order) or sorted({row for row, _ in pairs})
        columns = list(order) or sorted({column for _, column in pairs})
        return cls(rows, columns, [[pairs[row, column] for column in columns] for row in rows])
