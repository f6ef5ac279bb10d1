"""Kappa and ICC, for many resamples of the conversations at once.

`weights` has a row for each resample, and says how often each conversation is drawn in it.
A statistic is NaN where it is undefined.
"""

import numpy as np

# With fewer conversations, resampling them gives intervals that are far too narrow.
MIN_CONVERSATIONS = 5

Estimate = dict[str, float | None]


def resample_weights(conversations: int, *, resamples: int, seed: int) -> np.ndarray:
    """The first row is the sample itself."""
    even = np.full(conversations, 1 / conversations)
    drawn = np.random.default_rng(seed).multinomial(conversations, even, size=resamples)
    return np.vstack([np.ones(conversations), drawn])


def estimate(values: np.ndarray, conversations: int) -> Estimate:
    """The sample's value and the 95% percentile interval of the resamples'."""
    value, resampled = values[0], values[1:][np.isfinite(values[1:])]
    if not np.isfinite(value):
        return {"value": None, "low": None, "high": None}
    if conversations < MIN_CONVERSATIONS or not len(resampled):
        return {"value": float(value), "low": None, "high": None}
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return {"value": float(value), "low": low, "high": high}


def divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(np.abs(denominator) > 1e-12, denominator, np.nan)


def defined_mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    return divide(np.nansum(values, axis), np.isfinite(values).sum(axis))


def count_by(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def cohen_kappa(agreed: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Cohen (1960), from a confusion matrix's diagonal and its two margins, codes last."""
    total = first.sum(axis=-1)
    chance = divide((first * second).sum(axis=-1), total**2)
    return divide(divide(agreed.sum(axis=-1), total) - chance, 1 - chance)


def code_kappas(
    agreed: np.ndarray, first: np.ndarray, second: np.ndarray, turns: np.ndarray
) -> np.ndarray:
    """Cohen's kappa of each code against the rest of the `turns` that could have had it."""
    by_chance = divide(first * second, turns)
    return divide(2 * (agreed - by_chance), first + second - 2 * by_chance)


def fleiss_kappa(votes: np.ndarray, conversations: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Fleiss (1971). `votes` is turns by codes; turns may have unequal numbers of raters."""
    raters = votes.sum(axis=1)
    agreeing = (votes * (votes - 1)).sum(axis=1) / (raters * (raters - 1))
    sums = np.zeros((weights.shape[1], 1 + votes.shape[1]))
    np.add.at(sums, conversations, np.column_stack([agreeing, votes / raters[:, None]]))
    totals = weights @ sums
    means = divide(totals, totals[:, 1:].sum(axis=1, keepdims=True))
    chance = (means[:, 1:] ** 2).sum(axis=1)
    return divide(means[:, 0] - chance, 1 - chance)


def icc(scores: np.ndarray, weights: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """ICC(2,1) of Shrout and Fleiss (1979): random raters, absolute agreement, one rater.

    `scores` is items by raters, and an item that lacks a score is left out. `groups` numbers each
    item's conversation; by default an item is one.
    """
    complete = np.isfinite(scores).all(axis=1)
    if complete.sum() < 2:
        return np.full(len(weights), np.nan)
    groups = (np.arange(len(scores)) if groups is None else groups)[complete]
    scores, k = scores[complete] - scores[complete].mean(), scores.shape[1]
    sums = np.zeros((weights.shape[1], 3 + k))
    terms = [np.ones(len(scores)), (scores**2).sum(axis=1), scores.sum(axis=1) ** 2, scores]
    np.add.at(sums, groups, np.column_stack(terms))
    totals = (weights @ sums).T
    (n, squares, row_squares), by_rater = totals[:3], totals[3:]
    correction = divide(by_rater.sum(axis=0) ** 2, n * k)
    between_rows = row_squares / k - correction
    between_raters = divide((by_rater**2).sum(axis=0), n) - correction
    rows, raters = divide(between_rows, n - 1), between_raters / (k - 1)
    error = divide(squares - correction - between_rows - between_raters, (n - 1) * (k - 1))
    return divide(rows - error, rows + (k - 1) * error + divide(k * (raters - error), n))
