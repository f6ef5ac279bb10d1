"""`talkturn_mi_coder`: each turn's motivational-interviewing code and subcode."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.features import turn_features
from talkturn.learning.inputs import TurnClassifier, TurnInputs
from talkturn.learning.label_model import LabelModel
from talkturn.learning.labeller import Lesson, TurnLabeller, labels_in
from talkturn.learning.scores import pipe_scores
from talkturn.transcript import CLINICIAN, PATIENT, get_column, set_column, turn_count

DEFAULT_CONFIG = {
    "classifier": {
        "@misc": "talkturn.Blend.v1",
        "first": {"@misc": "talkturn.ContextNetwork.v1"},
        "second": {"@misc": "talkturn.TurnLogistic.v1"},
    },
    "subcode_classifier": {"@misc": "talkturn.TurnLogistic.v1", "previous_label": False},
    "balance": 0.4,
}


def _grouped_by_code(inputs: TurnInputs, doc: Doc) -> TurnInputs:
    """A subcode is chosen among those of the turn's code."""
    return replace(inputs, groups=np.array([c or "" for c in get_column(doc, "code")], dtype=str))


class MiCoder(TurnLabeller):
    """A role gets only the codes that it had in training. An empty turn gets none."""

    column = "code"

    def __init__(
        self,
        name: str,
        *,
        classifier: TurnClassifier,
        subcode_classifier: TurnClassifier,
        balance: float,
    ) -> None:
        super().__init__(name, classifier=classifier, balance=balance)
        self.subcode_classifier = subcode_classifier
        self.subcode_model: LabelModel | None = None

    def groups(self, roles: list[str | None], texts: list[str]) -> list[str]:
        pairs = zip(roles, texts, strict=True)
        return [(role or "unknown") if text.strip() else "silent" for role, text in pairs]

    def annotate(self, doc: Doc) -> None:
        super().annotate(doc)
        subcodes: list[str | None] = [None] * turn_count(doc)
        if model := self.subcode_model:
            inputs = _grouped_by_code(self.inputs(doc, turn_features(doc)), doc)
            subcodes, _ = model.best(model.probs(inputs))
        set_column(doc, "subcode", subcodes)

    def fit(self, lessons: list[Lesson], extras: list[Lesson], folds: int) -> None:
        super().fit(lessons, extras, folds)
        lessons = [*lessons, *extras]
        self.subcode_model = None
        if labels := labels_in(lessons, "subcode"):
            samples = [
                replace(sample, inputs=_grouped_by_code(sample.inputs, lesson.reference))
                for lesson in lessons
                for sample in lesson.samples("subcode", labels)
            ]
            self.subcode_model = LabelModel.fit(
                self.subcode_classifier, samples, labels, balance=self.balance
            )

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        examples = list(examples)
        return {
            **pipe_scores(examples, "code", role=CLINICIAN),
            **pipe_scores(examples, "code", role=PATIENT),
            **pipe_scores(examples, "subcode"),
        }

    def get_state(self) -> dict[str, Any]:
        subcodes = {"subcodes": self.subcode_model.get_state()} if self.subcode_model else {}
        return super().get_state() | subcodes

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        saved = state.get("subcodes")
        self.subcode_model = saved and LabelModel.from_state(self.subcode_classifier, saved)


@Language.factory(
    "talkturn_mi_coder",
    default_config=DEFAULT_CONFIG,
    default_score_weights={"clinician_code_macro_f": 0.5, "patient_code_macro_f": 0.5},
)
def make_mi_coder(
    nlp: Language, name: str, classifier: Any, subcode_classifier: Any, balance: float
) -> MiCoder:
    return MiCoder(
        name, classifier=classifier, subcode_classifier=subcode_classifier, balance=balance
    )
