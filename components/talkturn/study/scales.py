"""How well raters agree on a scale, such as MITI's global scores: ICC and weighted kappa."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.study import agreement_statistics as stats


def measure_scale_agreement(
    ratings: Mapping[str, Sequence[float | None]],
    conversations: Sequence[Hashable] | None = None,
    *,
    against: str | None = None,
    resamples: int = 2000,
    seed: int = 0,
) -> dict[str, Any]:
    """Compare raters, each with a number or None for every item that was rated.

    `conversations` has each item's id, where a conversation has several. ICC(2,1) is of the items
    that all rated. The other figures are means over pairs of raters, each on its own items.
    """
    names = list(ratings)
    if len(names) < 2 or (against is not None and against not in names):
        raise TalkturnError("Agreement needs two raters or more, with `against` among them.")
    if len({len(column) for column in ratings.values()}) > 1:
        raise TalkturnError("Every rater needs a rating, or None, for every item.")
    scores = np.array([list(ratings[name]) for name in names], dtype=float).T
    shared = np.isfinite(scores).sum(axis=1) > 1
    ids = np.arange(len(scores)) if conversations is None else np.array(list(conversations), str)
    found, groups = np.unique(ids[shared], return_inverse=True)
    scores = scores[shared]
    pairs = [
        (pair, both)
        for pair in combinations(range(len(names)), 2)
        if against in (None, *(names[rater] for rater in pair))
        and (both := np.isfinite(scores[:, pair]).all(axis=1)).any()
    ]
    if not pairs:
        raise TalkturnError("Nothing has a rating from two raters, so there is nothing to compare.")
    weights = stats.resample_weights(len(found), resamples=resamples, seed=seed)
    figures = [_of_pair(scores[both][:, pair], groups[both], weights) for pair, both in pairs]
    means = {name: stats.defined_mean(np.array([f[name] for f in figures])) for name in figures[0]}
    means["icc"] = stats.icc(scores, weights, groups)

    def described(values: dict[str, np.ndarray], items: np.ndarray) -> dict[str, Any]:
        count = len(set(items.tolist()))
        estimates = {name: stats.estimate(each, count) for name, each in values.items()}
        return {"items": len(items), "conversations": count, **estimates}

    return {
        "raters": names,
        **described(means, groups),
        "pairs": [
            {"raters": [names[rater] for rater in pair], **described(figure, groups[both])}
            for (pair, both), figure in zip(pairs, figures, strict=True)
        ],
    }


def _of_pair(scores: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Weighted kappa is Cohen's (1968), with the distance between the points as the weight."""

    def mean(values: np.ndarray) -> np.ndarray:
        sums = weights @ np.bincount(groups, values, weights.shape[1])
        return stats.divide(sums, weights @ np.bincount(groups, minlength=weights.shape[1]))

    points, places = np.unique(scores, return_inverse=True)
    shape = weights.shape[1], len(points)
    counts = [weights @ stats.count_by(groups, own, shape) for own in places.reshape(-1, 2).T]
    first, second = (stats.divide(each, each.sum(axis=1, keepdims=True)) for each in counts)
    gaps, distances = scores[:, 1] - scores[:, 0], np.abs(points[:, None] - points)
    linear, quadratic = (
        1 - stats.divide(mean(np.abs(gaps) ** n), ((first @ distances**n) * second).sum(axis=1))
        for n in (1, 2)
    )
    return {
        "icc": stats.icc(scores, weights, groups),
        "quadratic_weighted_kappa": quadratic,
        "linear_weighted_kappa": linear,
        "agreement": mean(gaps == 0),
        "within_one_point": mean(np.abs(gaps) <= 1),
    }
