"""Thinc layers over the rows of a Batch. Each gives a row the same result in any batch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from talkturn.learning.inputs import Batch
from talkturn.learning.linear import multiply_apart, softmax

# Values with a row for each of the batch's. A gradient is the values alone.
Values = tuple[np.ndarray, Batch]
Layer = Model[Values, Values]


def reset_params(model: Any, **params: np.ndarray) -> None:
    for name, values in params.items():
        model.set_param(name, np.ascontiguousarray(values, dtype=np.float32))
        if model.has_grad(name):
            model.set_grad(name, np.zeros(values.shape, dtype=np.float32))


def dropout_mask(shape: tuple[int, ...], rate: float) -> np.ndarray:
    """Drawn from bytes, which is several times as fast as Thinc's own."""
    draws = np.random.default_rng(np.random.randint(2**31)).integers(256, size=shape, dtype="uint8")
    return (draws >= 256 * rate) * np.float32(1 / (1 - rate))


def multiply(values: np.ndarray, weights: Any, batch: Batch, is_train: bool) -> np.ndarray:
    """A prediction does not depend on the batch."""
    return multiply_apart(values, weights, () if is_train else batch.ends.tolist())


def linear(width: int | None = None, *, backprop_inputs: bool = True) -> Layer:
    """With no `width` it is an output layer, which the component sizes and which starts at zero."""
    return Model(
        "output" if width is None else "linear",
        _linear_forward,
        init=_linear_init,
        params={"W": None, "b": None},
        attrs={"width": width, "backprop_inputs": backprop_inputs},
    )


def _linear_init(model: Model, X: Any = None, Y: Any = None) -> None:
    inputs, width = X[0].shape[1], model.attrs["width"]
    limit = inputs**-0.5 if model.name == "linear" else 0
    reset_params(model, W=np.random.uniform(-limit, limit, (inputs, width)), b=np.zeros(width))


def _linear_forward(model: Model, X: Values, is_train: bool) -> tuple[Values, Callable]:
    (values, batch), weights = X, model.get_param("W")

    def backprop(d_output: Any) -> Any:
        model.inc_grad("W", values.T @ d_output)
        model.inc_grad("b", d_output.sum(axis=0))
        return d_output @ weights.T if model.attrs["backprop_inputs"] else None

    return (multiply(values, weights, batch, is_train) + model.get_param("b"), batch), backprop


def relu() -> Layer:
    """With dropout, at the rate that training sets."""
    return Model("relu", _relu_forward, attrs={"dropout_rate": 0.0})


def _relu_forward(model: Model, X: Values, is_train: bool) -> tuple[Values, Callable]:
    values, batch = X
    mask = values > 0
    if is_train:
        mask = mask * dropout_mask(values.shape, model.attrs["dropout_rate"])
    return (values * mask, batch), lambda d_output: d_output * mask


def previous_label() -> Layer:
    """Moves a row's scores by the predicted label of the row before."""
    return Model(
        "previous_label",
        _previous_label_forward,
        init=_previous_label_init,
        params={"W": None},
        attrs={"width": None, "labels": None},
    )


def _previous_label_init(model: Model, X: Any = None, Y: Any = None) -> None:
    reset_params(model, W=np.zeros((model.attrs["labels"], model.attrs["width"])))


def _previous_label_forward(model: Model, X: Values, is_train: bool) -> tuple[Values, Callable]:
    (scores, batch), weights = X, model.get_param("W")
    previous = batch.shift(softmax(scores[:, : len(weights)]), 1)

    def backprop(d_output: Any) -> Any:
        """The previous label is taken as given."""
        model.inc_grad("W", previous.T @ d_output)
        return d_output

    return (scores + multiply(previous, weights, batch, is_train), batch), backprop
