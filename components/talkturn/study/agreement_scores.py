"""How well raters agree on whole conversations: ICC(2,1) of their scores."""

from typing import Any

import numpy as np

from talkturn.mi.codebook import Codebook
from talkturn.mi.scores import score_codes
from talkturn.study import agreement_statistics as stats

FIDELITY_SCORES = (
    "reflection_to_question",
    "percent_complex_reflections",
    "percent_open_questions",
    "percent_change_talk",
    "percent_mi_consistent",
)


def score_agreement(
    coded: np.ndarray,
    groups: np.ndarray,
    labels: list[str],
    panels: list[list[int]],
    weights: np.ndarray,
    codebook: Codebook,
) -> dict[str, Any]:
    """The ICC of each fidelity score and of each code's count: the mean over panels of raters.

    `coded` is raters by turns, with -1 for no code; `groups` numbers the turns' conversations.
    """
    names = [*FIDELITY_SCORES, *(f"n_{label}" for label in labels)]
    tables = [_scores(coded[panel], groups, labels, codebook) for panel in panels]
    result = {}
    for number, name in enumerate(names):
        scores = [table[:, :, number] for table in tables]
        values = stats.defined_mean(np.array([stats.icc(each, weights) for each in scores]))
        used = int(np.any([np.isfinite(each).all(axis=1) for each in scores], axis=0).sum())
        result[name] = {**stats.estimate(values, used), "conversations": used}
    return result


def _scores(
    coded: np.ndarray, groups: np.ndarray, labels: list[str], codebook: Codebook
) -> np.ndarray:
    """Conversations by raters by scores, from the turns that all of these raters coded."""
    shape = (groups.max() + 1, len(coded), len(FIDELITY_SCORES) + len(labels))
    table = np.full(shape, np.nan)
    turns_of: dict[int, list[int]] = {}
    for turn in np.flatnonzero((coded >= 0).all(axis=0)).tolist():
        turns_of.setdefault(groups[turn], []).append(turn)
    for group, turns in turns_of.items():
        for rater, numbers in enumerate(coded[:, turns]):
            scores = score_codes([labels[number] for number in numbers], codebook=codebook)
            counts = np.bincount(numbers, minlength=len(labels))
            table[group, rater] = [*(scores[name] for name in FIDELITY_SCORES), *counts]
    return table
