"""The LSTM and GRU of Hasan et al.'s outcome paper, with and without target replication."""

from copy import deepcopy
from typing import Any

import numpy as np

from corpus.papers.outcome_sequences import Codes
from talkturn.errors import import_extra

torch = import_extra("torch", extra="papers")

EMBEDDING_WIDTH, HIDDEN_WIDTH = 8, 16
# The paper's rates (0.00005 and 0.0001) take 100 epochs to converge.
LEARNING_RATE, BATCH_SIZE, MAX_EPOCHS, PATIENCE = 0.01, 128, 30, 4


def replicated_loss(logits: Any, lengths: Any, outcomes: Any, *, alpha: float) -> Any:
    """The paper's Eq. 8: `alpha` of the mean loss over the steps, the rest of the last step's."""
    losses = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, outcomes[:, None].expand_as(logits), reduction="none"
    )
    inside = torch.arange(logits.shape[1]) < lengths[:, None]
    last = losses[torch.arange(len(lengths)), lengths - 1]
    return (alpha * (losses * inside).sum(dim=1) / lengths + (1 - alpha) * last).mean()


def _tensors(sequences: list[Codes]) -> tuple[Any, Any]:
    lengths = [len(sequence) for sequence in sequences]
    longest = max(lengths)
    padded = [sequence + (0,) * (longest - len(sequence)) for sequence in sequences]
    return torch.tensor(padded), torch.tensor(lengths)


class RecurrentClassifier:
    """`cell` is "LSTM" or "GRU". An `alpha` of 0 turns target replication off."""

    def __init__(self, *, cell: str, codes: int, alpha: float) -> None:
        torch.manual_seed(0)
        self.alpha = alpha
        self.layers = torch.nn.ModuleList(
            [
                torch.nn.Embedding(codes + 1, EMBEDDING_WIDTH),
                getattr(torch.nn, cell)(EMBEDDING_WIDTH, HIDDEN_WIDTH, batch_first=True),
                torch.nn.Linear(HIDDEN_WIDTH, 1),
            ]
        )
        # From a small start, the embeddings show what was learned and not how they were drawn.
        torch.nn.init.normal_(self.layers[0].weight, std=0.02)

    @property
    def embeddings(self) -> np.ndarray:
        return self.layers[0].weight.detach().numpy()[1:]

    def _logits(self, padded: Any) -> Any:
        embed, recur, read_out = self.layers
        return read_out(recur(embed(padded))[0]).squeeze(2)

    def _loss(self, padded: Any, lengths: Any, outcomes: Any) -> Any:
        return replicated_loss(self._logits(padded), lengths, outcomes, alpha=self.alpha)

    def fit(
        self, training: tuple[list[Codes], np.ndarray], validation: tuple[list[Codes], np.ndarray]
    ) -> None:
        """Adam, stopped early on the validation loss, in which the classes weigh the same."""
        train, valid = (
            (*_tensors(sequences), torch.tensor(outcomes, dtype=torch.float32))
            for sequences, outcomes in (training, validation)
        )
        classes = [[part[valid[2] == outcome] for part in valid] for outcome in valid[2].unique()]
        optimizer = torch.optim.Adam(self.layers.parameters(), lr=LEARNING_RATE)
        losses: list[float] = []
        for epoch in range(MAX_EPOCHS):
            for batch in torch.randperm(len(train[0])).split(BATCH_SIZE):
                optimizer.zero_grad()
                self._loss(*(part[batch] for part in train)).backward()
                optimizer.step()
            with torch.no_grad():
                losses.append(sum(self._loss(*parts).item() for parts in classes))
            waited = epoch - int(np.argmin(losses))
            if waited == 0:
                best = deepcopy(self.layers.state_dict())
            elif waited == PATIENCE:
                break
        self.layers.load_state_dict(best)

    def scores(self, sequences: list[Codes]) -> np.ndarray:
        padded, lengths = _tensors(sequences)
        with torch.no_grad():
            return self._logits(padded)[torch.arange(len(lengths)), lengths - 1].numpy()
