"""The papers' networks in PyTorch. Each maps a list of turns' word numbers to label scores."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

DROPOUT = 0.5


class Gru(nn.Module):
    """Park et al.: a bidirectional GRU over each turn's words."""

    def __init__(self, words: int, dimensions: int, width: int, labels: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, dimensions)
        self.over_words = nn.GRU(dimensions, width, batch_first=True, bidirectional=True)
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * width, labels))

    def encode(self, turns: Sequence[np.ndarray]) -> Tensor:
        words, lengths = _padded(turns)
        packed = pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False)
        _, last = self.over_words(packed._replace(data=self.embed(packed.data)))
        return torch.hstack(list(last))

    def forward(self, turns: Sequence[np.ndarray]) -> Tensor:
        return self.output(self.encode(turns))


class HierarchicalGru(Gru):
    """Park et al.: a second GRU runs over the turns, which are those of one conversation."""

    def __init__(self, words: int, dimensions: int, width: int, labels: int) -> None:
        super().__init__(words, dimensions, width, labels)
        self.over_turns = nn.GRU(2 * width, width, bidirectional=True)

    def encode(self, turns: Sequence[np.ndarray]) -> Tensor:
        return self.over_turns(super().encode(turns))[0]


class Cnn(nn.Module):
    """Hasan et al., after Kim 2014: filters of 3, 4 and 5 words, and the maximum of each."""

    def __init__(self, words: int, dimensions: int, width: int, labels: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, dimensions)
        self.filters = nn.ModuleList(nn.Conv1d(dimensions, width, n, padding=2) for n in (3, 4, 5))
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(3 * width, labels))

    def forward(self, turns: Sequence[np.ndarray]) -> Tensor:
        words, lengths = _padded(turns)
        # Padding is masked twice, so that a turn's scores do not depend on the longest turn.
        is_word = (torch.arange(words.shape[1]) < lengths[:, None])[:, None]
        vectors = self.embed(words).transpose(1, 2) * is_word
        maps = [layer(vectors)[..., : words.shape[1]].relu() * is_word for layer in self.filters]
        return self.output(torch.hstack(maps).amax(dim=2))


def _padded(turns: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
    words = pad_sequence([torch.tensor(turn) for turn in turns], batch_first=True)
    return words, torch.tensor([len(turn) for turn in turns])


NETWORKS = {"gru": Gru, "hierarchical_gru": HierarchicalGru, "cnn": Cnn}
