"""Training and running the networks that read a turn word by word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import spacy

from talkturn.baselines.terms import Terms
from talkturn.errors import import_extra
from talkturn.features.turn_features import unit_length
from talkturn.learning.estimators import Sample
from talkturn.learning.inputs import Rows
from talkturn.learning.label_set import UNLABELLED

BATCH_TURNS = 64
PIECE_TURNS = 300  # Longer conversations are learned from in pieces.
LEARNING_RATE = 0.004
PLAIN_DIMENSIONS = 64  # Where the pipeline has no word vectors to start from.
Batch = tuple[list[np.ndarray], np.ndarray]  # Turns and their targets.


def _first_embeddings(terms: Terms, samples: Sequence[Sample]) -> np.ndarray:
    """The pipeline's word vectors, and small random ones for words that have none."""
    dimensions = samples[0].inputs.features.words.vocab.vectors_length or PLAIN_DIMENSIONS
    table = np.random.default_rng(0).normal(0, 0.1, (len(terms.keys) + 1, dimensions))
    for sample in samples:
        features, numbers = sample.inputs.features, terms.numbered(sample.inputs).keys
        vectors = features.words.type_vectors[features.words.token_types[features.tokens.keys]]
        if (found := vectors.any(axis=1) & (numbers > 0)).any():
            table[numbers[found]] = unit_length(vectors[found]) * dimensions**0.5 / 2
    return table


@dataclass(frozen=True)
class WordNetwork:
    model: str
    width: int
    epochs: int
    max_words: int
    terms: Any = None
    network: Any = None

    def _turns(self, inputs: Rows) -> list[np.ndarray]:
        """An empty turn is one unknown word."""
        words = self.terms.numbered(inputs)
        turns = np.split(words.keys.astype(np.int64), words.lengths.cumsum()[:-1])
        return [turn[: self.max_words] if len(turn) else np.zeros(1, np.int64) for turn in turns]

    def _build(self, words: int, dimensions: int, labels: int) -> Any:
        import_extra("torch", extra="papers")
        from talkturn.baselines.torch_layers import NETWORKS

        return NETWORKS[self.model](words, dimensions, self.width, labels)

    def _batches(self, samples: Sequence[Sample]) -> list[Batch]:
        """Stretches of one conversation where context counts, or else turns of like length."""
        turns = [turn for sample in samples for turn in self._turns(sample.inputs)]
        targets = np.concatenate([sample.targets for sample in samples])
        sizes = [len(sample.targets) for sample in samples]
        if self.model == "hierarchical_gru":
            runs, size = np.split(np.arange(len(turns)), np.cumsum(sizes)[:-1]), PIECE_TURNS
        else:
            mixed = np.random.default_rng(0).permutation(np.flatnonzero(targets != UNLABELLED))
            # Lengths are alike only roughly: short turns alone would share one label.
            lengths = np.log([len(turns[i]) for i in mixed])
            lengths += np.random.default_rng(1).normal(0, 1, len(mixed))
            runs, size = [mixed[lengths.argsort()]], BATCH_TURNS
        parts = [run[start : start + size] for run in runs for start in range(0, len(run), size)]
        return [
            ([turns[i] for i in part], targets[part])
            for part in parts
            if (targets[part] != UNLABELLED).any()
        ]

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        torch = import_extra("torch", extra="papers")
        torch.manual_seed(0)
        new = replace(self, terms=Terms.fit(samples))
        table, batches = _first_embeddings(new.terms, samples), new._batches(samples)
        network = self._build(len(table), table.shape[1], label_count)
        network.embed.weight.data.copy_(torch.tensor(table))
        optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
        order = torch.cat([torch.randperm(len(batches)) for _ in range(self.epochs)]).tolist()
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(order))
        for turns, targets in (batches[index] for index in order):
            loss = torch.nn.functional.cross_entropy(
                network(turns), torch.tensor(targets), ignore_index=UNLABELLED, reduction="sum"
            )
            optimizer.zero_grad()
            (loss / BATCH_TURNS).backward()
            optimizer.step()
            schedule.step()
        return replace(new, network=network.eval().requires_grad_(False))

    def log_probs(self, inputs: Rows) -> np.ndarray:
        return self.network(self._turns(inputs)).numpy()

    def get_state(self) -> dict[str, Any]:
        weights = {name: values.numpy() for name, values in self.network.state_dict().items()}
        return {"terms": vars(self.terms), "weights": weights}

    def with_state(self, state: dict[str, Any]) -> Self:
        torch, weights = import_extra("torch", extra="papers"), state["weights"]
        words, dimensions = weights["embed.weight"].shape
        network = self._build(words, dimensions, len(weights["output.1.bias"]))
        network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        network.eval().requires_grad_(False)
        return replace(self, terms=Terms(**state["terms"]), network=network)


@spacy.registry.misc("talkturn.WordNetwork.v1")
def make_word_network(
    model: Literal["gru", "hierarchical_gru", "cnn"],
    width: int = 128,
    epochs: int = 10,
    max_words: int = 100,
) -> WordNetwork:
    """`width` is the GRU units each way, or filters of a size. Turns end at `max_words`."""
    return WordNetwork(model, width, epochs, max_words)
