"""Running the networks that talkturn 0.1 trained, on today's layers and their own features."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import spacy
from thinc.api import Model

from talkturn.errors import TalkturnError
from talkturn.learning.estimators import Sample
from talkturn.learning.format_1 import converted_network
from talkturn.learning.inputs import Batch, Rows, layout


def meaning_and_layout(inputs: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Format 1 encoded only the first window of a long turn."""
    features, encoder = inputs.features, inputs.features.words.sources.encoder
    meaning = encoder.encode(features.texts, truncate=True) if encoder else features.vectors
    return meaning, layout(Batch([inputs]), meaning)


@dataclass(frozen=True)
class ContextNetwork:
    state: dict[str, Any] = field(default_factory=dict)

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        raise TalkturnError(
            "talkturn.ContextNetwork.v1 can be run, but no longer trained. Remove the component's "
            "`classifier`, and train its `model`, as configs/turns.cfg does."
        )

    @cached_property
    def _members(self) -> list[Model]:
        return list(map(converted_network, self.state["weights"]))

    def log_probs(self, inputs: Rows) -> np.ndarray:
        features, (meaning, columns) = inputs.features, meaning_and_layout(inputs)
        encoded = [8 * meaning] if features.encoded.size else []
        categories = 0.7 * np.log1p(features.categories)
        rows = np.hstack([*encoded, 5 * features.vectors, categories, columns])
        if rows.shape[1] != self.state["shape"][0]:
            raise TalkturnError(
                "This network was trained with another encoder, other word vectors or another "
                "lexicon than this pipeline has. Restore the pipeline's own files and settings."
            )
        return np.mean([member.predict((rows, Batch([inputs])))[0] for member in self._members], 0)

    def get_state(self) -> dict[str, Any]:
        return self.state

    def with_state(self, state: dict[str, Any]) -> Self:
        return replace(self, state=state)


@spacy.registry.misc("talkturn.ContextNetwork.v1")
def make_context_network(
    width: int = 96, epochs: int = 24, dropout: float = 0.5, members: int = 3
) -> ContextNetwork:
    """The settings are those that it was trained with."""
    return ContextNetwork()
