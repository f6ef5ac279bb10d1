"""The difference between two groups: its interval, an effect size and a p-value.

Intervals are 95% and tests are two-sided. What is undefined is None.
"""

from collections.abc import Sequence
from math import asin, sqrt
from typing import NamedTuple

import numpy as np
from scipy import stats

Z = 1.959963984540054


class Difference(NamedTuple):
    """The group less the reference. The effect size is Hedges' g, or for rates Cohen's h."""

    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    effect_size: float | None = None
    effect_size_low: float | None = None
    effect_size_high: float | None = None
    p: float | None = None


class Sample(NamedTuple):
    """`clusters` numbers each value's cluster, alike in both groups."""

    values: np.ndarray
    clusters: np.ndarray | None = None


def compare_means(group: Sample, reference: Sample) -> Difference:
    """Welch's t, or with clusters the jackknife's."""
    one, other = group.values, reference.values
    if not len(one) or not len(other):
        return Difference()
    difference, freedom = float(one.mean() - other.mean()), len(one) + len(other) - 2
    squares = len(one) * one.var() + len(other) * other.var()
    if min(len(one), len(other)) < 2 or _is_constant(one, other):
        return Difference(difference)
    scale = (1 - 3 / (4 * freedom - 1)) / sqrt(squares / freedom)  # Hedges (1981).
    size = difference * scale
    if (spread := _standard_error(group, reference)) is None:
        return Difference(difference, effect_size=size)
    error, reach, p = _t_test(difference, *spread)
    size_error = sqrt((error * scale) ** 2 + size**2 / (2 * freedom))
    return Difference(*_around(difference, reach * error), *_around(size, reach * size_error), p)


def compare_rates(group: Sample, reference: Sample) -> Difference:
    """Of values that are 0 or 1: Newcombe's (1998) interval and Fisher's exact test.

    With clusters, both counts are first scaled down by the jackknife's design effect and degrees
    of freedom (Korn and Graubard 1998), so that a rare finding is never surer than without them.
    """
    one, other = group.values, reference.values
    if not len(one) or not len(other):
        return Difference()
    first, second = float(one.mean()), float(other.mean())
    difference, size = first - second, 2 * (asin(sqrt(first)) - asin(sqrt(second)))
    table = [[int(each.sum()), len(each) - int(each.sum())] for each in (one, other)]
    p, shrink = float(stats.fisher_exact(table).pvalue), 1.0
    if group.clusters is not None:
        if (spread := _standard_error(group, reference)) is None:
            return Difference(difference, effect_size=size)
        error, reach, clustered_p = _t_test(difference, *spread)
        independent = one.var() / len(one) + other.var() / len(other)
        shrink = max(1, error**2 / independent) * (reach / Z) ** 2
        p = max(p, clustered_p)
    counts = len(one) / shrink, len(other) / shrink
    (low, high), (other_low, other_high) = _wilson(first, counts[0]), _wilson(second, counts[1])
    return Difference(
        difference,
        difference - sqrt((first - low) ** 2 + (other_high - second) ** 2),
        difference + sqrt((high - first) ** 2 + (second - other_low) ** 2),
        *_around(size, Z * sqrt(1 / counts[0] + 1 / counts[1])),
        p,
    )


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) correction for all the tests that were made."""
    made = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    least = 0.0
    for rank, (p, place) in enumerate(made):
        corrected[place] = least = min(1.0, max(least, p * (len(made) - rank)))
    return corrected


def _standard_error(group: Sample, reference: Sample) -> tuple[float, float] | None:
    """With its degrees of freedom, which are Satterthwaite's.

    The jackknife leaves out one whole cluster at a time. Unlike the bootstrap, it does not
    understate the error when clusters are few (MacKinnon, Nielsen and Webb 2023).
    """
    samples = (group, reference)
    if group.clusters is None or reference.clusters is None:
        sizes = [len(each.values) for each in samples]
        parts = [each.values.var(ddof=1) / len(each.values) for each in samples]
        variance, most = sum(parts), float("inf")
    else:
        sizes = [len(set(each.tolist())) for each in (group.clusters, reference.clusters)]
        if min(sizes) < 2:
            return None
        clusters = np.union1d(group.clusters, reference.clusters)
        shifts = [_jackknife_shifts(each, clusters) for each in samples]
        parts, most = [(shift**2).sum() for shift in shifts], len(clusters) - 1
        variance = ((shifts[0] - shifts[1]) ** 2).sum() * most / len(clusters)
    if variance < 1e-20:
        return None
    freedom = sum(parts) ** 2 / sum(v**2 / (n - 1) for v, n in zip(parts, sizes, strict=True))
    return sqrt(variance), min(freedom, most)


def _jackknife_shifts(sample: Sample, clusters: np.ndarray) -> np.ndarray:
    """How the mean moves without each cluster."""
    places = np.searchsorted(clusters, np.asarray(sample.clusters))
    sums = np.bincount(places, sample.values - sample.values.mean(), len(clusters))
    return -sums / (len(places) - np.bincount(places, minlength=len(clusters)))


def _t_test(difference: float, error: float, freedom: float) -> tuple[float, float, float]:
    """The error, how many of them the interval reaches, and p."""
    p = 2 * stats.t.sf(abs(difference) / error, freedom)
    return error, float(stats.t.ppf(0.975, freedom)), float(p)


def _wilson(rate: float, count: float) -> tuple[float, float]:
    middle = rate + Z**2 / (2 * count)
    reach = Z * sqrt(rate * (1 - rate) / count + Z**2 / (4 * count**2))
    return (middle - reach) / (1 + Z**2 / count), (middle + reach) / (1 + Z**2 / count)


def _around(value: float, reach: float) -> tuple[float, float, float]:
    return value, value - reach, value + reach


def _is_constant(*groups: np.ndarray) -> bool:
    return all(np.ptp(each) < 1e-12 for each in groups)
