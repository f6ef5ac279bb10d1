"""What the forecast should have said, and how near it came."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.learning.scores import calibration_error
from talkturn.mi.codebook import best_codebook
from talkturn.transcript import CLINICIAN, PATIENT, get_column


def of_answers(values: Sequence[float], roles: Sequence[str | None]) -> np.ndarray:
    """On each clinician's turn, the value of the patient's next turn. NaN elsewhere."""
    found, following = np.full(len(roles), np.nan), np.nan
    for index in reversed(range(len(roles))):
        if roles[index] == CLINICIAN:
            found[index] = following
        elif roles[index] == PATIENT:
            following = values[index]
    return found


def outcomes_of(doc: Doc) -> np.ndarray:
    """On a clinician's turn, whether the patient's next is coded change talk. NaN if unknown."""
    codes, roles = get_column(doc, "code"), get_column(doc, "role")
    behaviors = best_codebook(codes).find_all(codes, roles)
    return of_answers([each.group == "change" if each else np.nan for each in behaviors], roles)


def score_forecasts(
    outcomes: Sequence[float], forecasts: Sequence[float | None]
) -> dict[str, float | None]:
    """AUC, the Brier score, and the expected calibration error over ten bins of equal width."""
    from sklearn.metrics import roc_auc_score

    pairs = np.array([outcomes, forecasts], dtype=float)
    truth, chance = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if len(set(truth)) < 2:
        return dict.fromkeys(("auc", "brier", "calibration_error"))
    return {
        "auc": float(roc_auc_score(truth, chance)),
        "brier": float(np.mean((chance - truth) ** 2)),
        "calibration_error": calibration_error(chance.tolist(), truth.tolist()),
    }
