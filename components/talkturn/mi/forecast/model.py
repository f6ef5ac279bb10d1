"""The chance that the patient's next turn is change talk, from nothing later than each turn.

Hasan et al. (outcome paper) forecast from codes. Here each turn gives signals, from its code or
from its own words, and a logistic regression reads their history.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from talkturn.features import TurnFeatures
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel, sigmoid
from talkturn.mi.codebook import CLINICIAN_GROUPS, Behavior
from talkturn.mi.forecast.history import History
from talkturn.transcript import CLINICIAN

PATIENT_SIGNALS = ("change", "sustain")
# Finer than any group, so that only talkturn's own codes have them.
INPUT_KINDS = ("information", "advice", "options", "negotiation")
CODE_SIGNALS = (*PATIENT_SIGNALS, *CLINICIAN_GROUPS, *INPUT_KINDS)
CATEGORY_SCALE, LENGTH_SCALE = 0.15, 0.3
BACKCHANNEL_TOKENS = 5


class TextInputs(NamedTuple):
    """What is known of each turn from its own words alone."""

    ngrams: KeyRows
    dense: np.ndarray
    lengths: np.ndarray

    @classmethod
    def read(cls, features: TurnFeatures) -> Self:
        # Masking names would depend on who speaks later.
        ngrams = features.unmasked_ngrams
        lengths = features.tokens.lengths
        counts = [CATEGORY_SCALE * np.log1p(features.categories), LENGTH_SCALE * np.log1p(lengths)]
        # In single precision, a matrix product's rounding depends on how many turns there are.
        dense = np.column_stack([features.embeddings, *counts]).astype(np.float64)
        return cls(ngrams, dense, lengths)

    def signals(self, model: LinearModel) -> np.ndarray:
        """How far a turn sounds like change talk, like sustain talk, like what brings change talk,
        like what brings a long answer, and like an open question; and whether it is very short.
        """
        scores = model.scores(self.ngrams, self.dense)
        return np.column_stack([scores, self.lengths <= BACKCHANNEL_TOKENS])


def code_signals(codes: Sequence[str | None], behaviors: Sequence[Behavior | None]) -> np.ndarray:
    signals = np.zeros((len(codes), len(CODE_SIGNALS)))
    for row, code, behavior in zip(signals, codes, behaviors, strict=True):
        if code and behavior:
            names = (behavior.group, behavior.coarse, code.partition(":")[2])
            row[:] = [name in names for name in CODE_SIGNALS]
    return signals


def text_history(signals: np.ndarray, roles: Sequence[str | None], history: History) -> np.ndarray:
    lasting, passing, is_short = signals[:, :3], signals[:, 3:5], signals[:, 5:]
    patient, clinician, position = history.advance(lasting, roles)
    # After "Mm-hmm", the patient goes on as before.
    goes_on = is_short * patient[:, 0, :1]
    means = [*patient[:, :, : len(PATIENT_SIGNALS)].swapaxes(0, 1), *clinician.swapaxes(0, 1)]
    return np.hstack([*means, passing, goes_on, position])


def code_history(signals: np.ndarray, roles: Sequence[str | None], history: History) -> np.ndarray:
    talk, strategy = np.hsplit(signals, [len(PATIENT_SIGNALS)])
    patient, _, position = history.advance(talk, roles)
    means = np.hstack([*patient.swapaxes(0, 1)])
    goes_on = signals[:, [CODE_SIGNALS.index("other")]] * patient[:, 0]
    # The roots set a little change talk well apart from none.
    return np.hstack([means, np.sqrt(means), strategy, goes_on, position])


@dataclass(frozen=True)
class Logistic:
    weights: np.ndarray
    bias: float

    def forecasts(self, inputs: np.ndarray, roles: Sequence[str | None]) -> list[float | None]:
        """A probability for each of the clinician's turns, and None for the others."""
        chances = sigmoid(inputs @ self.weights + self.bias).round(4).tolist()
        return [p if role == CLINICIAN else None for p, role in zip(chances, roles, strict=True)]
