"""The classifier that listens to `talkturn_transformer`, which also trains it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import spacy
from thinc.api import Model
from thinc.types import Ragged

from talkturn.errors import TalkturnError
from talkturn.features import TurnFeatures
from talkturn.learning.inputs import ROLE_SIGNS, UNLABELLED, Sample, TurnInputs
from talkturn.learning.linear import softmax
from talkturn.learning.network import build_network

SMOOTHING = 0.02
# For each conversation, what gives its turns' vectors. They are never saved with the Doc.
turn_vectors: WeakKeyDictionary[TurnFeatures, Callable[[], np.ndarray]] = WeakKeyDictionary()


def _batch(vectors: list[np.ndarray], conversations: list[TurnInputs]) -> Ragged:
    """The transformer is told no roles, so they join here."""
    roles = [4 * ROLE_SIGNS.get(role, 0) for inputs in conversations for role in inputs.roles]
    words = np.concatenate([inputs.features.tokens.lengths for inputs in conversations])
    rows: Any = np.column_stack([np.vstack(vectors), roles, np.log1p(words) - 2])
    lengths: Any = np.array([len(inputs) for inputs in conversations], dtype=np.int32)
    return Ragged(rows.astype(np.float32), lengths)


@dataclass
class TransformerHead:
    """The default network's layers, on the transformer's turn vectors."""

    width: int
    label_count: int = 0
    network: Model | None = None
    in_training: bool = False

    def fit(self, samples: Sequence[Sample], label_count: int, *, fold: bool = False) -> Self:
        """The weights are learned later, step by step, together with the transformer's."""
        return replace(self, label_count=label_count, network=None, in_training=True)

    def learn(
        self, vectors: list[np.ndarray], samples: Sequence[Sample]
    ) -> tuple[float, np.ndarray]:
        """Gather this head's gradients. Gives the loss, and the gradient of the stacked vectors."""
        batch = _batch(vectors, [sample.inputs for sample in samples])
        targets = np.concatenate([sample.targets for sample in samples])[:, None]
        if self.network is None:
            self.network = build_network(batch.data.shape[1], self.width, self.label_count)
        scores, backprop = self.network.begin_update(batch)
        truth = (1 - SMOOTHING) * (targets == np.arange(self.label_count))
        errors = softmax(np.asarray(scores.dataXd)) - truth - SMOOTHING / self.label_count
        # Divided among all turns, so that a label counts alike however few the batch has.
        gradient: Any = (errors * (targets != UNLABELLED) / len(targets)).astype(np.float32)
        d_rows: Any = backprop(Ragged(gradient, scores.lengths)).dataXd
        return float((gradient**2).sum()) * len(targets), d_rows[:, : vectors[0].shape[1]]

    def log_probs(self, inputs: TurnInputs) -> np.ndarray:
        if inputs.features not in turn_vectors:
            raise TalkturnError(
                "This classifier listens to 'talkturn_transformer'. Put that earlier in the "
                "pipeline, and set folds = 0 where the classifier is initialised."
            )
        if self.network is not None:
            return self.network.predict(_batch([turn_vectors[inputs.features]()], [inputs])).dataXd
        if not self.in_training:
            raise TalkturnError("This pipeline was saved before `spacy train` had trained it.")
        return np.zeros((len(inputs), self.label_count))  # For the smoother to be initialised on.

    def get_state(self) -> dict[str, Any]:
        if self.network is None:
            return {"label_count": self.label_count}
        shape = [self.network.get_dim("nI"), self.width, self.label_count]
        return {"label_count": self.label_count, "shape": shape, "weights": self.network.to_bytes()}

    def with_state(self, state: dict[str, Any]) -> Self:
        network = None
        if "weights" in state:
            network = build_network(*state["shape"]).from_bytes(state["weights"])
        return replace(self, label_count=state["label_count"], network=network)


@spacy.registry.misc("talkturn.TransformerHead.v1")
def make_transformer_head(width: int = 128) -> TransformerHead:
    return TransformerHead(width)
