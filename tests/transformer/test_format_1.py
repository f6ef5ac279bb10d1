"""A `trf` that talkturn 0.1 trained, on a tiny encoder, gives what it gave."""

import json
import pickle
from pathlib import Path

import pytest
import spacy

import talkturn
from talkturn.transcript import get_column

pytest.importorskip("spacy_transformers")
pytest.importorskip("transformers.models.bert.modeling_bert")  # Importing it needs pickle.

FOLDER = Path(__file__).parents[1] / "stored" / "1" / "trf"
STORED = json.loads(FOLDER.with_suffix(".json").read_text("utf-8"))


@pytest.fixture(scope="module")
def nlp():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("pickle.load", "pickle.loads", "pickle.Unpickler", "torch.load"):
            patch.setattr(name, None)
        return spacy.load(FOLDER)


def assert_as_stored(doc):
    for column in STORED["turns"][0]:
        stored = [turn[column] for turn in STORED["turns"]]
        assert get_column(doc, column) == pytest.approx(stored, abs=1e-3)


def test_it_gives_what_it_gave(nlp):
    assert_as_stored(nlp(STORED["text"]))


def test_it_can_be_saved_again(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert_as_stored(talkturn.load(tmp_path)(STORED["text"]))


def test_it_can_be_sent_to_a_worker_process(nlp):
    assert_as_stored(pickle.loads(pickle.dumps(nlp))(STORED["text"]))


def test_odd_input_and_the_batch_do_not_matter(nlp):
    long = "Doctor: " + "Pizza is fine. " * 600 + "\nPatient: Vodka is fine."
    *odd, doc = nlp.pipe(["", "Doctor: Well?\nPatient:\nDoctor:", long, STORED["text"]])
    assert [len(get_column(each, "topic")) for each in odd] == [0, 3, 2]
    assert_as_stored(doc)


def test_a_missing_transformer_is_named(nlp):
    with nlp.select_pipes(disable="talkturn_transformer"), pytest.raises(ValueError, match="Put "):
        nlp("Doctor: Hello")


def test_training_it_says_what_to_do(toy_examples):
    nlp = spacy.load(FOLDER)
    with pytest.raises(talkturn.TalkturnError, match=r"configs/trf\.cfg"):
        nlp.get_pipe("talkturn_topic_tagger").initialize(lambda: toy_examples(nlp, range(2)))
