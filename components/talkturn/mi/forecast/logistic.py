"""The last step of every forecast: from a conversation's history to a probability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from talkturn.learning.linear import sigmoid
from talkturn.transcript import CLINICIAN


@dataclass(frozen=True)
class Logistic:
    weights: np.ndarray
    bias: float

    def forecasts(self, inputs: np.ndarray, roles: Sequence[str | None]) -> list[float | None]:
        """A probability for each of the clinician's turns, and None for the others."""
        probs = sigmoid(inputs @ self.weights + self.bias).round(4).tolist()
        return [p if role == CLINICIAN else None for p, role in zip(probs, roles, strict=True)]
