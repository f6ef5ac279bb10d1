"""Running the transformer and the heads that talkturn 0.1 trained."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import spacy
import srsly
from spacy.tokens import Doc
from thinc.api import Model

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.learning.estimators import Sample
from talkturn.learning.format_1 import converted_network
from talkturn.learning.inputs import ROLE_SIGNS, Batch, Rows
from talkturn.stored import State
from talkturn.transcript import get_column, turn_count

TOKENS_AT_ONCE = 2048
# Beside the Doc, so that they are never saved with it.
_turn_vectors: WeakKeyDictionary[Doc, np.ndarray] = WeakKeyDictionary()


def _speech(doc: Doc) -> tuple[list[str], list[bool], np.ndarray]:
    """Words, their spaces and their turns. A line break ends each turn; prefixes are left out."""
    words, spaces, turns = [], [], []
    ranges = zip(get_column(doc, "first_token"), get_column(doc, "end_token"), strict=True)
    for number, (first, end) in enumerate(ranges):
        said = [token for token in doc[first:end] if not token.is_space]
        words += [*(token.text for token in said), "\n"]
        spaces += [*(token is not said[-1] and bool(token.whitespace_) for token in said), False]
        turns += [number] * (len(said) + 1)
    return words, spaces, np.array(turns, dtype=int)


class TurnEncoder(ConversationPipe):
    """It reads across turns, and gives each turn the mean of its tokens' vectors."""

    def __init__(self, name: str, model: Model) -> None:
        super().__init__(name)
        self.model = model
        self.wrapper: Any = next(layer for layer in model.walk() if layer.name == "transformer")

    def annotate(self, doc: Doc) -> None:
        if self.wrapper.transformer is None:
            raise self.unfitted()
        words, spaces, turns = _speech(doc)
        sums = np.zeros((turn_count(doc), self.wrapper.get_dim("nO")), np.float32)
        for start in range(0, len(words), TOKENS_AT_ONCE):
            part = slice(start, start + TOKENS_AT_ONCE)
            (tokens,) = self.model.predict([Doc(doc.vocab, words[part], spaces[part])])
            np.add.at(sums, turns[part], tokens)
        _turn_vectors[doc] = sums / np.bincount(turns)[:, None]

    def get_state(self) -> State:
        return {} if self.wrapper.transformer is None else {"model": self.model.to_bytes()}

    def set_state(self, state: State) -> None:
        self.model.from_bytes(state["model"])


@dataclass(frozen=True)
class TransformerHead:
    state: dict[str, Any] = field(default_factory=dict)

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        raise TalkturnError(
            "talkturn.TransformerHead.v1 can be run, but no longer trained. Use configs/trf.cfg."
        )

    @cached_property
    def _network(self) -> Model:
        if "weights" not in self.state:
            raise TalkturnError("This pipeline was saved before `spacy train` had trained it.")
        layers: Any = srsly.msgpack_loads(self.state["weights"])
        return converted_network([each[name] for each in layers["params"] if each for name in "Wb"])

    def log_probs(self, inputs: Rows) -> np.ndarray:
        if inputs.doc not in _turn_vectors:
            raise TalkturnError("Put 'talkturn_transformer' before this component.")
        roles = [4 * ROLE_SIGNS.get(role, 0) for role in inputs.roles]
        sizes = np.log1p(inputs.features.tokens.lengths) - 2
        rows = np.column_stack([_turn_vectors[inputs.doc], roles, sizes]).astype(np.float32)
        return self._network.predict((rows, Batch([inputs])))[0]

    def get_state(self) -> dict[str, Any]:
        return self.state

    def with_state(self, state: dict[str, Any]) -> Self:
        return replace(self, state=state)


@spacy.registry.misc("talkturn.TransformerHead.v1")
def make_transformer_head(width: int = 128) -> TransformerHead:
    """The setting is the one that it was trained with."""
    return TransformerHead()
