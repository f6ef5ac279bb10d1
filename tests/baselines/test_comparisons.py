from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pytest
from spacy.tokens import DocBin

import talkturn
from corpus.papers import compare_codes, compare_topics
from corpus.papers.cross_validation import Folds, read_task
from talkturn.learning.examples import make_reference

# Quick models, under the names that have figures in the papers.
MODELS = {"Baseline": "majority", "GRU": "multinomial_bayes", "NB": "binomial_bayes"}


@pytest.fixture(scope="module")
def project(toy_conversation, tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("project"), talkturn.blank()
    nlp.to_disk(folder / "vectors")
    for split, seeds in (("train", range(6)), ("dev", range(6, 8))):
        docs = [make_reference(nlp, *toy_conversation(n), group=str(n // 2)) for n in seeds]
        DocBin(docs=docs, store_user_data=True).to_disk(folder / f"{split}.spacy")
    sections = (f'[{n}]\n@misc = "talkturn.Estimator.v1"\nmodel = "{m}"' for n, m in MODELS.items())
    (folder / "models.cfg").write_text("\n".join(sections))
    return {"data": folder, "vectors": folder / "vectors", "models": folder / "models.cfg"}


def test_the_topic_tables(project, tmp_path):
    compare_topics.compare(**project, out=tmp_path / "out.md", folds=2)
    text = (tmp_path / "out.md").read_text("utf-8")
    # Every toy visit has the same three topics, in equal shares.
    assert "| Baseline | 0.333 (0.298) | 0.167 | 1.000 (0.723) | 1.000 (0.738) |" in text
    assert "| HMM-GRU | 1.000 (0.576) |" in text
    assert "- HMM-GRU against GRU: accuracy +0.000" in text
    assert "| Sleep | 1.000 (0.298) | 1.000 (0.403) | 1.000 (0.343) |" in text


def test_the_code_tables(project, tmp_path):
    compare_codes.compare(**project, out=tmp_path / "out.md", folds=2)
    coarse, fine = (tmp_path / "out.md").read_text("utf-8").split("Fine codebook")
    assert "| NB | 1.000 (0.544) |" in coarse
    assert "| NB | 1.000 (0.406) |" in fine


def test_no_model_is_scored_on_a_source_that_trained_it(project):
    @dataclass
    class Witness:
        trained_on: frozenset = frozenset()

        def fit(self, samples, label_count):
            return Witness(frozenset(sample.source for sample in samples))

        def log_probs(self, inputs):
            (source,) = {sample.source for sample in folds.samples if sample.inputs is inputs}
            scored.append((source, self.trained_on))
            return np.zeros((len(inputs), 3))

    task = read_task(factory="talkturn_topic_tagger", **project)
    folds, scored = Folds.make(task, "topic", 4), []
    folds.predict("witness", Witness())
    assert len(scored) == 8
    assert {(source, other) for source, others in scored for other in others} == set(
        permutations("0123", 2)
    )


def test_visit_accuracy_counts_topics_rightly_left_out():
    visits = [[("Diet", "Diet"), ("Sleep", "Age")], [("Diet", "Diet")]]
    figures = compare_topics.visit_figures(visits, 5)
    assert figures["visit accuracy"] == pytest.approx(8 / 10)
    assert figures["visit precision"] == figures["visit recall"] == pytest.approx(2 / 3)
