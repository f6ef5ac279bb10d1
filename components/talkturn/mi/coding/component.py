"""`talkturn_mi_coder`: each utterance's MI behaviour, and each turn's code and subcode."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model

from talkturn.dialogue.component import set_utterances
from talkturn.features import SpanFeatures, TurnFeatures
from talkturn.features.turn_features import utterance_spans
from talkturn.learning.annotation import by_doc, set_turn_labels
from talkturn.learning.examples import most_overlapping
from talkturn.learning.gold import NO_LABEL_GROUP, Gold
from talkturn.learning.inputs import Batch, Rows
from talkturn.learning.label_set import LabelSet
from talkturn.learning.labeller import Labeller, Prediction
from talkturn.learning.pooling import shares_of_turn
from talkturn.mi.coding.behaviours import DETAILS
from talkturn.mi.coding.decoding import agree, code_table, subcode_table
from talkturn.mi.coding.openings import opening_vectors
from talkturn.transcript import get_column, set_column

DEFAULT_MODEL = {
    "@architectures": "talkturn.ContextEnsemble.v1",
    "width": 128,
    "networks": 2,
    "reach": 16,
    "input_dropout": 0.2,
    "encoder_dropout": 0.45,
    "max_ngrams": 10_000,
    "utterances": True,
}
NO_DETAIL = "none"


class MiCoder(Labeller):
    """It learns what its training data has: utterances' labels, turns' codes, or both.

    A role gets only the labels that it had in training. An empty turn gets none.
    """

    factory, column, turn_labels = "talkturn_mi_coder", "code", ("code", "subcode")

    @property
    def code_set(self) -> LabelSet:
        """Where only utterances were coded, a turn takes the label of its main one."""
        return self.label_sets.get("code") or self.label_sets["behaviour"]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.code_set.labels) if self.label_sets else ()

    def rows(self, doc: Doc, features: TurnFeatures) -> Rows:
        whole = super().rows(doc, features)
        turns = zip(whole.roles, features.texts, whole.groups.tolist(), strict=True)
        names = [
            group or ((role or "unknown") if text.strip() else NO_LABEL_GROUP)
            for role, text, group in turns
        ]
        groups = np.array(names, dtype=str)
        if self.classifiers:
            return replace(whole, groups=groups)
        if None in get_column(doc, "utterances") or not len(features):
            set_utterances(doc)
        spans = utterance_spans(doc)
        found = features.utterances if spans == features.utterance_spans else features.spans(spans)
        roles = [whole.roles[turn] for turn in found.turns.tolist()]
        return Rows(
            doc, found, found.turns, roles, groups[found.turns], opening_vectors(doc, found)
        )

    def gold(self, reference: Doc, rows: Rows) -> dict[str, Gold]:
        turns, firsts = np.unique(rows.turns, return_index=True)
        columns = (get_column(reference, name) for name in self.turn_labels)
        codes, subcodes = ([column[turn] for turn in turns] for column in columns)
        sets = {
            "code": Gold(codes, rows.groups[firsts].tolist()),
            "subcode": Gold(subcodes, [code or NO_LABEL_GROUP for code in codes]),
        }
        if not isinstance(rows.features, SpanFeatures):
            return sets
        column = get_column(reference, "utterances")
        places = zip(rows.turns, rows.features.starts, rows.features.ends, strict=True)
        utterances = [most_overlapping(column[turn], start, end) for turn, start, end in places]
        behaviours = [each.get("behaviour") for each in utterances]
        details = {
            name: Gold(
                [
                    each[name] or NO_DETAIL
                    if name in each and each["behaviour"] in having
                    else None
                    for each in utterances
                ],
                [behaviour or NO_LABEL_GROUP for behaviour in behaviours],
            )
            for name, having in DETAILS.items()
        }
        return {"behaviour": Gold(behaviours, rows.groups.tolist()), **details, **sets}

    def set_annotations(self, docs: Iterable[Doc], prediction: Prediction) -> None:
        batch, codes = prediction.batch, self.code_set
        probs, choices, subcodes = np.zeros((0, len(codes.labels))), np.zeros(0, int), []
        if len(batch):
            probs, choices, mains = self._decode(prediction)
            subcodes = self._subcodes(prediction, codes.chosen(probs, choices)[0], mains)
        set_turn_labels(batch, "code", codes, probs, choices)
        for doc, column in zip(batch.docs, by_doc(batch, subcodes), strict=True):
            set_column(doc, "subcode", column)

    def _probs(self, prediction: Prediction, name: str, groups: Any) -> np.ndarray:
        label_set = self.label_sets[name]
        return label_set.probs(label_set.adjust(prediction.scores[name], groups))

    def _decode(self, prediction: Prediction) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Label the utterances. Gives the turns' probabilities, codes and main behaviours."""
        batch, turn_probs = prediction.batch, None
        if "code" in self.label_sets:
            turn_probs = self._probs(prediction, "code", batch.groups[batch.turn_starts])
            if "behaviour" not in self.label_sets:
                return turn_probs, turn_probs.argmax(axis=1), None
        label_set = self.label_sets["behaviour"]
        probs = self._probs(prediction, "behaviour", batch.groups)
        table = code_table(label_set.labels, self.code_set.labels)
        shares = shares_of_turn(prediction.salience, batch)
        chosen = agree(batch, probs, shares, table, turn_probs)
        behaviours, confidences = label_set.chosen(probs, chosen.behaviours)
        fields: dict[str, list[Any]] = {"behaviour": behaviours, "confidence": confidences}
        for name in DETAILS:
            found: list[str | None] = [None] * len(batch)
            if name in self.label_sets:
                found, _ = self.label_sets[name].best(self._probs(prediction, name, behaviours))
            fields[name] = [None if label == NO_DETAIL else label for label in found]
        _label_utterances(batch, fields)
        return chosen.code_probs, chosen.codes, chosen.behaviours[chosen.mains]

    def _subcodes(
        self, prediction: Prediction, codes: list[str | None], mains: np.ndarray | None
    ) -> list[str | None]:
        """A subcode is chosen among those of the turn's code, and of its main behaviour."""
        if "subcode" not in self.label_sets:
            return [None] * len(codes)
        label_set, batch = self.label_sets["subcode"], prediction.batch
        if self.fitted:
            groups = np.split(np.array([code or "" for code in codes]), batch.ends[:-1])
            parts = (replace(p, groups=g) for p, g in zip(batch.parts, groups, strict=True))
            probs = np.vstack([self.fitted["subcode"].probs(part) for part in parts])
        else:
            probs = self._probs(prediction, "subcode", codes)
        if mains is not None:
            probs *= subcode_table(self.label_sets["behaviour"].labels, label_set.labels)[mains]
        return label_set.best(probs)[0]


