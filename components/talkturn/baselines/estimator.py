"""A scikit-learn estimator on the bag-of-words features of both papers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import spacy

from talkturn.baselines.terms import Terms
from talkturn.learning.estimators import IMPOSSIBLE, Sample
from talkturn.learning.inputs import Rows, shift
from talkturn.learning.label_set import UNLABELLED

# Margins lie about 1 apart where log-probabilities lie about 4 apart. Calibration does the rest.
MARGIN_SCALE = 4.0
TFIDF_MIN_COUNT = 5


@dataclass(frozen=True)
class Estimator:
    model: str
    settings: dict[str, Any]
    tfidf: bool
    window: int
    categories: bool
    previous_label: bool
    terms: Any = None
    idf: Any = None
    fitted: Any = None
    label_count: int = 0
    # For each group of turns, the labels that it has had.
    allowed: dict[str, np.ndarray] = field(default_factory=dict)

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        from scipy.sparse import vstack
        from sklearn.feature_extraction.text import TfidfTransformer

        from talkturn.baselines.scikit_models import build

        terms = Terms.fit(samples, pairs=self.tfidf, min_count=TFIDF_MIN_COUNT * self.tfidf)
        new = replace(self, terms=terms, label_count=label_count)
        if self.tfidf:
            counts = vstack([terms.counts(sample.inputs) for sample in samples])
            new = replace(new, idf=TfidfTransformer().fit(counts).idf_)
        rows = [new._with_previous(new._rows(s.inputs), _before(s.targets)) for s in samples]
        targets = np.concatenate([sample.targets for sample in samples])
        groups = np.concatenate([sample.inputs.groups for sample in samples])
        known = targets != UNLABELLED
        fitted = build(self.model, self.settings)
        if len(set(targets[known])) < 2:
            fitted = build("majority", {})
        fitted.fit(vstack(rows, format="csr")[known], targets[known])
        allowed = {
            group: np.isin(np.arange(label_count), targets[groups == group])
            for group in np.unique(groups).tolist()
        }
        return replace(new, fitted=fitted, allowed=allowed)

    def _rows(self, inputs: Rows) -> Any:
        from scipy.sparse import csr_matrix, hstack, vstack
        from sklearn.preprocessing import normalize

        words = self.terms.counts(inputs)
        if self.tfidf:
            words = normalize(words.multiply(self.idf).tocsr())
        margin = csr_matrix((self.window, words.shape[1]))
        padded = vstack([margin, words, margin], format="csr")
        blocks = [padded[start : start + len(inputs)] for start in range(2 * self.window + 1)]
        if self.categories:
            blocks.append(csr_matrix(inputs.features.categories))
        return hstack(blocks, format="csr")

    def _with_previous(self, rows: Any, previous: np.ndarray) -> Any:
        from scipy.sparse import csr_matrix, hstack

        if not self.previous_label:
            return rows
        one_hot = csr_matrix(previous[:, None] == np.arange(self.label_count))
        return hstack([rows, one_hot], format="csr")

    def _scores(self, rows: Any) -> np.ndarray:
        if hasattr(self.fitted, "predict_proba"):
            found = np.log(self.fitted.predict_proba(rows) + np.exp(IMPOSSIBLE / 2))
        else:
            found = MARGIN_SCALE * self.fitted.decision_function(rows)
            if found.ndim == 1:
                found = np.column_stack([-found, found]) / 2
        scores = np.full((len(found), self.label_count), found.min(axis=1)[:, None] + IMPOSSIBLE)
        scores[:, self.fitted.classes_] = found
        return scores

    def log_probs(self, inputs: Rows) -> np.ndarray:
        """The previous label is the predicted one.

        Turns are scored again until none's previous label changes. That ends where going turn by
        turn would, in far fewer calls.
        """
        rows, previous = self._rows(inputs), np.full(len(inputs), UNLABELLED)
        scores = self._scores(self._with_previous(rows, previous))
        nothing = np.zeros(self.label_count, dtype=bool)
        allowed = np.array([self.allowed.get(group, nothing) for group in inputs.groups])
        while self.previous_label:
            best = np.where(allowed, scores, -np.inf).argmax(axis=1)
            now = _before(np.where(allowed.any(axis=1), best, UNLABELLED))
            changed, previous = now != previous, now
            if not changed.any():
                break
            scores[changed] = self._scores(self._with_previous(rows[changed], now[changed]))
        return scores

    def get_state(self) -> dict[str, Any]:
        from talkturn.baselines.scikit_models import to_bytes

        plain = {name: getattr(self, name) for name in ("idf", "label_count", "allowed")}
        return {**plain, "terms": vars(self.terms), "fitted": to_bytes(self.fitted)}

    def with_state(self, state: dict[str, Any]) -> Self:
        from talkturn.baselines.scikit_models import from_bytes

        parts = {"terms": Terms(**state["terms"]), "fitted": from_bytes(state["fitted"])}
        return replace(self, **state | parts)


def _before(labels: np.ndarray) -> np.ndarray:
    """Each turn's previous label. The first turn has none."""
    return shift(labels - UNLABELLED, 1) + UNLABELLED


@spacy.registry.misc("talkturn.Estimator.v1")
def make_estimator(
    model: str,
    settings: dict[str, Any] | None = None,
    tfidf: bool = False,
    window: int = 0,
    categories: bool = False,
    previous_label: bool = False,
) -> Estimator:
    """`settings` go to scikit-learn. `window` turns on each side join a turn's features.

    Words are counted, as in Hasan et al., or with `tfidf` words and pairs are weighed, as in Park
    et al. `categories` adds the counts of the featurizer's lexicon, which may be LIWC.
    """
    return Estimator(model, settings or {}, tfidf, window, categories, previous_label)
