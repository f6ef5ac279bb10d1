"""The forecast's inputs from people's codes, of turns or of utterances, as in Hasan et al."""

from collections.abc import Sequence

import numpy as np

from talkturn.mi.codebook import CLINICIAN_GROUPS, Behavior
from talkturn.mi.forecast.history import History

PATIENT_SIGNALS = ("change", "sustain")
# Finer than any group, so that only talkturn's own codes have them.
INPUT_KINDS = ("information", "advice", "options", "negotiation")
CODE_SIGNALS = (*PATIENT_SIGNALS, *CLINICIAN_GROUPS, *INPUT_KINDS)


def code_signals(codes: Sequence[str | None], behaviors: Sequence[Behavior | None]) -> np.ndarray:
    signals = np.zeros((len(codes), len(CODE_SIGNALS)))
    for row, code, behavior in zip(signals, codes, behaviors, strict=True):
        if code and behavior:
            names = (behavior.group, behavior.coarse, code.partition(":")[2])
            row[:] = [name in names for name in CODE_SIGNALS]
    return signals


def code_history(signals: np.ndarray, roles: Sequence[str | None]) -> np.ndarray:
    talk, strategy = np.hsplit(signals, [len(PATIENT_SIGNALS)])
    patient, _, position = History().advance(talk, roles)
    means = np.hstack([*patient.swapaxes(0, 1)])
    goes_on = signals[:, [CODE_SIGNALS.index("other")]] * patient[:, 0]
    # The roots set a little change talk well apart from none.
    return np.hstack([means, np.sqrt(means), strategy, goes_on, position])
