"""`talkturn_smoother`: an HMM over the turn probabilities of an earlier component."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.learning.label_set import UNLABELLED
from talkturn.learning.labeller import Labeller
from talkturn.learning.scores import label_scores, pipe_scores, visit_scores
from talkturn.stored import bundled_state
from talkturn.topics.hmm import Hmm
from talkturn.topics.visit import find_segments, topic_totals
from talkturn.transcript import CLINICIAN, get_column, get_probs, set_column

WEIGHTS = (0.0, 0.1, 0.2, 0.35, 0.6, 1.0)
PRIOR_POWERS = (0.0, 0.25, 0.5, 1.0)
# For a network that `spacy train` has yet to train.
UNTUNED = {"weight": 0.2, "prior_power": 0.0}


def _is_clinician(doc: Doc) -> np.ndarray:
    return np.array([role == CLINICIAN for role in get_column(doc, "role")], dtype=bool)


class Smoother(ConversationPipe):
    format_version = 2

    def __init__(
        self, name: str, *, column: str, weight: float | None, prior_power: float | None
    ) -> None:
        super().__init__(name)
        self.column, self.weight, self.prior_power = column, weight, prior_power
        self.hmm: Hmm | None = None
        self.fitted_labels: list[str] = []
        self.tuned: dict[str, float] = {}

    @property
    def settings(self) -> dict[str, float]:
        """The config's settings, and the tuned ones where the config has none."""
        given = {"weight": self.weight, "prior_power": self.prior_power}
        return self.tuned | {name: value for name, value in given.items() if value is not None}

    def annotate(self, doc: Doc) -> None:
        if self.hmm is None:
            raise self.unfitted()
        labels, probs = get_probs(doc, self.column)
        if labels != self.fitted_labels:
            raise TalkturnError(f"'{self.name}' was fitted on other labels. Fit it again.")
        path = self._decode(probs, _is_clinician(doc), self.settings)
        set_column(doc, self.column, path)
        index = {label: number for number, label in enumerate(labels)}
        confidences = [
            None if label is None else round(row[index[label]], 4)
            for label, row in zip(path, get_column(doc, f"{self.column}_probs"), strict=True)
        ]
        set_column(doc, f"{self.column}_confidence", confidences)
        if self.column == "topic":
            doc._.segments, doc._.topics = find_segments(path), topic_totals(doc)

    def _decode(
        self, probs: np.ndarray, is_clinician: np.ndarray, settings: dict[str, float]
    ) -> list[str | None]:
        """A turn with no probabilities keeps no label."""
        assert self.hmm is not None
        known = probs.sum(axis=1) > 0
        path = iter(self.hmm.decode(probs[known], is_clinician[known], **settings).tolist())
        return [self.fitted_labels[next(path)] if has else None for has in known.tolist()]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Count the gold transitions, then tune on the earlier component's predictions."""
        examples = [each for each in get_examples() if any(get_column(each.reference, self.column))]
        if not examples:
            raise TalkturnError(f"No training turn has a '{self.column}' for '{self.name}'.")
        self.fitted_labels, predictions = self._predictions(examples, nlp)
        index = {label: number for number, label in enumerate(self.fitted_labels)}
        numbered = (
            (
                np.array([index.get(label, UNLABELLED) for label in get_column(doc, self.column)]),
                _is_clinician(doc),
            )
            for doc in (example.reference for example in examples)
        )
        self.hmm, self.tuned = Hmm.fit(numbered, len(index)), UNTUNED
        visits = [(get_column(doc, self.column), _is_clinician(doc), p) for doc, p in predictions]

        def quality(settings: dict[str, float]) -> float:
            paths = (zip(g, self._decode(p, c, settings), strict=True) for g, c, p in visits)
            pairs = [[pair for pair in path if pair[0] is not None] for path in paths]
            turns = label_scores([pair for visit in pairs for pair in visit])
            return turns["acc"] + turns["macro_f"] + visit_scores(pairs)["visit_f"]

        weights = WEIGHTS if self.weight is None else [self.weight]
        powers = PRIOR_POWERS if self.prior_power is None else [self.prior_power]
        if visits:
            grid = [{"weight": w, "prior_power": power} for w, power in product(weights, powers)]
            self.tuned = max(grid, key=quality)

    def _predictions(
        self, examples: list[Example], nlp: Language | None
    ) -> tuple[list[str], list[tuple[Doc, np.ndarray]]]:
        """A labeller's out-of-fold ones, if it has any. Another component's, as it runs."""
        earlier = nlp.pipeline[: nlp.pipe_names.index(self.name)] if nlp else []
        for _, source in earlier:
            if isinstance(source, Labeller) and source.column == self.column:
                return list(source.labels), source.held_out
        predictions = []
        for example in examples:
            doc = example.predicted.copy()
            for _, component in earlier:
                doc = component(doc)
            labels, probs = get_probs(doc, self.column)
            predictions.append((example.reference, probs))
        return labels, predictions

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return pipe_scores(examples, self.column)

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        return bundled_state("talkturn_smoother", stock) if stock else state

    def get_state(self) -> dict[str, Any]:
        if self.hmm is None:
            return {}
        return {"labels": self.fitted_labels, "hmm": vars(self.hmm), "tuned": self.tuned}

    def set_state(self, state: dict[str, Any]) -> None:
        self.fitted_labels, self.tuned = state["labels"], state["tuned"]
        self.hmm = Hmm(**state["hmm"])


@Language.factory(
    "talkturn_smoother",
    default_config={"column": "topic", "weight": None, "prior_power": None},
    requires=["span._.topic_probs"],
    assigns=["span._.topic", "span._.topic_confidence", "doc._.segments", "doc._.topics"],
)
def make_smoother(
    nlp: Language, name: str, column: str, weight: float | None, prior_power: float | None
) -> Smoother:
    return Smoother(name, column=column, weight=weight, prior_power=prior_power)
