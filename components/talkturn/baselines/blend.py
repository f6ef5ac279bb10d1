"""Two classifiers whose log-probabilities are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import spacy

from talkturn.learning.estimators import Sample
from talkturn.learning.inputs import Rows


@dataclass(frozen=True)
class Blend:
    first: Any
    second: Any
    second_share: float

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        first, second = (c.fit(samples, label_count) for c in (self.first, self.second))
        return replace(self, first=first, second=second)

    def log_probs(self, inputs: Rows) -> np.ndarray:
        first, second = self.first.log_probs(inputs), self.second.log_probs(inputs)
        return (1 - self.second_share) * first + self.second_share * second

    def get_state(self) -> list[Any]:
        return [self.first.get_state(), self.second.get_state()]

    def with_state(self, state: list[Any]) -> Self:
        first, second = self.first.with_state(state[0]), self.second.with_state(state[1])
        return replace(self, first=first, second=second)


@spacy.registry.misc("talkturn.Blend.v1")
def make_blend(first: Any, second: Any, second_share: float = 0.5) -> Blend:
    return Blend(first, second, second_share)
