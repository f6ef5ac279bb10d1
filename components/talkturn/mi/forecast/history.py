"""What a conversation has been like so far, in a state that does not grow."""

from collections.abc import Sequence

import numpy as np

from talkturn.transcript import CLINICIAN, PATIENT

# The role's last turn, its last few, and its last twenty or so.
DECAYS = np.array([0.0, 0.7, 0.95])[:, None]
SETTLING_TURNS = 20


class History:
    """Fading means of each role's signals. Feeding turns singly or together gives the same."""

    def __init__(self) -> None:
        self._sums: dict[str, np.ndarray] = {}
        self._turns = 0

    def advance(
        self, signals: np.ndarray, roles: Sequence[str | None]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The patient's means, the clinician's, and how far in it is, as of each turn.

        `signals` is turns by signals, and means are turns by decays by signals.
        """
        counted = np.column_stack([signals, np.ones(len(signals))])
        patient, clinician = (
            self._means(role, counted, np.array([each == role for each in roles], dtype=bool))
            for role in (PATIENT, CLINICIAN)
        )
        index = self._turns + np.arange(len(signals))
        self._turns += len(signals)
        return (
            patient,
            clinician,
            np.column_stack([1 / (1 + index), 1 / (1 + index / SETTLING_TURNS)]),
        )

    def _means(self, role: str, counted: np.ndarray, own: np.ndarray) -> np.ndarray:
        steps = [self._sums.get(role, np.zeros((len(DECAYS), counted.shape[1])))]
        for row in counted[own]:
            steps.append(steps[-1] * DECAYS + row)
        self._sums[role] = steps[-1]
        sums = np.array(steps)[own.cumsum()]
        # The slower means start from 0, so that one early turn does not decide them.
        return sums[:, :, :-1] / np.maximum(sums[:, :, -1:] + DECAYS, 1)
