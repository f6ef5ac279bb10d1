import os
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

import talkturn
from talkturn.features import scheduler, turn_features
from talkturn.features.encoder import MAX_PIECES, Encoder
from talkturn.features.encoder_files import FILES, MINILM, find_encoder_files
from talkturn.features.onnx_model import OnnxModel

TEXTS = ["I cannot sleep.", "I have insomnia.", "My knee is swollen. " * 200, ""]
VISIT = "Doctor: How is the knee? And your sleep?\nPatient: Okay.\nDoctor: Okay."
# Reports each attempt of Python's to use a socket, and then what ONNX Runtime was told.
WATCHED_RUN = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("network", event)
        raise OSError
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
import talkturn
talkturn.load("md")("Doctor: How is the knee?")
"""


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.delenv("TALKTURN_ENCODING_CACHE", raising=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "encoder" / "onnx").mkdir(parents=True)
    for name, path in zip(FILES, find_encoder_files(MINILM), strict=True):
        shutil.copy(path, tmp_path / "encoder" / name)
    return tmp_path / "encoder"


@pytest.fixture
def windows(monkeypatch):
    """The length of each window that the model runs on."""
    lengths, run = [], OnnxModel.__call__
    monkeypatch.setattr(
        OnnxModel, "__call__", lambda m, ids: lengths.append(len(ids)) or run(m, ids)
    )
    return lengths


def featurizing(encoder=MINILM):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer", config={"encoder": encoder})
    return nlp


def test_a_vector_depends_on_its_text_alone():
    together = Encoder(MINILM).encode(TEXTS)
    assert together[0] @ together[1] > 0.6 > together[0] @ together[2]
    assert np.array_equal(together[1], Encoder(MINILM).encode(TEXTS[1:2])[0])


def test_a_first_window_is_what_the_unchanged_graph_gives():
    ours = Encoder(MINILM).encode(TEXTS, truncate=True)
    import onnxruntime
    from tokenizers import Tokenizer

    graph, vocabulary = find_encoder_files(MINILM)
    session, tokenizer = onnxruntime.InferenceSession(graph), Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    for text, vector in zip(TEXTS, ours, strict=True):
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        total = session.run(None, inputs)[0][0].sum(axis=0)
        np.testing.assert_allclose(vector, total / np.linalg.norm(total), atol=1e-6)


def test_the_end_of_a_long_turn_is_encoded():
    text = TEXTS[2] + TEXTS[0]
    features = turn_features(featurizing()(f"Patient: {text}"))
    ending = features.spans([(0, len(TEXTS[2]), len(text)), (0, 0, 19)]).embeddings
    insomnia = Encoder(MINILM).encode(TEXTS[1:2])[0]
    assert ending[0] @ insomnia > ending[1] @ insomnia + 0.1
    assert not np.array_equal(features.embeddings, Encoder(MINILM).encode([text], truncate=True))


def test_turns_and_their_spans_take_one_pass_and_a_filler_takes_one_in_all(windows):
    nlp = featurizing()
    features = turn_features(nlp(VISIT))
    assert features.encoded.shape == (3, 768)
    assert not np.allclose(*np.split(features.encoded, 2, axis=1), atol=0.01)
    knee, sleep = features.spans([(0, 0, 16), (0, 17, 32)]).embeddings
    assert turn_features(nlp("Patient: okay.")).utterances.encoded.shape == (1, 768)
    assert sorted(windows) == [4, 11]
    insomnia = nlp.get_pipe("talkturn_featurizer").encoder.encode(TEXTS[1:2])[0]
    assert sleep @ insomnia > knee @ insomnia


def test_old_windows_are_forgotten(windows, monkeypatch):
    monkeypatch.setattr(scheduler, "REMEMBERED_PIECES", 7)
    encoder = Encoder(MINILM)
    for text in ("one", "two", "one", "three", "one", "two"):
        encoder.encode([text])
    assert len(windows) == 4


def test_threads_and_reading_ahead_change_nothing(monkeypatch):
    texts = [VISIT, "", f"Patient: {TEXTS[2]}", *[VISIT] * 300]
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("TALKTURN_THREADS", threads)
        results.append([turn_features(doc).encoded.tolist() for doc in featurizing().pipe(texts)])
    assert results[0] == results[1]


def test_a_local_folder_and_the_cache_give_the_same_vectors(folder, windows, monkeypatch):
    def encoded(source, span):
        features = turn_features(featurizing(source)(VISIT))
        return np.vstack([features.encoded, features.spans([span]).encoded])

    expected = [encoded(MINILM, span) for span in [(0, 0, 16), (0, 4, 25)]]
    monkeypatch.setenv("TALKTURN_ENCODER", str(folder))
    monkeypatch.setenv("TALKTURN_ENCODING_CACHE", str(folder / "cache"))
    assert np.array_equal(encoded("never/downloaded", (0, 0, 16)), expected[0])
    windows.clear()
    assert np.array_equal(encoded("never/downloaded", (0, 4, 25)), expected[1])
    assert not windows


def test_other_files_cannot_stand_in_for_the_pinned_encoder(folder, monkeypatch):
    vocabulary = folder / "tokenizer.json"
    vocabulary.write_bytes(vocabulary.read_bytes().replace(b'"knee"', b'"kneee"'))
    monkeypatch.setenv("TALKTURN_ENCODER", str(folder))
    with pytest.raises(talkturn.InputError, match=f"not {MINILM} at revision"):
        Encoder(MINILM).encode(TEXTS)


def test_a_failed_download_names_the_ways_out(monkeypatch):
    def fail(*_, **__):
        assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
        raise ConnectionError

    monkeypatch.delenv("TALKTURN_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(talkturn.TalkturnError, match=r"ConnectionError.*sm.*TALKTURN_ENCODER"):
        Encoder("not/cached").encode(TEXTS)


def test_a_run_sends_no_telemetry_and_writes_nothing(tmp_path):
    """With `CI` unset, as that alone silences ONNX Runtime."""
    find_encoder_files(MINILM)
    kept = ("PATH", "PYTHONPATH", "SYSTEMROOT", "TALKTURN_ENCODER")
    settings = {name: os.environ[name] for name in kept if name in os.environ}
    settings |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(tmp_path))
    settings["HF_HUB_CACHE"] = huggingface_hub.constants.HF_HUB_CACHE
    command = [sys.executable, "-c", WATCHED_RUN]
    run = subprocess.run(command, env=settings, cwd=tmp_path, capture_output=True, check=True)
    assert run.stdout.decode().splitlines() == ["telemetry off: 1"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_pipe_encodes_once_what_is_too_long_to_remember(threads, windows, monkeypatch):
    monkeypatch.setenv("TALKTURN_THREADS", threads)
    monkeypatch.setattr(scheduler, "REMEMBERED_PIECES", 1)
    usual, docs = sys.getswitchinterval(), []
    for doc in featurizing().pipe([f"Patient: {text}" for text in TEXTS[:2]]):
        assert turn_features(doc).spans([(0, 0, 5)]).encoded.any()
        docs.append(doc)
    assert all(turn_features(doc).encoded.any() for doc in docs)
    assert len(windows) == 2
    assert sys.getswitchinterval() == pytest.approx(usual)
