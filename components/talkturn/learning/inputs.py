"""What a turn classifier is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from talkturn.features import TurnFeatures
from talkturn.transcript import CLINICIAN, PATIENT

UNLABELLED = -1
IMPOSSIBLE = -30.0  # The log-probability of a label that a model has never seen.
ROLE_SIGNS: dict[str | None, float] = {CLINICIAN: 0.5, PATIENT: -0.5}
LAYOUT_WIDTH = 16


def shift(values: np.ndarray, by: int) -> np.ndarray:
    """Row i holds row i - `by`, or zeros where there is none."""
    shifted = np.zeros(values.shape, values.dtype)
    if by > 0:
        shifted[by:] = values[:-by]
    else:
        shifted[:by] = values[-by:]
    return shifted


@dataclass
class TurnInputs:
    """One conversation. Turns of one group, such as a role, share a set of labels."""

    features: TurnFeatures
    roles: Sequence[str | None]
    groups: np.ndarray

    def __len__(self) -> int:
        return len(self.roles)

    @property
    def layout(self) -> np.ndarray:
        """Who speaks, how much and where, and how like its neighbours a turn is."""
        # Several classifiers read it, each through inputs of its own.
        key = ("layout", *self.roles)
        if key not in self.features.derived:
            self.features.derived[key] = self._make_layout()
        return self.features.derived[key]

    def _make_layout(self) -> np.ndarray:
        meaning, texts = self.features.embeddings, self.features.texts
        length = np.log1p(self.features.tokens.lengths) / 2
        from_start = np.exp(-np.arange(len(self)) / 4)
        columns = [
            [ROLE_SIGNS.get(role, 0) for role in self.roles],
            *(length, shift(length, 1), shift(length, -1), shift(length, 2)),
            *(from_start, from_start[::-1], np.linspace(0, 1, len(self))),
            3 * meaning @ meaning.mean(axis=0),
            *(2 * (meaning * shift(meaning, by)).sum(axis=1) for by in (1, 2, 3, -1)),
            [text.endswith("?") for text in texts],
            [text.endswith("-") for text in texts],  # Cut off by the other speaker,
            [text.startswith("-") for text in texts],  # and going on afterwards.
        ]
        return np.array(columns, dtype=np.float32).T


@dataclass
class Sample:
    """A conversation to learn from. `targets` are label indexes, or UNLABELLED."""

    inputs: TurnInputs
    targets: np.ndarray
    weight: float = 1.0
    source: str = ""  # Shared by the copies of one conversation.


class TurnClassifier(Protocol):
    """The `classifier` setting of the topic tagger and the MI coder."""

    def fit(self, samples: Sequence[Sample], label_count: int, *, fold: bool = False) -> Self:
        """A fitted copy. One that serves only as a `fold` of cross-validation may be cheaper."""

    def log_probs(self, inputs: TurnInputs) -> np.ndarray:
        """Turns by labels. A row may be off by a constant."""

    def get_state(self) -> Any:
        """Plain values and NumPy arrays."""

    def with_state(self, state: Any) -> Self:
        """A fitted copy."""
