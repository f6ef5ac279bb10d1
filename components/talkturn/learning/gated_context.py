"""A Thinc layer that lets each turn see as much of its surroundings as is on the same subject.

It is a bidirectional recurrence whose gates depend on the input alone, so that a whole batch is
scanned in a few array operations.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Linear, Model, chain, expand_window, with_array
from thinc.types import Ragged

REACH = 64  # Turns, each way. What lies further has all but faded.


def scan(keep: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`out[t] = values[t] + keep[t] * out[t - 1]`, over the last REACH rows, by doubling."""
    keep, out = keep.copy(), values.copy()
    step = 1
    while step < min(REACH, len(out)):
        out[step:] += keep[step:] * out[:-step]
        keep[step:] = keep[step:] * keep[:-step]
        step *= 2
    return out


def running_mean(
    gates: np.ndarray, values: np.ndarray, goes_on: np.ndarray
) -> tuple[np.ndarray, Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]]:
    """A moving average that forgets as `gates` say, and starts again where `goes_on` is 0."""
    keep = gates * goes_on
    means = scan(keep, (1 - gates) * values)

    def backprop(d_means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        d_inputs = scan(np.roll(keep, -1, axis=0)[::-1], d_means[::-1])[::-1]
        earlier = np.roll(means, 1, axis=0) * goes_on
        d_gates = (d_inputs * (earlier - values)).sum(axis=2, keepdims=True)
        return d_gates, d_inputs * (1 - gates)

    return means, backprop


def gated_context(width: int, *, bands: int) -> Model[Ragged, Ragged]:
    """Each row becomes [what led up to it, what follows, itself]. Each band has its own gates."""
    gates: Model = chain(expand_window(1), with_array(Linear(2 * bands, 3 * width)))
    return Model("gated_context", _forward, init=_init, layers=[gates], attrs={"bands": bands})


def _init(model: Model, X: Ragged | None = None, Y: Ragged | None = None) -> None:
    model.layers[0].initialize(X=X)


def _forward(model: Model, turns: Ragged, is_train: bool) -> tuple[Ragged, Callable]:
    hidden = np.asarray(turns.dataXd)
    lengths: Any = turns.lengths
    count, bands = len(hidden), model.attrs["bands"]
    logits, backprop_logits = model.layers[0](turns, is_train)
    gates = model.ops.sigmoid(logits.dataXd + 1).reshape(count, 2, bands, 1)
    values = hidden.reshape(count, bands, -1)
    goes_on = np.ones((count, 1, 1), dtype=np.float32)
    goes_on[np.cumsum(lengths) - lengths] = 0
    before, backprop_before = running_mean(gates[:, 0], values, goes_on)
    after, backprop_after = running_mean(
        gates[::-1, 1], values[::-1], np.roll(goes_on, -1, axis=0)[::-1]
    )
    # Averages are smaller than single turns, so they are doubled.
    context = [2 * means.reshape(count, -1) for means in (before, after[::-1])]
    joined: Any = np.hstack([*context, hidden])

    def backprop(d_joined: Ragged) -> Ragged:
        d_parts = np.asarray(d_joined.dataXd).reshape(count, 3, bands, -1)
        d_gates_before, d_before = backprop_before(2 * d_parts[:, 0])
        d_gates_after, d_after = backprop_after(2 * d_parts[::-1, 1])
        d_logits = np.stack([d_gates_before, d_gates_after[::-1]], axis=1) * gates * (1 - gates)
        d_hidden = backprop_logits(Ragged(d_logits.reshape(count, -1), lengths)).dataXd
        d_hidden += (d_before + d_after[::-1] + d_parts[:, 2]).reshape(count, -1)
        return Ragged(d_hidden, lengths)

    return Ragged(joined, lengths), backprop
