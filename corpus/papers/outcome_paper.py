"""Hasan et al.'s comparison of models that tell successful from unsuccessful code sequences.

It runs on AnnoMI's expert codes, and writes the table, the likeliest sequences, and a plot.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.manifold import TSNE
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import GroupKFold

import talkturn
from corpus.papers.outcome_networks import RecurrentClassifier
from corpus.papers.outcome_sequences import (
    MAX_LENGTH,
    Codes,
    HiddenMarkovModel,
    LikelihoodRatio,
    MarkovChain,
    resample,
    split_sequences,
)
from talkturn.errors import import_extra
from talkturn.learning.examples import make_corpus
from talkturn.mi.codebook import fine_codes
from talkturn.transcript import get_column

Sample = tuple[list[Codes], np.ndarray]
ALPHA = 0.5
SAMPLINGS = ("under", "over")
PAPER_F1 = {
    "Markov chain, 1st order": (0.7038, 0.7775),
    "Markov chain, 2nd order": (0.6379, 0.7000),
    "HMM": (0.6067, 0.7520),
    "LSTM": (0.8622, 0.8368),
    "LSTM-TR": (0.8677, 0.8381),
    "GRU": (0.8646, 0.8337),
    "GRU-TR": (0.8673, 0.8373),
}


class Sequences:
    """Every sequence of the coded conversations, with its outcome and its fold."""

    def __init__(self, data: Path, *, folds: int, previous_outcome: bool) -> None:
        found = []
        for example in make_corpus(str(data), ["train", "dev", "test"])(talkturn.blank()):
            doc = example.reference
            codes = fine_codes(get_column(doc, "code"), get_column(doc, "subcode"))
            coded = [code for code in codes if code]
            for sequence, success in split_sequences(coded, previous_outcome=previous_outcome):
                found.append((sequence[-MAX_LENGTH:], success, doc._.source))
        sequences, outcomes, self.groups = zip(*found, strict=True)
        self.labels = sorted({code for sequence in sequences for code in sequence})
        self.codes = [tuple(self.labels.index(code) + 1 for code in each) for each in sequences]
        self.outcomes, self.folds = np.array(outcomes), np.zeros(len(found), dtype=int)
        for fold, (_, rows) in enumerate(GroupKFold(folds).split(found, groups=self.groups)):
            self.folds[rows] = fold

    def where(self, keep: np.ndarray) -> Sample:
        return [self.codes[row] for row in np.flatnonzero(keep)], self.outcomes[keep]

    def split(self, fold: int, sampling: str) -> tuple[Sample, Sample, Sample]:
        """Training, validation and test parts. Only the first is resampled."""
        test, validation = self.folds == fold, self.folds == (fold + 1) % (self.folds.max() + 1)
        training = resample(
            *self.where(~test & ~validation), method=sampling, codes=len(self.labels)
        )
        return training, self.where(validation), self.where(test)


def fit_models(training: Sample, validation: Sample, codes: int) -> Iterator[tuple[str, Any]]:
    for order, name in enumerate(("1st", "2nd"), start=1):
        chains = LikelihoodRatio(MarkovChain, *training, codes=codes, order=order)
        yield f"Markov chain, {name} order", chains
    yield "HMM", LikelihoodRatio(HiddenMarkovModel, *training, codes=codes)
    for cell in ("LSTM", "GRU"):
        for name, alpha in ((cell, 0.0), (f"{cell}-TR", ALPHA)):
            network = RecurrentClassifier(cell=cell, codes=codes, alpha=alpha)
            network.fit(training, validation)
            yield name, network


def measure(outcomes: np.ndarray, scores: np.ndarray) -> list[float]:
    """Precision, recall and F1, weighted by class as in the paper, and AUC."""
    figures = precision_recall_fscore_support(
        outcomes, scores > 0, average="weighted", zero_division=0
    )
    return [*figures[:3], roc_auc_score(outcomes, scores)]


def compare(sequences: Sequences) -> tuple[list[str], np.ndarray]:
    """The table's lines, and the code embeddings of the last LSTM-TR."""
    figures = defaultdict(list)
    for sampling in SAMPLINGS:
        for fold in np.unique(sequences.folds):
            training, validation, (test, outcomes) = sequences.split(fold, sampling)
            for name, model in fit_models(training, validation, len(sequences.labels)):
                figures[name, sampling].append(measure(outcomes, model.scores(test)))
                if name == "LSTM-TR":
                    embeddings = model.embeddings
            figures["Always successful", sampling].append(measure(outcomes, np.ones(len(test))))
    header = [f"{s}: {n}" for s in SAMPLINGS for n in ("P", "R", "F1", "AUC", "paper's F1")]
    rows = [["method", *header], ["---"] * (len(header) + 1)]
    for name in (*PAPER_F1, "Always successful"):
        rows.append([name])
        for sampling, paper in zip(SAMPLINGS, PAPER_F1.get(name, (None, None)), strict=True):
            means = [*np.mean(figures[name, sampling], axis=0), paper]
            rows[-1] += ["" if value is None else f"{value:.3f}" for value in means]
    return [f"| {' | '.join(row)} |" for row in rows], embeddings


def likeliest(sequences: Sequences, *, count: int = 3) -> Iterator[str]:
    """Recurring sequences of three codes or more, ranked by the first-order chains' ratio."""
    chains = LikelihoodRatio(
        MarkovChain, sequences.codes, sequences.outcomes, codes=len(sequences.labels), order=1
    )
    seen = Counter(zip(sequences.codes, sequences.outcomes.tolist(), strict=True))
    yield "| kind | sequence | times successful | times unsuccessful |\n|---|---|---|---|"
    for kind, outcome, sign in (("successful", True, -1), ("unsuccessful", False, 1)):
        typical = [s for (s, ended), n in seen.items() if ended == outcome and n > 1 and len(s) > 2]
        for row in np.argsort(sign * chains.scores(typical), kind="stable")[:count]:
            codes = typical[row]
            text = " → ".join(sequences.labels[code - 1] for code in codes)
            yield f"| {kind} | {text} | {seen[codes, True]} | {seen[codes, False]} |"


def plot_embeddings(labels: list[str], embeddings: np.ndarray, path: Path) -> None:
    points = TSNE(perplexity=3, method="exact", random_state=0).fit_transform(embeddings)
    figure = import_extra("matplotlib.figure", extra="papers").Figure((7, 4.5), layout="tight")
    axes = figure.subplots()
    axes.set(title="Code embeddings of LSTM-TR, by t-SNE", xticks=[], yticks=[])
    axes.margins(0.2, 0.1)
    axes.scatter(*points.T)
    for label, point in zip(labels, points, strict=True):
        axes.annotate(label, point, (0, 5), textcoords="offset points", ha="center", fontsize=8)
    figure.savefig(path, dpi=100)


def main(data: Path, out: Path, folds: int, previous_outcome: bool) -> None:
    sequences = Sequences(data, folds=folds, previous_outcome=previous_outcome)
    table, embeddings = compare(sequences)
    summary = (
        f"{len(sequences.codes)} sequences, {sequences.outcomes.mean():.0%} successful, {folds} "
        "folds by conversation. The paper's figures come from other data and another codebook."
    )
    text = "\n".join([summary, "", *table, "", *likeliest(sequences), ""])
    out.mkdir(parents=True, exist_ok=True)
    (out / "outcome-paper.md").write_text(text, encoding="utf-8")
    plot_embeddings(sequences.labels, embeddings, out / "outcome-embeddings.png")
    print(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument(
        "--previous-outcome", action="store_true", help="open each sequence with the last outcome"
    )
    main(**vars(parser.parse_args()))
