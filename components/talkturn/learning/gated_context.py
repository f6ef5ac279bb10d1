"""A Thinc layer that lets each row see as much of its surroundings as is on the same subject.

It is a bidirectional recurrence whose gates depend on the input alone, so that a whole batch is
scanned in a few array operations.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from talkturn.learning.layers import Layer, Values, linear

BANDS = 4  # Each band of a row has its own gates.


def scan(keep: np.ndarray, values: np.ndarray, reach: int) -> np.ndarray:
    """`out[t] = values[t] + keep[t] * out[t - 1]`, over the last `reach` rows, by doubling."""
    keep, out = keep.copy(), values.copy()
    step = 1
    while step < min(reach, len(out)):
        out[step:] += keep[step:] * out[:-step]
        keep[step:] = keep[step:] * keep[:-step]
        step *= 2
    return out


def running_mean(
    gates: np.ndarray, values: np.ndarray, goes_on: np.ndarray, reach: int
) -> tuple[np.ndarray, Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]]:
    """A moving average that forgets as `gates` say, and starts again where `goes_on` is 0."""
    keep = gates * goes_on
    means = scan(keep, (1 - gates) * values, reach)

    def backprop(d_means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        d_inputs = scan(np.roll(keep, -1, axis=0)[::-1], d_means[::-1], reach)[::-1]
        earlier = np.roll(means, 1, axis=0) * goes_on
        d_gates = (d_inputs * (earlier - values)).sum(axis=2, keepdims=True)
        return d_gates, d_inputs * (1 - gates)

    return means, backprop


def gated_context(*, reach: int) -> Layer:
    """Each row becomes [what led up to it, what follows, itself], over `reach` rows each way."""
    # What a row adds to the gates of the next row, to its own, and to those of the last.
    gates = linear(3 * 2 * BANDS)
    return Model("gated_context", _forward, init=_init, layers=[gates], attrs={"reach": reach})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)


def _forward(model: Model, X: Values, is_train: bool) -> tuple[Values, Callable]:
    hidden, batch = X
    count, reach = len(hidden), min(model.attrs["reach"], batch.lengths.max())
    (parts, _), backprop_parts = model.layers[0](X, is_train)
    to_next, own, to_last = parts.reshape(count, 3, -1).swapaxes(0, 1)
    logits = batch.shift(to_next, 1) + own + batch.shift(to_last, -1) + 1
    gates = (0.5 + 0.5 * np.tanh(0.5 * logits)).reshape(count, 2, BANDS, 1)  # Cannot overflow.
    values = hidden.reshape(count, BANDS, -1)
    follows, precedes = (p[:, None, None] > 0 for p in (batch.places, batch.places_from_end[::-1]))
    before, backprop_before = running_mean(gates[:, 0], values, follows, reach)
    after, backprop_after = running_mean(gates[::-1, 1], values[::-1], precedes, reach)
    # Averages are smaller than single rows, so they are doubled.
    context = [2 * means.reshape(count, -1) for means in (before, after[::-1])]

    def backprop(d_joined: np.ndarray) -> np.ndarray:
        d_parts = d_joined.reshape(count, 3, BANDS, -1)
        d_gates_before, d_before = backprop_before(2 * d_parts[:, 0])
        d_gates_after, d_after = backprop_after(2 * d_parts[::-1, 1])
        d_gates = np.stack([d_gates_before, d_gates_after[::-1]], axis=1)
        d_logits = (d_gates * gates * (1 - gates)).reshape(count, -1)
        d_hidden = backprop_parts(
            np.hstack([batch.shift(d_logits, -1), d_logits, batch.shift(d_logits, 1)])
        )
        return d_hidden + (d_before + d_after[::-1] + d_parts[:, 2]).reshape(count, -1)

    return (np.hstack([*context, hidden]), batch), backprop
