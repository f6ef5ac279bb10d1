"""Tables 2 to 4 of Park et al. 2019, by cross-validation on the train and dev splits."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from corpus.papers.cross_validation import (
    Folds,
    parse_arguments,
    published,
    read_task,
    table,
    write_report,
)
from talkturn.learning.estimators import Sample
from talkturn.learning.label_set import UNLABELLED
from talkturn.learning.scores import Pair, label_scores, visit_scores
from talkturn.topics.hmm import Hmm
from talkturn.transcript import CLINICIAN

Paths = list[np.ndarray]  # Each conversation's label numbers.
SMOOTHED = ("LR", "SVM", "GRU")
# The paper tests its two best models against the best independent and the best windowed one.
BEST, RIVALS = ("Hier-GRU", "HMM-GRU"), ("GRU", "Windowed-LR")
NAMES = {"p": "precision", "r": "recall", "f": "F1"}


def is_clinician(sample: Sample) -> np.ndarray:
    return np.array([role == CLINICIAN for role in sample.inputs.roles])


def smoothed(folds: Folds, probs: list[np.ndarray]) -> Paths:
    """As talkturn_smoother decodes with weight 1 and prior_power 1."""
    hmms = {
        fold: Hmm.fit(
            ((s.targets, is_clinician(s)) for s in folds.training(fold)), len(folds.labels)
        )
        for fold in folds.numbers
    }
    return [
        hmms[fold].decode(rows, is_clinician(sample), weight=1, prior_power=1)
        for fold, sample, rows in zip(folds.fold_of, folds.samples, probs, strict=True)
    ]


def paired(folds: Folds, paths: Paths) -> list[list[Pair]]:
    names = folds.labels
    return [
        [(names[g], names[p]) for g, p in zip(s.targets, path, strict=True) if g != UNLABELLED]
        for s, path in zip(folds.samples, paths, strict=True)
    ]


def usual_topics(folds: Folds) -> list[list[Pair]]:
    """The visit-level baseline names the topics that half the training visits or more have."""
    usual = {}
    for fold in folds.numbers:
        has = [np.isin(np.arange(len(folds.labels)), s.targets) for s in folds.training(fold)]
        usual[fold] = [folds.labels[i] for i in np.flatnonzero(np.mean(has, axis=0) >= 0.5)]
    gold = paired(folds, [sample.targets for sample in folds.samples])
    return [
        list(product({topic for topic, _ in visit}, [None, *usual[fold]]))
        for fold, visit in zip(folds.fold_of, gold, strict=True)
    ]


def visit_figures(visits: list[list[Pair]], label_count: int) -> dict[str, float | None]:
    wrong = [len({g for g, _ in visit} ^ ({p for _, p in visit} - {None})) for visit in visits]
    scores = visit_scores(visits)
    figures = {f"visit {name}": scores[f"visit_{key}"] for key, name in NAMES.items()}
    return {"visit accuracy": 1 - float(np.mean(wrong)) / label_count, **figures}


def fold_accuracies(folds: Folds, visits: list[list[Pair]]) -> np.ndarray:
    right = [sum(gold == predicted for gold, predicted in visit) for visit in visits]
    return np.bincount(folds.fold_of, right) / np.bincount(folds.fold_of, list(map(len, visits)))


def report(folds: Folds) -> Iterator[str]:
    visits = {}
    for name, classifier in folds.task.models.items():
        probs = folds.predict(name, classifier)
        visits[name] = paired(folds, [rows.argmax(axis=1) for rows in probs])
        if name in SMOOTHED:
            visits[f"HMM-{name}"] = paired(folds, smoothed(folds, probs))
    turns = {name: label_scores([p for v in each for p in v]) for name, each in visits.items()}
    figures = {
        name: {"accuracy": scores["acc"], "macro-F1": scores["macro_f"]}
        | visit_figures(
            usual_topics(folds) if name == "Baseline" else visits[name], len(folds.labels)
        )
        for name, scores in turns.items()
    }
    yield f"{folds.describe()}. In brackets: Park et al., on other data.\n"
    yield from table("model", figures, published("park-models.csv"))
    best = [name for name in BEST if name in visits]
    for name, rival in product(best, [rival for rival in RIVALS if rival in visits]):
        ours, theirs = (fold_accuracies(folds, visits[each]) for each in (name, rival))
        test = ttest_rel(ours, theirs)
        yield (
            f"- {name} against {rival}: accuracy {np.mean(ours - theirs):+.3f}, "
            f"paired t = {test.statistic:.1f}, p = {test.pvalue:.2g} (the paper: better, p < 0.01)"
        )
    yield ""
    if best:
        per_type = {name: turns[name]["per_type"] for name in best}
        per_topic = {
            topic: {f"{m} {n}": per_type[m][topic][key] for m in best for key, n in NAMES.items()}
            for topic in sorted(folds.labels, key=lambda topic: -per_type[best[0]][topic]["n"])
        }
        yield from table("topic, commonest first", per_topic, published("park-topics.csv"))


def compare(data: str, vectors: str, out: Path, models: str, folds: int) -> None:
    task = read_task(data, vectors, "talkturn_topic_tagger", models)
    write_report(report(Folds.make(task, "topic", folds)), out)


if __name__ == "__main__":
    compare(**parse_arguments(__doc__, "configs/park.cfg"))
