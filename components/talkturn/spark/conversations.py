"""What an executor does with a partition of turns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, Self

from talkturn.batch.runner import weight_of
from talkturn.batch.workers import chunks
from talkturn.errors import InputError
from talkturn.readers import ReadOptions, limits
from talkturn.readers.reading import roles_by_speaker, set_roles
from talkturn.readers.tables import Table, cell_text, find_layout, table_conversations
from talkturn.report.tables import TABLES, Column
from talkturn.spark.shipping import Shipment
from talkturn.transcript import Conversation
from talkturn.transcript.times import parse_time

ORDER = ("turn", "turn_number", "turn_index", "turn_id", "utterance_number", "utterance_id")
FAILURES = (TABLES[0].columns[0], Column("cause", str, "What was wrong"))
OUTPUTS = {**{table.name: table.columns for table in TABLES}, "failures": FAILURES}


@dataclass(frozen=True)
class ConversationTask:
    """A row is its conversation's key and then its cells. A conversation's rows are adjacent."""

    header: Table
    options: ReadOptions
    key_place: int
    order_place: int | None
    roles: dict[str, str]
    shipment: Shipment

    @classmethod
    def plan(
        cls, header: Table, options: ReadOptions, order_column: str | None, shipment: Shipment
    ) -> Self:
        """Finds the columns on the driver, so that a wrong name fails before any work."""
        # Other names, such as `session`, may count from 1 for each patient, so none is assumed.
        key = header.require(
            ["conversation_id"], options.conversation_column, option="conversation_column"
        )
        options = replace(options, conversation_column=key)
        # A DataFrame's rows have no order. Without speakers, a row may be a whole conversation.
        if find_layout(header, options).speaker:
            order_column = header.require(ORDER, order_column, option="order_column")
        order = header.find(ORDER, order_column)
        order_place = header.columns.index(order) if order else None
        roles = roles_by_speaker(options.roles)
        return cls(header, options, header.columns.index(key), order_place, roles, shipment)

    def __call__(self, rows: Iterable[Sequence[Any]]) -> Iterator[list[list[Any]]]:
        """For each conversation, its rows in each of OUTPUTS."""
        analyzer = self.shipment.analyzer()
        read = (self._try_to_read(key, group) for key, group in groupby(rows, itemgetter(0)))
        for chunk in chunks(read, lambda pair: weight_of(pair[1])):
            records = iter(analyzer([each for _, each in chunk if isinstance(each, Conversation)]))
            for key, each in chunk:
                result = each if isinstance(each, InputError) else next(records)
                if isinstance(result, InputError):
                    yield [*([] for _ in TABLES), [(key or None, result.cause)]]
                else:
                    found = [[_typed(row, t.columns) for row in t.rows(result)] for t in TABLES]
                    yield [*found, []]

    def _try_to_read(
        self, key: str, group: Iterable[Sequence[Any]]
    ) -> tuple[str, Conversation | InputError]:
        try:
            return key, self._read(key, group)
        except InputError as error:
            return key, error

    def _read(self, key: str, group: Iterable[Sequence[Any]]) -> Conversation:
        source = self.header.source
        if not key:
            raise InputError(source, f"some rows have no {self.options.conversation_column}")
        # One row past the limit is enough for the reader to refuse the conversation.
        kept = islice(group, limits.CONVERSATION_TURNS + 1)
        rows = self._in_order([[cell_text(value) for value in row[1:]] for row in kept])
        table = replace(self.header, body=lambda: enumerate(rows, 1))
        conversation, *_ = table_conversations([table], key, self.options)
        set_roles(conversation, self.roles)
        return conversation

    def _in_order(self, rows: list[list[str]]) -> list[list[str]]:
        if len(rows) == 1:
            return rows
        cells = ["" if self.order_place is None else row[self.order_place] for row in rows]
        ranks = [_rank(cell) for cell in cells]
        if None in ranks or len(set(ranks)) < len(ranks):
            cause = "each turn needs a number or a time of its own in order_column"
            raise InputError(self.header.source, cause)
        return [row for _, row in sorted(zip(ranks, rows, strict=True))]


def _rank(cell: str) -> Any:
    """Numbers often come as text, in which 10 would come before 2."""
    if cell.removeprefix("-").isdecimal():
        return int(cell)
    if (seconds := parse_time(cell)) is not None:
        return seconds
    try:
        return datetime.fromisoformat(cell).timestamp()
    except ValueError:
        return None


def _typed(row: list[Any], columns: Sequence[Column]) -> list[Any]:
    """Spark makes a null of a whole number in a column of floats."""
    pairs = zip(row, columns, strict=True)
    return [None if value is None else column.type(value) for value, column in pairs]
