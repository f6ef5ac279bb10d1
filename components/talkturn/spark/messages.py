"""What an executor does with a partition of messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from spacy.language import Language
from spacy.util import minibatch

from talkturn.intents.component import IntentClusterer
from talkturn.intents.model import CHUNK
from talkturn.intents.results import Message, sender_role
from talkturn.intents.tables import ROLE, TEXT
from talkturn.readers import ReadOptions
from talkturn.readers.tables import Table, cell_text
from talkturn.report.tables import Column
from talkturn.spark.shipping import Shipment

RESULT = (
    Column("cluster", int, "The nearest cluster"),
    Column("intent", str, "Its name, or unknown"),
    Column("confidence", float, "The intent's share of the message"),
    Column("secondary", list, "Other intents that the message has"),
    Column("similarity", float, "How near it is to the messages that were clustered"),
    Column("outlier", bool, "Whether it is too far from them to route"),
    Column("removed", str, "Why it was not routed, such as that it is empty"),
)


def fitted_clusterer(nlp: Language) -> Any:
    pipes = (pipe for _, pipe in nlp.pipeline)
    return next((pipe for pipe in pipes if isinstance(pipe, IntentClusterer) and pipe.model), None)


@dataclass(frozen=True)
class MessageTask:
    text_place: int
    role_place: int | None
    shipment: Shipment

    @classmethod
    def plan(cls, header: Table, options: ReadOptions, shipment: Shipment) -> Self:
        text = header.require(TEXT, options.text_column, option="text_column")
        role = header.find(ROLE, options.role_column)
        place = header.columns.index
        return cls(place(text), place(role) if role else None, shipment)

    def __call__(self, rows: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
        """Each row, followed by its RESULT."""
        clusterer = fitted_clusterer(self.shipment.analyzer().nlp)
        for chunk in minibatch(rows, CHUNK):
            for row, result in zip(chunk, clusterer.route(map(self._message, chunk)), strict=True):
                yield [*row, *(result[column.name] for column in RESULT)]

    def _message(self, row: Sequence[Any]) -> Message:
        sender = "" if self.role_place is None else cell_text(row[self.role_place])
        return Message(cell_text(row[self.text_place]), sender_role(sender))
