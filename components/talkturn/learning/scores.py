"""Scores of predicted turn labels against gold ones. An undefined score is None."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.training import Example

from talkturn.transcript import get_column

Pair = tuple[str, str | None]  # Gold and predicted.
Scorer = Callable[..., dict[str, Any]]


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def precision_recall_f(hits: int, predicted: int, gold: int) -> dict[str, Any]:
    f_score = ratio(2 * hits, predicted + gold)
    return {"p": ratio(hits, predicted), "r": ratio(hits, gold), "f": f_score}


def label_scores(pairs: Sequence[Pair]) -> dict[str, Any]:
    """Macro-F1 is the mean over the labels that are either gold or predicted."""
    gold = Counter(label for label, _ in pairs)
    predicted = Counter(label for _, label in pairs if label is not None)
    hits = Counter(label for label, guess in pairs if label == guess)
    per_label = {
        label: precision_recall_f(hits[label], predicted[label], gold[label]) | {"n": gold[label]}
        for label in sorted(gold | predicted)
    }
    chance = sum(gold[label] * predicted[label] for label in gold)
    return {
        "acc": ratio(hits.total(), len(pairs)),
        "macro_f": ratio(sum(scores["f"] for scores in per_label.values()), len(per_label)),
        "kappa": ratio(hits.total() * len(pairs) - chance, len(pairs) ** 2 - chance),
        "per_type": per_label,
    }


def printable_per_type(per_type: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """spaCy's tables have no place for an undefined score."""
    return {label: {name: each[name] or 0.0 for name in "prf"} for label, each in per_type.items()}


def visit_scores(visits: Iterable[Sequence[Pair]]) -> dict[str, Any]:
    """Whether a label comes up in a visit at all, micro-averaged (Park et al. 2019)."""
    sets = [({g for g, _ in visit}, {p for _, p in visit} - {None}) for visit in visits]
    hits = sum(len(gold & predicted) for gold, predicted in sets)
    scores = precision_recall_f(hits, sum(len(p) for _, p in sets), sum(len(g) for g, _ in sets))
    return {f"visit_{name}": value for name, value in scores.items()}


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    """Expected calibration error over ten equal bins."""
    bins = (np.array(confidences) * 10).astype(int).clip(max=9)
    gaps = np.bincount(bins, np.array(confidences) - np.array(right, dtype=float))
    return ratio(float(np.abs(gaps).sum()), len(right))


def gold_turns(example: Example, column: str) -> list[tuple[str, str | None, float, str | None]]:
    """Gold label, predicted label, confidence and role of each turn that has a gold label."""
    rows = zip(
        get_column(example.reference, column),
        get_column(example.predicted, column),
        [confidence or 0.0 for confidence in get_column(example.predicted, f"{column}_confidence")],
        get_column(example.reference, "role"),
        strict=True,
    )
    return [row for row in rows if row[0] is not None]


def score_column(
    examples: Iterable[Example], column: str, *, role: str | None = None
) -> dict[str, Any]:
    visits = [
        [row for row in gold_turns(example, column) if role in (None, row[3])]
        for example in examples
    ]
    turns = [row for visit in visits for row in visit]
    scores = {
        **label_scores([row[:2] for row in turns]),
        **visit_scores([row[:2] for row in visit] for visit in visits),
    }
    if any(row[2] for row in turns):
        right = [gold == predicted for gold, predicted, *_ in turns]
        scores["ece"] = calibration_error([row[2] for row in turns], right)
    return scores


def pipe_scores(
    examples: Iterable[Example], column: str, *, role: str | None = None
) -> dict[str, Any]:
    """Named for spaCy, as `topic_acc`, or with a role as `clinician_code_acc`."""
    prefix = f"{role}_{column}" if role else column
    scores = score_column(examples, column, role=role)
    return {f"{prefix}_{name}": value for name, value in scores.items()}
