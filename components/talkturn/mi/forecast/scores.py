"""What the forecast should have said, and how near it came."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from talkturn.learning.scores import calibration_error
from talkturn.mi.codebook import best_codebook
from talkturn.mi.forecast.from_codes import PATIENT_SIGNALS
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


def turn_codes(doc: Doc) -> list[str | None]:
    """Where only utterances are coded, a turn takes its main behaviour, neutral and other last."""
    codes = get_column(doc, "code")
    if any(codes):
        return codes
    return [_main_behaviour(each or []) for each in get_column(doc, "utterances")]


def _main_behaviour(utterances: list[dict[str, Any]]) -> str | None:
    sizes: Counter[str] = Counter()
    for each in utterances:
        if each.get("behaviour"):
            sizes[each["behaviour"]] += each["end_char"] - each["start_char"]
    return max(
        sizes, key=lambda name: (name not in ("neutral", "other"), sizes[name]), default=None
    )


def talk_of_turns(doc: Doc) -> np.ndarray:
    """For each turn, whether it is coded change talk, and whether sustain talk. NaN if unknown."""
    codes = turn_codes(doc)
    behaviors = best_codebook(codes).find_all(codes, get_column(doc, "role"))
    rows = [[b.group == side if b else np.nan for side in PATIENT_SIGNALS] for b in behaviors]
    return np.array(rows, dtype=float).reshape(-1, len(PATIENT_SIGNALS))


def outcomes_of(doc: Doc) -> np.ndarray:
    """On a clinician's turn, whether the patient's next is coded change talk. NaN if unknown."""
    return of_answers(talk_of_turns(doc)[:, 0].tolist(), get_column(doc, "role"))


def score_forecasts(
    outcomes: Sequence[float], forecasts: Sequence[float | None]
) -> dict[str, float | None]:
    """AUC, the Brier score, and the expected calibration error over ten bins of equal width."""
    from sklearn.metrics import roc_auc_score

    pairs = np.array([outcomes, forecasts], dtype=float)
    truth, probs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if len(set(truth)) < 2:
        return dict.fromkeys(("auc", "brier", "calibration_error"))
    return {
        "auc": float(roc_auc_score(truth, probs)),
        "brier": float(np.mean((probs - truth) ** 2)),
        "calibration_error": calibration_error(probs.tolist(), truth.tolist()),
    }
