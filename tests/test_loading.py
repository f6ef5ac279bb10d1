import shutil
import sys

import pytest
import spacy

import talkturn
from talkturn.stored import BUNDLED


def test_an_unknown_pipeline_is_named():
    with pytest.raises(talkturn.TalkturnError, match="no pipeline 'lg'"):
        talkturn.load("lg")


def test_a_transformer_pipeline_names_its_extra(tmp_path, monkeypatch):
    talkturn.blank().to_disk(tmp_path)
    (tmp_path / "talkturn_transformer").mkdir()
    monkeypatch.setitem(sys.modules, "spacy_transformers", None)
    with pytest.raises(talkturn.TalkturnError, match=r'pip install "\.\[transformers\]"'):
        talkturn.load(tmp_path)


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(BUNDLED / "sm", tmp_path / "copy")


FILES = ["config.cfg", "meta.json", "talkturn_roles/state.msgpack"]
FILES += [f"vocab/{name}" for name in ("key2row", "vectors", "strings.json")]


@pytest.mark.parametrize("kept", [None, 0, 0.5], ids=["missing", "empty", "truncated"])
@pytest.mark.parametrize("file", FILES)
def test_a_damaged_pipeline_is_refused(copied, file, kept):
    data = (copied / file).read_bytes()
    (copied / file).unlink()
    if kept is not None:
        (copied / file).write_bytes(data[: int(kept * len(data))])
    with pytest.raises(talkturn.TalkturnError, match=r"damaged|no pipeline"):
        talkturn.load(copied)


@pytest.mark.parametrize("file", ["vocab/key2row", "tokenizer"])
def test_spacy_load_refuses_it_too(copied, file):
    (copied / file).unlink()
    with pytest.raises(talkturn.InputError, match="damaged"):
        spacy.load(copied)
