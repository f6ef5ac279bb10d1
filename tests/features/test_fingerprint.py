import shutil
from pathlib import Path

import numpy as np
import pytest

import talkturn
from talkturn.features import find_featurizer, turn_features
from talkturn.features.categories import Lexicon
from talkturn.features.encoder import Encoder
from talkturn.features.encoder_files import MINILM

TEXT = "Doctor: How is the knee?"


def permute_rows(sources):
    sources.vocab.vectors.data = sources.vocab.vectors.data[::-1].copy()


def lose_keys(sources):
    sources.vocab.vectors.key2row.clear()


def swap_lexicon(sources):
    sources.lexicon = Lexicon(["joint"], {"knee": [0]})


def add_encoder(sources):
    sources.encoder = Encoder(MINILM)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (permute_rows, "other word vectors"),
        (lose_keys, "other word vectors"),
        (swap_lexicon, "another lexicon"),
        (add_encoder, "another encoder"),
    ],
)
def test_a_change_is_an_error_for_the_heads_that_read_it(change, message):
    nlp = talkturn.blank()
    nlp.vocab.set_vector("knee", np.float32([1, 0]))
    nlp.vocab.set_vector("hip", np.float32([0, 1]))
    nlp.add_pipe("talkturn_featurizer")
    featurizer = find_featurizer(nlp)
    whole, words_only = (
        featurizer.fingerprint("vectors", "categories", "encoder"),
        featurizer.fingerprint(),
    )
    turn_features(nlp(TEXT)).check(whole, "head")
    change(featurizer.sources)
    turn_features(nlp(TEXT)).check(words_only, "head")
    with pytest.raises(talkturn.TalkturnError, match=f"'head' was trained with {message}"):
        turn_features(nlp(TEXT)).check(whole, "head")


def test_permuted_vectors_in_a_pipeline_of_format_1_are_an_error(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/1/trained", tmp_path / "trained")
    table = np.load(folder / "vocab" / "vectors")
    with (folder / "vocab" / "vectors").open("wb") as file:
        np.save(file, table[::-1])
    with pytest.raises(talkturn.TalkturnError, match="word vectors"):
        talkturn.load(folder)(TEXT)
