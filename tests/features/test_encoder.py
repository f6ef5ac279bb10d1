import shutil

import huggingface_hub
import numpy as np
import pytest

import talkturn
from talkturn.features.encoder import Encoder
from talkturn.features.encoder_files import FILES, MINILM, find_encoder_files

TEXTS = ["I cannot sleep.", "I have insomnia.", "My knee is swollen. " * 200, ""]


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.delenv("TALKTURN_ENCODING_CACHE", raising=False)


def test_a_vector_depends_on_its_text_alone():
    together = Encoder(MINILM).encode(TEXTS)
    assert together[0] @ together[1] > 0.6 > together[0] @ together[2]
    assert np.array_equal(together[1], Encoder(MINILM).encode(TEXTS[1:2])[0])


def test_a_local_folder_and_the_cache_give_the_same_vectors(tmp_path, monkeypatch):
    expected = Encoder(MINILM).encode(TEXTS)
    (tmp_path / "onnx").mkdir()
    for name, path in zip(FILES, find_encoder_files(MINILM), strict=True):
        shutil.copy(path, tmp_path / name)
    monkeypatch.setenv("TALKTURN_ENCODER", str(tmp_path))
    monkeypatch.setenv("TALKTURN_ENCODING_CACHE", str(tmp_path / "cache"))
    for _ in range(2):
        assert np.array_equal(Encoder("never/downloaded").encode(TEXTS), expected)


def test_a_failed_download_names_the_ways_out(monkeypatch):
    def fail(*_):
        raise ConnectionError

    monkeypatch.delenv("TALKTURN_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(talkturn.TalkturnError, match=r"--pipeline sm.*TALKTURN_ENCODER"):
        Encoder("not/cached").encode(TEXTS)


def test_the_cached_files_are_those_that_the_hubs_client_finds(monkeypatch):
    monkeypatch.delenv("TALKTURN_ENCODER", raising=False)
    found = [str(path) for path in find_encoder_files(MINILM)]
    assert found == [huggingface_hub.try_to_load_from_cache(MINILM, name) for name in FILES]
