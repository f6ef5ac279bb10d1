"""Runs a forecast that a user trained with talkturn 0.1, which read whole turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.features import TurnFeatures, turn_features
from talkturn.learning.linear import LinearModel
from talkturn.mi.forecast.from_text import BACKCHANNEL_TOKENS, dense_inputs
from talkturn.mi.forecast.history import History


@dataclass(frozen=True)
class TurnReader:
    model: LinearModel

    def signals(self, docs: Sequence[Doc]) -> list[np.ndarray]:
        return [self._read(turn_features(doc)) for doc in docs]

    def _read(self, features: TurnFeatures) -> np.ndarray:
        encoder = features.encoder
        embeddings = encoder.encode(features.texts, truncate=True) if encoder else features.vectors
        dense = dense_inputs(features, embeddings).astype(np.float64)
        if dense.shape[1] != len(self.model.dense_weights):
            raise TalkturnError("The forecast was trained with another encoder or other vectors.")
        scores = self.model.scores(features.unmasked_ngrams, dense)
        return np.column_stack([scores, features.tokens.lengths <= BACKCHANNEL_TOKENS])

    def inputs(
        self, signals: np.ndarray, roles: Sequence[str | None], history: History
    ) -> np.ndarray:
        lasting, passing, is_short = np.hsplit(signals, [3, 5])
        patient, clinician, position = history.advance(lasting, roles)
        means = [*patient[:, :, :2].swapaxes(0, 1), *clinician.swapaxes(0, 1)]
        return np.hstack([*means, passing, is_short * patient[:, 0, :1], position])

    def get_state(self) -> dict[str, Any]:
        return {"signals": self.model.get_state()}
