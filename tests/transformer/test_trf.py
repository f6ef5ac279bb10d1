"""`trf` from end to end, on a tiny encoder with random weights."""

import json
import pickle
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from spacy.cli.assemble import assemble_cli
from spacy.cli.train import train
from spacy.tokens import DocBin

import talkturn
from talkturn.cli import main
from talkturn.learning.examples import make_example, make_reference
from talkturn.learning.scores import score_column
from talkturn.loading import pipeline_path
from talkturn.transcript import get_column

pytest.importorskip("spacy_transformers")
transformers = pytest.importorskip("transformers")

CONFIGS = Path(__file__).parents[2] / "configs"
NAME = "Zyxwarden"


def save_tiny_encoder(folder, text):
    words = sorted({token.lower_ for token in spacy.blank("en")(text)})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    folder.mkdir()
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizer.from_pretrained(folder, model_max_length=512).save_pretrained(folder)
    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)


@pytest.fixture(scope="module")
def folder(toy_conversation, tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("trf"), talkturn.blank()
    turns = [turn for seed in range(8) for turn in toy_conversation(seed)[0].turns]
    save_tiny_encoder(folder / "encoder", " ".join(turn.text for turn in turns))
    for number, split in enumerate(("train", "dev", "test", "extra")):
        pairs = (toy_conversation(10 * number + n, opening=f"{NAME}, ") for n in range(4))
        docs = [make_reference(nlp, *pair) for pair in pairs]
        DocBin(docs=docs, store_user_data=True).to_disk(folder / f"{split}.spacy")
    overrides = {
        "paths.data": str(folder),
        "paths.encoder": str(folder / "encoder"),
        "paths.vectors": str(pipeline_path("sm")),
        "components.talkturn_transformer.frozen_layers": 1,
        "training.max_steps": 40,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "training.batcher.size": 500,
    }
    train(CONFIGS / "trf.cfg", folder, overrides=overrides)
    return folder


@pytest.fixture(scope="module")
def nlp(folder):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("pickle.load", "pickle.loads", "pickle.Unpickler", "torch.load"):
            patch.setattr(name, None)
        return spacy.load(folder / "model-last")


def test_both_heads_learn(nlp, toy_examples):
    examples = toy_examples(nlp, range(90, 93), opening=f"{NAME}, ")
    for example in examples:
        nlp(example.predicted)
    assert score_column(examples, "topic")["acc"] > 0.9
    assert score_column(examples, "code")["acc"] > 0.9


def test_only_the_layers_above_the_frozen_ones_change(nlp, folder):
    before = transformers.AutoModel.from_pretrained(folder / "encoder").state_dict()
    after = nlp.get_pipe("talkturn_transformer").model.transformer.state_dict()
    changed = {name.split(".")[:3][-1] for name in before if not before[name].equal(after[name])}
    assert changed == {"1"}


@pytest.mark.parametrize("column", ["topic", "code"])
def test_each_head_alone_sends_a_gradient_to_the_one_encoder(folder, toy_conversation, column):
    nlp = spacy.load(folder / "model-last")
    conversation, labels = toy_conversation(0)
    reference = make_reference(nlp, conversation, {column: labels[column]})
    nlp.update([make_example(nlp, reference)], sgd=False)
    encoder = nlp.get_pipe("talkturn_transformer").model.transformer
    assert encoder.encoder.layer[1].output.dense.weight.grad.abs().sum() > 0


def test_prefixes_and_times_are_not_read(nlp):
    timed = nlp("[00:05] Doctor: How much beer?\n[00:09] Patient: Vodka is fine.")
    plain = nlp("Therapist: How much beer?\nClient: Vodka is fine.")
    assert get_column(timed, "topic_probs") == get_column(plain, "topic_probs")


def test_a_long_conversation_is_read_to_its_end(nlp):
    text = "Doctor: How is lunch?\nPatient: " + "Pizza is fine. " * 300
    text += "\nDoctor: How much beer?\nPatient: Vodka is fine." * 40
    assert get_column(nlp(text), "topic")[-1] == "Alcohol"


def test_odd_input_and_the_batch_do_not_matter(nlp):
    texts = ["", "Doctor: Well?\nPatient:\nDoctor:", "Doctor: " + "a-" * 2000, "Doctor: \u200b"]
    docs = list(nlp.pipe(texts))
    assert [len(get_column(doc, "topic")) for doc in docs] == [0, 3, 1, 1]
    assert [doc.user_data for doc in docs] == [nlp(text).user_data for text in texts]
    assert DocBin(docs=docs, store_user_data=True).to_bytes()


def test_it_can_be_sent_to_a_worker_process(nlp):
    text = "Doctor: How much beer?"
    assert pickle.loads(pickle.dumps(nlp))(text).user_data == nlp(text).user_data


def test_no_training_word_is_saved(folder):
    files = [path for path in (folder / "model-last").rglob("*") if path.is_file()]
    assert not any(NAME.lower().encode() in path.read_bytes().lower() for path in files)


def test_what_is_missing_or_untrained_says_so(nlp):
    with nlp.select_pipes(disable="talkturn_transformer"), pytest.raises(ValueError, match="Put "):
        nlp("Doctor: Hello")
    fresh = spacy.util.load_model_from_config(nlp.config.interpolate())
    with pytest.raises(talkturn.TalkturnError, match="talkturn_transformer"):
        fresh("Doctor: Hello")


def test_it_is_completed_analysed_with_and_packaged(folder, examples_folder, tmp_path):
    paths = ["--paths.trf", str(folder / "model-last"), "--paths.sm", str(pipeline_path("sm"))]
    full = tmp_path / "pipeline"
    assemble_cli(SimpleNamespace(args=paths), CONFIGS / "trf-pipeline.cfg", full, None, False)
    names = json.loads((full / "meta.json").read_text())["pipeline"]
    assert set(names) == {*talkturn.load("sm").pipe_names, "talkturn_transformer", "doc_cleaner"}
    visit, out = str(examples_folder / "checkup.txt"), str(tmp_path / "out")
    assert main(["analyze", visit, "--pipeline", str(full), "--out", out]) == 0
    assert main(["package", str(full), "--name", "tiny", "--out", str(tmp_path)]) == 0
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        metadata = wheel.read("en_tiny-1.0.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-transformers" in metadata.replace("_", "-")
