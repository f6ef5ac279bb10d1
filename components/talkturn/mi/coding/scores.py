"""Scores of the coder: its utterances' behaviours, and its turns' codes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import spacy
from spacy.training import Example

from talkturn.learning.examples import most_overlapping
from talkturn.learning.scores import (
    Scorer,
    calibration_error,
    label_scores,
    pipe_scores,
    printable_per_type,
)
from talkturn.transcript import CLINICIAN, PATIENT, get_column

Utterance = dict[str, Any]


def utterance_pairs(
    examples: Iterable[Example], role: str | None = None
) -> Iterator[tuple[Utterance, Utterance]]:
    """Each gold utterance, with the predicted one that covers most of it."""
    for example in examples:
        columns = [get_column(doc, "utterances") for doc in (example.reference, example.predicted)]
        for own, gold, predicted in zip(
            get_column(example.reference, "role"), *columns, strict=True
        ):
            for each in gold if gold and role in (None, own) else ():
                if each.get("behaviour") and each["end_char"] > each["start_char"]:
                    yield each, most_overlapping(predicted, each["start_char"], each["end_char"])


def behaviour_scores(pairs: Sequence[tuple[Utterance, Utterance]]) -> dict[str, Any]:
    labels = [(gold["behaviour"], predicted.get("behaviour")) for gold, predicted in pairs]
    confidences = [predicted.get("confidence") or 0.0 for _, predicted in pairs]
    right = [gold == predicted for gold, predicted in labels]
    return label_scores(labels) | {"ece": calibration_error(confidences, right)}


def score_codes(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`spacy evaluate` prints only spaCy's own scores, so these also go by a spancat's names."""
    examples = list(examples)
    scores = pipe_scores(examples, "subcode")
    for role in (CLINICIAN, PATIENT):
        found = behaviour_scores(list(utterance_pairs(examples, role)))
        scores |= {f"{role}_behaviour_{name}": value for name, value in found.items()}
        scores |= pipe_scores(examples, "code", role=role)
    per_type = {
        f"{unit}: {label}": each
        for unit, name in (("utterance", "behaviour"), ("turn", "code"))
        for role in (CLINICIAN, PATIENT)
        for label, each in printable_per_type(scores[f"{role}_{name}_per_type"]).items()
    }
    if per_type:
        scores["spans_sc_per_type"] = per_type
        for name in "prf":
            scores[f"spans_sc_{name}"] = sum(each[name] for each in per_type.values()) / len(
                per_type
            )
    return scores


@spacy.registry.scorers("talkturn.mi_scorer.v1")
def make_mi_scorer() -> Scorer:
    return score_codes
