"""Logistic regression on lexical, category and previous-label features (Hasan et al. 2016)."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import spacy

from talkturn.baselines.format_1 import meaning_and_layout
from talkturn.learning.estimators import IMPOSSIBLE, Sample
from talkturn.learning.inputs import Rows, shift
from talkturn.learning.label_set import UNLABELLED
from talkturn.learning.linear import LinearModel, softmax
from talkturn.learning.tfidf import shared_ngrams

# Each round carries the predicted labels one turn further.
ROUNDS = 3
PREVIOUS_LABEL_SCALE = 0.3


def dense_features(inputs: Rows) -> np.ndarray:
    """One penalty serves all weights, so a block's scale sets how far it is trusted."""
    features, (meaning, layout) = inputs.features, meaning_and_layout(inputs)
    categories = 0.15 * np.log1p(features.categories)
    before = [0.5 * shift(features.vectors, 1), 0.7 * shift(categories, 1)]
    scale = 1.2 if features.encoded.size else 0.7
    return np.hstack([scale * meaning, categories, 0.5 * layout, *before])


@dataclass(frozen=True)
class TurnLogistic:
    """A model for each group of turns."""

    c: float
    max_ngrams: int
    previous_label: bool
    label_count: int = 0
    models: dict[str, tuple[np.ndarray, LinearModel]] = field(default_factory=dict)

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        ngrams = shared_ngrams(
            [s.inputs.features.ngrams for s in samples], [s.source for s in samples]
        )
        dense = np.vstack([self._training_rows(sample, label_count) for sample in samples])
        targets = np.concatenate([sample.targets for sample in samples])
        groups = np.concatenate([sample.inputs.groups for sample in samples])
        models = {}
        for group in np.unique(groups[targets != UNLABELLED]).tolist():
            rows = (groups == group) & (targets != UNLABELLED)
            if len(labels := np.unique(targets[rows])) > 1:
                estimator = LogisticRegression(C=self.c, tol=5e-4)
                with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                    model = LinearModel.fit(
                        estimator,
                        ngrams.take(rows),
                        dense[rows],
                        targets[rows],
                        max_keys=self.max_ngrams,
                    )
                models[group] = (labels, model)
        return replace(self, label_count=label_count, models=models)

    def _training_rows(self, sample: Sample, label_count: int) -> np.ndarray:
        previous = shift(sample.targets[:, None] == np.arange(label_count), 1)
        scale = np.float32(PREVIOUS_LABEL_SCALE * self.previous_label)
        return np.hstack([dense_features(sample.inputs), scale * previous])

    def log_probs(self, inputs: Rows) -> np.ndarray:
        """The previous label is the predicted one, as probabilities."""
        no_label = np.zeros((len(inputs), self.label_count), dtype=np.float32)
        dense = np.hstack([dense_features(inputs), no_label])
        scores = np.full((len(inputs), self.label_count), IMPOSSIBLE, dtype=np.float32)
        influences = []
        for group, (labels, model) in self.models.items():
            if not (own := inputs.groups == group).any():
                continue
            rows = own.nonzero()[0]
            cells = rows[:, None], labels
            scores[cells] = model.scores(inputs.features.ngrams.take(own), dense[rows])
            influence = PREVIOUS_LABEL_SCALE * model.dense_weights[-self.label_count :]
            influences.append((rows, cells, scores[cells], influence))
        for _ in range(ROUNDS * self.previous_label):
            previous = shift(softmax(scores), 1)
            for rows, cells, alone, influence in influences:
                scores[cells] = alone + previous[rows] @ influence
        return scores

    def get_state(self) -> dict[str, Any]:
        models = {name: [ids, model.get_state()] for name, (ids, model) in self.models.items()}
        return {"label_count": self.label_count, "models": models}

    def with_state(self, state: dict[str, Any]) -> Self:
        models = {
            group: (labels, LinearModel.from_state(model))
            for group, (labels, model) in state["models"].items()
        }
        return replace(self, label_count=state["label_count"], models=models)


@spacy.registry.misc("talkturn.TurnLogistic.v1")
def make_turn_logistic(
    c: float = 1.0, max_ngrams: int = 10_000, previous_label: bool = True
) -> TurnLogistic:
    """`c` is scikit-learn's inverse of the penalty."""
    return TurnLogistic(c, max_ngrams, previous_label)
