"""Running the encoder's ONNX graph on one window of word pieces."""

import os
from typing import NamedTuple

import numpy as np

# The third of MiniLM's six layers, which keeps more of an utterance's form than the last does.
MIDDLE_LAYER = b"/encoder/layer.2/output/LayerNorm/Add_1_output_0"
_GRAPH, _OUTPUT, _NAME = 7, 12, 1  # Field numbers in onnx.proto.


class States(NamedTuple):
    """The middle layer's values, then the last layer's."""

    pieces: np.ndarray  # A float16 row for each word piece.
    total: np.ndarray  # Their sum with the opening and closing marks, in float32.


def _field(number: int, content: bytes) -> bytes:
    """A protocol buffer field of under 128 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content


class OnnxModel:
    """A graph that lacks MIDDLE_LAYER gives its last layer twice."""

    def __init__(self, graph: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import, when telemetry would start.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Protocol buffers merge when they are joined, so this adds an output to the graph.
        extra = _field(_GRAPH, _field(_OUTPUT, _field(_NAME, MIDDLE_LAYER)))
        self._middle = -1 if MIDDLE_LAYER in graph else 0
        self._session = onnxruntime.InferenceSession(
            graph + extra if self._middle else graph, options, ["CPUExecutionProvider"]
        )
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def __call__(self, ids: np.ndarray) -> States:
        """One window at a time: int8 quantisation scales over a whole batch, so in a batch a
        text would change with its neighbours. It needs no padding, and is as fast.
        """
        ids = ids[None]
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        outputs = self._session.run(None, inputs)
        layers = np.concatenate([outputs[self._middle][0], outputs[0][0]], axis=1)
        return States(layers[1:-1].astype(np.float16), layers.sum(axis=0))
