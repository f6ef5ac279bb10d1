import gzip

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import talkturn
from corpus.prepare.numberbatch import convert
from talkturn.errors import InputError
from talkturn.phq9 import word_semantic_scores
from talkturn.phq9.retrofitting import retrofit
from talkturn.phq9.semantic_score import SemanticScorer

NUMBERBATCH = ["tired 1 0 0", "worn_out 0 1 0", "sleepy 0.6 0.8 0", "table 0 0 1", "a_b_c 1 1 1"]


@given(st.lists(st.sets(st.integers(0, 5)).map(sorted), max_size=3))
def test_retrofitting_reaches_the_solution_of_the_linear_system(groups):
    vectors = np.random.default_rng(0).normal(size=(6, 4))
    edges = np.zeros((6, 6))
    for group in groups:
        edges[np.ix_(group, group)] += 1 - np.eye(len(group))
    weights = edges / np.maximum(edges.sum(axis=1, keepdims=True), 1)
    expected = np.linalg.solve(np.diag(1 + weights.sum(axis=1)) - weights, vectors)
    assert retrofit(vectors, groups, iterations=30) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("prefix", ["", "/c/en/"])
def test_numberbatch_loads_and_is_retrofitted(tmp_path, prefix):
    lines = ["6 3", "/c/fr/table 1 0 0", *(prefix + line for line in NUMBERBATCH)]
    (tmp_path / "n.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    convert(tmp_path / "n.txt.gz", tmp_path / "vectors")
    vectors = spacy.load(tmp_path / "vectors").vocab.vectors
    before = vectors.data.copy()
    assert vectors.shape == (4, 3)

    scorer = SemanticScorer({"energy": ["tired", "worn_out", "spent"]}, vectors)
    rows, fitted = scorer.retrofitted
    assert fitted[rows["tired"]] @ fitted[rows["worn_out"]] == pytest.approx(0.8, abs=0.01)
    scores = scorer(["tired", "spent", "sleepy", "table", "unknown"])
    assert scores == pytest.approx([1, 1, 2.2 / 5**0.5, 0, 0], abs=0.01)
    assert np.array_equal(vectors.data, before)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"a 1 2\nb 1\n"), "line 2"),
        (gzip.compress(b"a 1 x\n"), "numbers"),
        (gzip.compress(b"/c/fr/a 1 2\n"), "no English"),
        (gzip.compress(b"a 1 2\n")[:-9], "cut short"),
        (b"<html>", "not Numberbatch"),
    ],
    ids=["ragged", "words", "french", "cut", "html"],
)
def test_a_bad_download_says_why(tmp_path, content, cause):
    (tmp_path / "n.txt.gz").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        convert(tmp_path / "n.txt.gz", tmp_path / "vectors")
    assert not (tmp_path / "vectors").exists()


def test_scores_rank_words_by_their_bearing_on_depression(sm):
    lexical, near, far = word_semantic_scores(sm("Insomnia grief bicycle"))
    assert lexical == 1 > near > far


def test_without_vectors_only_the_lexicon_scores():
    scorer = SemanticScorer({"energy": ["tired"]}, talkturn.blank().vocab.vectors)
    assert scorer(["tired", "sleepy"]).tolist() == [1, 0]


def test_scores_need_the_component():
    with pytest.raises(talkturn.TalkturnError, match="talkturn_phq9"):
        word_semantic_scores(talkturn.blank()("tired"))
