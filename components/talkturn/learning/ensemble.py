"""Running the trained members of a context network as one."""

from collections.abc import Sequence

import numpy as np

from talkturn.learning.gated_context import scan


class Ensemble:
    """The mean of what `build_network`'s models predict for one conversation.

    Thinc's layers take a millisecond a member even on ten turns. Stacked, all members take a tenth
    of that. A member is its parameters, in the order of `Model.walk`.
    """

    def __init__(self, members: Sequence[Sequence[np.ndarray]]) -> None:
        output, output_bias, hidden, hidden_bias, gates, gate_bias = (
            np.array(each, dtype=np.float32) for each in zip(*members, strict=True)
        )
        count, width, inputs = hidden.shape
        labels, self.bands = output.shape[1], gates.shape[1] // 2
        self.hidden, self.hidden_bias = hidden.reshape(-1, inputs).T, hidden_bias.ravel()
        # For each member, what a turn adds to the gates of the next turn, its own, and the last.
        self.gates = gates.reshape(count, -1, 3, width).transpose(2, 0, 3, 1).copy()
        self.gate_bias = gate_bias[:, None] + 1
        parts = output.reshape(count, labels, 3, width).transpose(2, 0, 3, 1) / count
        before, after, own = parts.reshape(3, -1, labels)
        self.output = np.vstack([2 * before, 2 * after, own])
        self.output_bias = output_bias.mean(axis=0)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        turns, count = len(rows), len(self.gate_bias)
        hidden = np.maximum(rows @ self.hidden + self.hidden_bias, 0)
        to_next, logits, to_last = hidden.reshape(turns, count, -1).swapaxes(0, 1) @ self.gates
        logits += self.gate_bias
        logits[:, 1:] += to_next[:, :-1]
        logits[:, :-1] += to_last[:, 1:]
        gates = 0.5 + 0.5 * np.tanh(0.5 * logits)  # The logistic function, with no overflow.
        gates = gates.reshape(count, turns, 2, -1).transpose(2, 1, 0, 3).reshape(2, turns, -1, 1)
        values = hidden.reshape(turns, count * self.bands, -1)
        # Both directions in one scan: the second half of each row runs backwards in time.
        keep = np.concatenate([gates[0], gates[1, ::-1]], axis=1)
        means = scan(keep, (1 - keep) * np.concatenate([values, values[::-1]], axis=1))
        before, after = means.reshape(turns, 2, -1).swapaxes(0, 1)
        joined = np.concatenate([before, after[::-1], hidden], axis=1)
        return joined @ self.output + self.output_bias
