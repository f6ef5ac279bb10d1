"""What a conversation has been like so far, in a state that does not grow."""

from collections.abc import Sequence

import numpy as np

from talkturn.transcript import CLINICIAN, PATIENT

# The role's last turn, its last few, and its last twenty or so.
DECAYS = (0.0, 0.7, 0.95)
SETTLING_TURNS = 20


class History:
    """Fading means of each role's signals. Feeding turns singly or together gives the same."""

    def __init__(self) -> None:
        self._sums: dict[str, np.ndarray] = {}
        self._turns = 0

    def advance(
        self,
        signals: np.ndarray,
        roles: Sequence[str | None],
        decays: Sequence[float] = DECAYS,
        weights: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The patient's means, the clinician's, and how far in it is, as of each turn.

        `signals` is turns by signals, and means are turns by decays by signals. A turn of
        weight 0.1 adds, and makes the past fade, as a tenth of a turn would.
        """
        ones = np.ones(len(signals))
        weights = ones if weights is None else weights
        rates = np.array(decays)[:, None]
        counted = np.column_stack([signals, ones]) * weights[:, None]
        means = []
        for role in (PATIENT, CLINICIAN):
            own = np.array([each == role for each in roles], dtype=bool)
            steps = [self._sums.get(role, np.zeros((len(rates), counted.shape[1])))]
            for row, fading in zip(counted[own], rates ** weights[own, None, None], strict=True):
                steps.append(steps[-1] * fading + row)
            self._sums[role] = steps[-1]
            sums = np.array(steps)[own.cumsum()]
            # The slower means start from 0, so that one early turn does not decide them.
            means.append(sums[:, :, :-1] / np.maximum(sums[:, :, -1:] + rates, 1))
        index = self._turns + np.arange(len(signals))
        self._turns += len(signals)
        position = np.column_stack([1 / (1 + index), 1 / (1 + index / SETTLING_TURNS)])
        return means[0], means[1], position
