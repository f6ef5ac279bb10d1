"""What both comparisons share: folds of conversations, and tables beside published figures."""

import argparse
import csv
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import spacy

from talkturn.learning.examples import make_corpus
from talkturn.learning.inputs import UNLABELLED, Sample, TurnClassifier
from talkturn.learning.label_model import LabelModel, assign_folds
from talkturn.learning.labeller import Lesson, labels_in
from talkturn.report.formatting import number
from talkturn.transcript import get_column

PUBLISHED = Path(__file__).parent / "published"
Figures = Mapping[str, Mapping[str, float | None]]  # By row, then by column.


def parse_arguments(description: str | None, models: str) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", help="the folder with train.spacy and dev.spacy")
    parser.add_argument("vectors", help="the folder of the word vectors")
    parser.add_argument("out", type=Path, help="the Markdown file to write")
    parser.add_argument("--models", default=models, help="a config with a section for each model")
    parser.add_argument("--folds", type=int, default=3)
    return vars(parser.parse_args())


def read_task(
    data: str, vectors: str, factory: str, models: str
) -> tuple[list[Lesson], dict[str, TurnClassifier]]:
    """The labelled conversations of train and dev, and the models, the factory's default last."""
    nlp = spacy.load(vectors)
    featurizer: Any = nlp.add_pipe("talkturn_featurizer")
    labeller: Any = nlp.add_pipe(factory)
    lessons = [
        Lesson(gold, [labeller.inputs(gold, featurizer.featurize(gold))], gold._.source)
        for gold in (example.reference for example in make_corpus(data, ["train", "dev"])(nlp))
        if any(get_column(gold, labeller.column))
    ]
    classifiers = spacy.registry.resolve(spacy.util.load_config(models))
    return lessons, {**classifiers, "talkturn": labeller.classifier}


@dataclass(frozen=True)
class Folds:
    """Conversations from one source stay in one fold."""

    samples: list[Sample]
    labels: list[str]
    fold_of: np.ndarray

    @classmethod
    def make(cls, lessons: list[Lesson], column: str, count: int) -> Self:
        labels = labels_in(lessons, column)
        samples = [lesson.samples(column, labels)[0] for lesson in lessons]
        sizes = [(sample.targets != UNLABELLED).sum() for sample in samples]
        return cls(samples, labels, assign_folds([s.source for s in samples], sizes, count))

    @property
    def numbers(self) -> list[int]:
        return np.unique(self.fold_of).tolist()

    def training(self, fold: int) -> list[Sample]:
        return [self.samples[index] for index in np.flatnonzero(self.fold_of != fold)]

    def describe(self) -> str:
        turns = sum(int((sample.targets != UNLABELLED).sum()) for sample in self.samples)
        return (
            f"{turns:,} turns of {len(self.samples)} conversations, {len(self.labels)} labels, "
            f"{len(self.numbers)} folds"
        )

    def predict(self, name: str, classifier: TurnClassifier) -> list[np.ndarray]:
        """Each conversation's probabilities, from the model that its fold did not train."""
        start, found = time.process_time(), {}
        for fold in self.numbers:
            model = LabelModel.fit(
                classifier, self.training(fold), self.labels, balance=0, fold=True
            )
            for index in np.flatnonzero(self.fold_of == fold).tolist():
                found[index] = model.probs(self.samples[index].inputs)
        print(f"{name}: {time.process_time() - start:.0f} CPU-seconds", file=sys.stderr)
        return [found[index] for index in range(len(self.samples))]


def published(file: str) -> Figures:
    header, *rows = csv.reader((PUBLISHED / file).read_text("utf-8").splitlines())
    return {
        name: {key: float(cell) for key, cell in zip(header[1:], cells, strict=True) if cell}
        for name, *cells in rows
    }


def table(corner: str, ours: Figures, theirs: Figures) -> Iterator[str]:
    """Markdown, with the paper's figure in brackets after ours."""

    def cell(row: str, column: str) -> str:
        paper = theirs.get(row, {}).get(column)
        return number(ours[row][column], 3) + ("" if paper is None else f" ({paper:.3f})")

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    columns = list(next(iter(ours.values())))
    yield line([corner, *columns])
    yield line(["---"] * (len(columns) + 1))
    yield from (line([row, *(cell(row, column) for column in columns)]) for row in ours)
    yield ""


def write_report(lines: Iterable[str], out: Path) -> None:
    text = "\n".join(lines)
    out.write_text(text, encoding="utf-8")
    print(text)
