"""The weights of a network that talkturn 0.1 trained, in today's layers."""

from collections.abc import Sequence

import numpy as np
from thinc.api import Model, chain

from talkturn.learning.architectures import context_layers
from talkturn.learning.layers import reset_params


def converted_network(saved: Sequence[np.ndarray]) -> Model:
    output, output_bias, hidden, hidden_bias, gates, gate_bias = saved
    width = len(hidden)
    first, _, context, last = layers = context_layers(width, reach=64)
    reset_params(first, W=hidden.T, b=hidden_bias)
    reset_params(last, W=output.T, b=output_bias)
    by_neighbour = gates.reshape(len(gates), 3, width).T.reshape(width, -1)
    reset_params(context.layers[0], W=by_neighbour, b=np.pad(gate_bias, len(gates)))
    return chain(*layers)
