"""The component itself, apart from its factory because it imports PyTorch."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from spacy_transformers import Transformer
from thinc.api import Model, Optimizer

from talkturn.component import ConversationPipe
from talkturn.stored import State

LAYER_NUMBER = re.compile(r"\blayers?\.(\d+)\.")


class TurnTransformer(ConversationPipe, Transformer):  # type: ignore[misc]
    """It is saved as talkturn's components are: the stock one saves every word that it has read."""

    format_version = 2
    model: Any

    def __init__(
        self, vocab: Vocab, model: Model, name: str, rate_scale: float, frozen_layers: int
    ) -> None:
        Transformer.__init__(self, vocab, model, name=name)
        self.rate_scale, self.frozen_layers = rate_scale, frozen_layers

    def annotate(self, doc: Doc) -> None:
        if not self.model.attrs["has_transformer"]:
            raise self.unfitted()
        self.set_annotations([doc], self.predict([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A conversation's turns are batch enough, and padding cannot then change its result."""
        return map(self, stream)

    def update(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        for name, weights in self.model.transformer.named_parameters():
            layer = LAYER_NUMBER.search(name)
            weights.requires_grad_(
                int(layer[1]) >= self.frozen_layers if layer else "embed" not in name
            )
        # The heads' dropout is too much for the encoder, which has its own.
        return super().update(examples, losses=options.get("losses"))

    def finish_update(self, sgd: Optimizer) -> None:
        slower: Any = partial(sgd, lr_scale=self.rate_scale)
        self.model.finish_update(slower)

    def get_state(self) -> State:
        return {"model": self.model.to_bytes()} if self.model.attrs["has_transformer"] else {}

    def set_state(self, state: State) -> None:
        self.model.from_bytes(state["model"])
