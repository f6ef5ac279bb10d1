"""Stanza's own loading and tagging, with a tiny model trained here in place of i2b2's weights."""

import json
import pickle
from itertools import product

import pytest
import spacy
from spacy.tokens import DocBin

import talkturn
from talkturn.errors import TalkturnError
from talkturn.transcript import get_column

pytest.importorskip("stanza")

ENTITIES = {"chest pain": "PROBLEM", "cough": "PROBLEM", "mri": "TEST", "aspirin": "TREATMENT"}
FRAMES = ["we talked about _ .", "_ again today .", "i had the _", "okay ."]
TEXT = """Doctor: Okay.  We talked about chest  pain.
Patient:
Patient: I had the MRI. Aspirin again today."""


def tagged_sentences():
    for frame, (name, label) in product(FRAMES, ENTITIES.items()):
        sentence = []
        for word in frame.split():
            parts = name.split() if word == "_" else [word]
            for index, part in enumerate(parts):
                tag = f"{'I' if index else 'B'}-{label}" if word == "_" else "O"
                sentence.append({"text": part, "ner": tag})
        yield sentence


@pytest.fixture(scope="module")
def model_dir(tmp_path_factory):
    """A folder laid out as `stanza.download` leaves it."""
    import torch
    from stanza.models import ner_tagger
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    folder = tmp_path_factory.mktemp("stanza")
    data = folder / "data.json"
    data.write_text(json.dumps(list(tagged_sentences())))
    words = sorted({word["text"] for sentence in tagged_sentences() for word in sentence})
    vectors = folder / "en" / "pretrain" / "mimic.pt"
    vocab = PretrainedWordVocab(words)
    Pretrain(vocab=vocab, emb=torch.eye(len(vocab))).save(str(vectors))
    settings = "--shorthand en_tiny --save_name i2b2.pt --no_char --hidden_dim 16 --optim adam "
    settings += (
        f"--lr 0.05 --dropout 0 --max_steps 60 --eval_interval 60 --word_emb_dim {len(vocab)}"
    )
    paths = ["--train_file", data, "--eval_file", data, "--save_dir", folder / "en" / "ner"]
    ner_tagger.main([*settings.split(), *map(str, [*paths, "--wordvec_pretrain_file", vectors])])
    ner = {"i2b2": {"dependencies": [{"model": "pretrain", "package": "mimic"}]}}
    english = {"tokenize": {"mimic": {}}, "ner": ner, "pretrain": {"mimic": {}}, "packages": {}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return str(folder)


def pipeline(**config):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_stanza", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp(model_dir):
    return pipeline(model_dir=model_dir)


def test_entities_align_with_tokens_and_turns(nlp):
    doc = nlp(TEXT)
    expected = [("chest  pain", "PROBLEM"), ("MRI", "TEST"), ("Aspirin", "TREATMENT")]
    assert [(span.text, span.label_) for span in doc.spans["i2b2"]] == expected
    quoted = [
        [text[entity["start"] : entity["end"]] for entity in entities]
        for text, entities in zip(get_column(doc, "text"), get_column(doc, "entities"), strict=True)
    ]
    assert quoted == [["chest  pain"], [], ["MRI", "Aspirin"]]


def test_empty_input(nlp):
    doc = nlp("")
    assert list(doc.spans["i2b2"]) == []


def test_survives_saving_pickling_and_docbin(nlp, tmp_path):
    original = nlp(TEXT)
    expected = [span.text for span in original.spans["i2b2"]]
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        saved = DocBin(docs=[copy(TEXT)], store_user_data=True).to_bytes()
        (doc,) = DocBin().from_bytes(saved).get_docs(copy.vocab)
        assert [span.text for span in doc.spans["i2b2"]] == expected


def test_missing_weights_name_the_download(model_dir, tmp_path):
    for config in ({"model_dir": str(tmp_path)}, {"model_dir": model_dir, "model": "radiology"}):
        with pytest.raises(TalkturnError, match=r"stanza\.download"):
            pipeline(**config)(TEXT)
