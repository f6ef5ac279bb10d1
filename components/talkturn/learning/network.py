"""The default network: dense turn features, one hidden layer, and gated context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import spacy
from thinc.api import Adam, Linear, Model, NumpyOps, Relu, chain, fix_random_seed, with_array
from thinc.types import Ragged

from talkturn.learning.ensemble import Ensemble
from talkturn.learning.gated_context import gated_context
from talkturn.learning.inputs import LAYOUT_WIDTH, UNLABELLED, Sample, TurnInputs
from talkturn.learning.linear import softmax

BATCH_TURNS = 450
PIECE_TURNS = 300  # Longer conversations are learned from in pieces.
MIN_STEPS = 300  # Small corpora get more epochs.
LEARNING_RATE, WEIGHT_DECAY, HIDDEN_DROPOUT, LABEL_SMOOTHING = 0.008, 0.5, 0.2, 0.02


def dense_features(inputs: TurnInputs) -> np.ndarray:
    """Each block is scaled so that its values are of about the same size."""
    features = inputs.features
    encoded = [8 * features.embeddings] if features.encoder else []
    categories = 0.7 * np.log1p(features.categories)
    return np.hstack([*encoded, 5 * features.vectors, categories, inputs.layout])


def build_network(inputs: int, width: int, labels: int) -> Model[Ragged, Ragged]:
    hidden: Model = with_array(Relu(width, inputs, dropout=HIDDEN_DROPOUT))
    output: Model = with_array(Linear(labels, 3 * width))
    network: Model = chain(hidden, gated_context(width, bands=4), output)
    return network.initialize(X=_batch([np.zeros((1, inputs), dtype=np.float32)]))


def _batch(conversations: list[np.ndarray]) -> Ragged:
    lengths: Any = np.array([len(rows) for rows in conversations], dtype=np.int32)
    joined: Any = np.concatenate(conversations)
    return Ragged(joined, lengths)


def parameters(network: Model) -> list[Any]:
    return [layer.get_param(name) for layer in network.walk() for name in layer.param_names]


@dataclass(frozen=True)
class ContextNetwork:
    width: int
    epochs: int
    dropout: float
    members: int
    state: dict[str, Any] = field(default_factory=dict)

    def fit(self, samples: Sequence[Sample], label_count: int, *, fold: bool = False) -> Self:
        pieces = []
        for sample in samples:
            rows = dense_features(sample.inputs)
            for start in range(0, len(rows), PIECE_TURNS):
                part = slice(start, start + PIECE_TURNS)
                if (sample.targets[part] != UNLABELLED).any():
                    pieces.append((rows[part], sample.targets[part], sample.weight))
        seeds = range(1 if fold else self.members)
        networks = (self._train(pieces, label_count, seed) for seed in seeds)
        trained = [[values.astype("float16") for values in parameters(n)] for n in networks]
        inputs = pieces[0][0].shape[1]
        return self.with_state({"shape": [inputs, self.width, label_count], "weights": trained})

    def log_probs(self, inputs: TurnInputs) -> np.ndarray:
        return self._ensemble.predict(dense_features(inputs))

    @cached_property
    def _ensemble(self) -> Ensemble:
        return Ensemble(self.state["weights"])

    def get_state(self) -> dict[str, Any]:
        return self.state

    def with_state(self, state: dict[str, Any]) -> Self:
        return replace(self, state=state)

    def _train(self, pieces: list[tuple], label_count: int, seed: int) -> Model:
        fix_random_seed(seed)
        random = np.random.default_rng(seed)
        network = build_network(pieces[0][0].shape[1], self.width, label_count)
        for layer in network.walk():
            layer.ops = NumpyOps(use_blis=False)  # NumPy multiplies batches several times faster.
        optimizer = Adam(LEARNING_RATE, L2=WEIGHT_DECAY, grad_clip=0.0)
        batches = list(self._batches(pieces, random))
        for step, batch in enumerate(batches):
            progress = step / len(batches)
            optimizer.learn_rate = LEARNING_RATE * min(1, 15 * progress + 0.05) * (1 - progress)
            turns = _batch([rows for rows, _, _ in batch])
            content: Any = turns.data[:, :-LAYOUT_WIDTH]
            content *= random.random(content.shape, dtype=np.float32) >= self.dropout
            content /= 1 - self.dropout
            scores, backprop = network.begin_update(turns)
            targets = np.concatenate([labels for _, labels, _ in batch])
            backprop(Ragged(_loss_gradient(scores.dataXd, targets), turns.lengths))
            network.finish_update(optimizer)
        return network

    def _batches(self, pieces: list[tuple], random: np.random.Generator) -> Iterator[list[tuple]]:
        """A piece's weight is its chance of being in an epoch."""
        turns = sum(len(rows) * weight for rows, _, weight in pieces)
        per_epoch = int(np.clip(turns // BATCH_TURNS, 1, len(pieces)))
        for _ in range(max(self.epochs, min(MIN_STEPS // per_epoch, 5 * self.epochs))):
            chosen = [i for i in random.permutation(len(pieces)) if random.random() < pieces[i][2]]
            for indexes in np.array_split(np.array(chosen, dtype=int), per_epoch):
                if len(indexes):
                    yield [pieces[index] for index in indexes]


def _loss_gradient(scores: Any, targets: np.ndarray) -> Any:
    """Of the mean smoothed cross-entropy over the labelled turns."""
    labelled = targets != UNLABELLED
    gradient = softmax(scores) - LABEL_SMOOTHING / scores.shape[1]
    gradient[labelled, targets[labelled]] -= 1 - LABEL_SMOOTHING
    gradient[~labelled] = 0
    return gradient / np.float32(labelled.sum())


@spacy.registry.misc("talkturn.ContextNetwork.v1")
def make_context_network(
    width: int = 96, epochs: int = 24, dropout: float = 0.5, members: int = 3
) -> ContextNetwork:
    """`members` networks, trained from different seeds, are averaged."""
    return ContextNetwork(width, epochs, dropout, members)
