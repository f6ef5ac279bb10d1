"""A linear-chain conditional random field over a conversation's turns, from CRFsuite."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
import spacy

from talkturn.baselines.terms import Terms
from talkturn.errors import import_extra
from talkturn.learning.estimators import IMPOSSIBLE, Sample
from talkturn.learning.inputs import Rows
from talkturn.learning.label_set import UNLABELLED


def _items(terms: Terms, inputs: Rows) -> list[list[str]]:
    """A turn's attributes are the numbers of its words."""
    return [["bias", *map(str, numbers)] for numbers in terms.counts(inputs).tolil().rows]


@dataclass(frozen=True)
class Crf:
    penalty: float
    iterations: int
    terms: Any = None
    model: bytes = b""
    label_count: int = 0

    def fit(self, samples: Sequence[Sample], label_count: int) -> Self:
        """Each run of labelled turns is a sequence."""
        settings = {"c2": self.penalty, "max_iterations": self.iterations}
        trainer = import_extra("pycrfsuite", extra="papers").Trainer("lbfgs", settings, False)
        terms = Terms.fit(samples)
        for sample in samples:
            turns = zip(_items(terms, sample.inputs), sample.targets.tolist(), strict=True)
            for is_labelled, run in groupby(turns, lambda turn: turn[1] != UNLABELLED):
                if is_labelled:
                    items, labels = zip(*run, strict=True)
                    trainer.append(items, list(map(str, labels)))
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(path := Path(folder, "model")))
            return replace(self, terms=terms, model=path.read_bytes(), label_count=label_count)

    def log_probs(self, inputs: Rows) -> np.ndarray:
        """Each turn's marginals."""
        tagger = import_extra("pycrfsuite", extra="papers").Tagger()
        probs = np.zeros((len(inputs), self.label_count))
        with tagger.open_inmemory(self.model):
            tagger.set(_items(self.terms, inputs))
            for label in tagger.labels():
                probs[:, int(label)] = [tagger.marginal(label, turn) for turn in range(len(inputs))]
        return np.log(probs + np.exp(IMPOSSIBLE))

    def get_state(self) -> dict[str, Any]:
        return {"terms": vars(self.terms), "model": self.model, "label_count": self.label_count}

    def with_state(self, state: dict[str, Any]) -> Self:
        terms = Terms(**state["terms"])
        return replace(self, terms=terms, model=state["model"], label_count=state["label_count"])


@spacy.registry.misc("talkturn.Crf.v1")
def make_crf(penalty: float = 1.0, iterations: int = 100) -> Crf:
    """`penalty` is the L2 coefficient."""
    return Crf(penalty, iterations)
