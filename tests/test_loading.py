import sys

import pytest

import talkturn


def test_an_unknown_pipeline_is_named():
    with pytest.raises(talkturn.TalkturnError, match="no pipeline 'lg'"):
        talkturn.load("lg")


def test_a_transformer_pipeline_names_its_extra(tmp_path, monkeypatch):
    talkturn.blank().to_disk(tmp_path)
    (tmp_path / "talkturn_transformer").mkdir()
    monkeypatch.setitem(sys.modules, "spacy_transformers", None)
    with pytest.raises(talkturn.TalkturnError, match=r'pip install "\.\[transformers\]"'):
        talkturn.load(tmp_path)