def _label_utterances(batch: Batch, fields: dict[str, list[Any]]) -> None:
    """In the turns' column, and in the span group."""
    labels = (dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True))
    for part in batch.parts:
        doc, spans = part.doc, part.features
        assert isinstance(spans, SpanFeatures)
        column = [
            [each | next(labels) for each in turn or ()] for turn in get_column(doc, "utterances")
        ]
        set_column(doc, "utterances", column)
        names = [each["behaviour"] or "" for turn in column for each in turn]
        places = zip(spans.first_tokens.tolist(), spans.end_tokens.tolist(), names, strict=True)
        doc.spans["utterances"] = [Span(doc, *place) for place in places]


@Language.factory(
    "talkturn_mi_coder",
    default_config={
        "model": DEFAULT_MODEL,
        "classifier": None,
        "subcode_classifier": None,
        "balance": 0.5,
        "scorer": {"@scorers": "talkturn.mi_scorer.v1"},
    },
    requires=["span._.role"],
    assigns=[
        "doc.spans",
        *(
            f"span._.{name}"
            for name in ("utterances", "code", "code_confidence", "code_probs", "subcode")
        ),
    ],
    default_score_weights={
        "clinician_behaviour_kappa": 0.25,
        "patient_behaviour_kappa": 0.25,
        "clinician_code_macro_f": 0.25,
        "patient_code_macro_f": 0.25,
    },
)
def make_mi_coder(
    nlp: Language,
    name: str,
    model: Model,
    classifier: Any,
    subcode_classifier: Any,
    balance: float,
    scorer: Callable | None,
) -> MiCoder:
    """With a `classifier`, whole turns are coded, and subcodes need a `subcode_classifier`."""
    given = {"code": classifier, "subcode": classifier and subcode_classifier}
    classifiers = {column: each for column, each in given.items() if each}
    return MiCoder(nlp, model, name, classifiers=classifiers, balance=balance, scorer=scorer)
