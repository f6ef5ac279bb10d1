"""What both comparisons share: folds of conversations, and tables beside published figures."""

import argparse
import csv
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from talkturn.learning.calibration import assign_folds
from talkturn.learning.estimators import FittedClassifier, Sample, TurnClassifier, make_sample
from talkturn.learning.examples import conversation_of, make_corpus, make_example, make_reference
from talkturn.learning.fitting import train_network
from talkturn.learning.gold import gold_rows
from talkturn.learning.label_set import UNLABELLED, LabelSet
from talkturn.report.formatting import number
from talkturn.transcript import get_column, get_probs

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


@dataclass(frozen=True)
class Task:
    """The labelled conversations of train and dev, and the models. None is talkturn's own."""

    nlp: Language
    factory: str
    references: list[Doc]
    models: dict[str, TurnClassifier | None]


def read_task(data: str, vectors: str, factory: str, models: str) -> Task:
    nlp = spacy.load(vectors)
    nlp.add_pipe("talkturn_featurizer")
    column = cast(Any, nlp.create_pipe(factory)).column
    golds = (example.reference for example in make_corpus(data, ["train", "dev"])(nlp))
    references = [gold for gold in golds if any(get_column(gold, column))]
    classifiers = spacy.registry.resolve(spacy.util.load_config(models))
    return Task(nlp, factory, references, {**classifiers, "talkturn": None})


@dataclass(frozen=True)
class Folds:
    """Conversations from one source stay in one fold."""

    task: Task
    references: list[Doc]
    samples: list[Sample]
    labels: list[str]
    fold_of: np.ndarray

    @classmethod
    def make(cls, task: Task, column: str, count: int) -> Self:
        """Every model learns from this one column of turn labels."""
        by_turn = {"classifier": {"@misc": "talkturn.Estimator.v1", "model": "majority"}}
        pipe: Any = task.nlp.create_pipe(task.factory, config=by_turn)
        golds = [get_column(doc, column) for doc in task.references]
        label_set = LabelSet(sorted({label for gold in golds for label in gold if label}), {})
        references = [
            make_reference(task.nlp, conversation_of(doc), {pipe.column: gold}, group=doc._.source)
            for doc, gold in zip(task.references, golds, strict=True)
        ]
        samples = [make_sample(gold_rows(pipe, doc), pipe.column, label_set) for doc in references]
        sizes = [(sample.targets != UNLABELLED).sum() for sample in samples]
        fold_of = assign_folds([sample.source for sample in samples], sizes, count)
        return cls(task, references, samples, label_set.labels, fold_of)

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

    def predict(self, name: str, classifier: TurnClassifier | None) -> list[np.ndarray]:
        """Each conversation's probabilities, from the model that its fold did not train."""
        start = time.process_time()
        found: dict[int, np.ndarray] = {}
        for fold in self.numbers:
            held = np.flatnonzero(self.fold_of == fold).tolist()
            if classifier is None:
                found |= self._network_probs(held)
                continue
            model = FittedClassifier.fit(classifier, self.training(fold), self.labels, balance=0)
            found |= {index: model.probs(self.samples[index].inputs) for index in held}
        print(f"{name}: {time.process_time() - start:.0f} CPU-seconds", file=sys.stderr)
        return [found[index] for index in range(len(self.samples))]

    def _network_probs(self, held: list[int]) -> dict[int, np.ndarray]:
        nlp, found = self.task.nlp, {}
        pipe: Any = nlp.create_pipe(self.task.factory, config={"balance": 0.0})
        others = [make_example(nlp, doc) for n, doc in enumerate(self.references) if n not in held]
        train_network(pipe, others, {pipe.column: LabelSet(self.labels, {})})
        for index in held:
            doc = pipe(nlp(make_example(nlp, self.references[index]).predicted))
            found[index] = get_probs(doc, pipe.column)[1]
        return found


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
