"""The chance that the patient's next turn is change talk, from nothing later than each turn.

Hasan et al. (outcome paper) forecast from codes. Here each turn gives signals, from its code or
from its own words, and a logistic regression reads their history.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from talkturn.features import TurnFeatures
from talkturn.features.ngrams import Bags, hash_ngrams
from talkturn.mi.codebook import CLINICIAN_GROUPS, Behavior
from talkturn.mi.history import History
from talkturn.transcript import CLINICIAN

PATIENT_SIGNALS = ("change", "sustain")
# Finer than any group, so that only talkturn's own codes have them.
INPUT_KINDS = ("information", "advice", "options", "negotiation")
CODE_SIGNALS = (*PATIENT_SIGNALS, *CLINICIAN_GROUPS, *INPUT_KINDS)
CATEGORY_SCALE, LENGTH_SCALE = 0.15, 0.3


def text_inputs(features: TurnFeatures) -> tuple[Bags, np.ndarray]:
    """N-grams and dense features of each turn alone."""
    # Masking names would depend on who speaks later.
    ngrams = hash_ngrams(features.words_of(features.tokens, mask_names=False))
    categories = CATEGORY_SCALE * np.log1p(features.categories)
    lengths = LENGTH_SCALE * np.log1p(features.tokens.lengths)
    # In single precision, a matrix product's rounding depends on how many turns there are.
    return ngrams, np.column_stack([features.embeddings, categories, lengths]).astype(np.float64)


def code_signals(codes: Sequence[str | None], behaviors: Sequence[Behavior | None]) -> np.ndarray:
    signals = np.zeros((len(codes), len(CODE_SIGNALS)))
    for row, code, behavior in zip(signals, codes, behaviors, strict=True):
        if code and behavior:
            names = (behavior.group, behavior.coarse, code.partition(":")[2])
            row[:] = [name in names for name in CODE_SIGNALS]
    return signals


def text_history(signals: np.ndarray, roles: Sequence[str | None], history: History) -> np.ndarray:
    patient, clinician, position = history.advance(signals, roles)
    return np.hstack([*patient.swapaxes(0, 1), *clinician.swapaxes(0, 1), position])


def code_history(signals: np.ndarray, roles: Sequence[str | None], history: History) -> np.ndarray:
    talk, strategy = np.hsplit(signals, [len(PATIENT_SIGNALS)])
    patient, _, position = history.advance(talk, roles)
    means = np.hstack([*patient.swapaxes(0, 1)])
    # The roots set a little change talk well apart from none.
    return np.hstack([means, np.sqrt(means), strategy, position])


@dataclass(frozen=True)
class Logistic:
    weights: np.ndarray
    bias: float

    def forecasts(self, inputs: np.ndarray, roles: Sequence[str | None]) -> list[float | None]:
        """A probability for each of the clinician's turns, and None for the others."""
        chances = (1 / (1 + np.exp(-inputs @ self.weights - self.bias))).round(4).tolist()
        return [p if role == CLINICIAN else None for p, role in zip(chances, roles, strict=True)]
