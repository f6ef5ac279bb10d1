"""A statistic's interval, by resampling conversations."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from talkturn.study.agreement_statistics import Estimate, estimate, resample_weights


def resampled(rows: Sequence[Any], statistic: Callable[[list[Any]], float | None]) -> Estimate:
    """With a 95% interval. There is a row for each conversation."""
    draws = resample_weights(len(rows), resamples=500, seed=0).astype(int)
    samples = ([row for row, n in zip(rows, draw, strict=True) for _ in range(n)] for draw in draws)
    return estimate(np.array([statistic(sample) for sample in samples], dtype=float), len(rows))
