"""Tables 4, 6 and 8 of Hasan et al. 2016, by cross-validation on the train and dev splits."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support, roc_auc_score
from spacy.tokens import Doc

from corpus.papers.cross_validation import (
    Folds,
    Task,
    parse_arguments,
    published,
    read_task,
    table,
    write_report,
)
from talkturn.learning.label_set import UNLABELLED
from talkturn.transcript import get_column, set_column

# Each of our codebooks, its column, and the size of the paper's codebook to show beside it.
CODEBOOKS = [("Coarse", "code", 17), ("Fine", "fine_code", 41)]


def add_fine_codes(references: list[Doc]) -> None:
    """A code with its subcode. A turn that lacks the subcode which its code needs has none."""
    turns = [
        list(zip(*(get_column(each, c) for c in ("code", "subcode")), strict=True))
        for each in references
    ]
    divided = {code for pairs in turns for code, subcode in pairs if subcode}
    for reference, pairs in zip(references, turns, strict=True):
        fine = [
            subcode and f"{code}/{subcode}" if code in divided else code for code, subcode in pairs
        ]
        set_column(reference, "fine_code", fine)


def figures(gold: np.ndarray, probs: np.ndarray) -> dict[str, float | None]:
    """Averages weigh each code by its number of turns, as the paper's do."""
    probs, gold = probs[gold != UNLABELLED], gold[gold != UNLABELLED]
    best = probs.argmax(axis=1)
    precision, recall, f_score, _ = precision_recall_fscore_support(
        gold, best, average="weighted", zero_division=0
    )
    return {
        "accuracy": float(np.mean(gold == best)),
        "precision": precision,
        "recall": recall,
        "F1": f_score,
        "kappa": cohen_kappa_score(gold, best),
        "AUC": roc_auc_score(gold[:, None] == np.arange(probs.shape[1]), probs, average="weighted"),
    }


def report(task: Task, count: int) -> Iterator[str]:
    add_fine_codes(task.references)
    for title, column, size in CODEBOOKS:
        folds = Folds.make(task, column, count)
        gold = np.concatenate([sample.targets for sample in folds.samples])
        ours = {
            n: figures(gold, np.vstack(folds.predict(n, model))) for n, model in task.models.items()
        }
        yield (
            f"{title} codebook: {folds.describe()}. In brackets: Hasan et al., on other data "
            f"(adolescents, {size} codes).\n"
        )
        yield from table("model", ours, published(f"hasan-{size}-codes.csv"))


def compare(data: str, vectors: str, out: Path, models: str, folds: int) -> None:
    write_report(report(read_task(data, vectors, "talkturn_mi_coder", models), folds), out)


if __name__ == "__main__":
    compare(**parse_arguments(__doc__, "configs/hasan.cfg"))
