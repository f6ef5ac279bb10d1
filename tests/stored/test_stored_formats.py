"""What a release stored still opens. The files beside this test are never rewritten."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from talkturn.report.records import to_json, to_record

FORMATS = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name
)


def assert_holds(found, stored):
    """Fields may have been added since, and arithmetic differs a little between machines."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(found[name], value)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(stored, abs=2e-3) if isinstance(stored, float) else stored)


@FORMATS
def test_a_stored_pipeline_gives_what_it_gave(folder):
    stored = json.loads((folder / "pipeline.json").read_text())
    doc = spacy.load(folder / "pipeline")(stored["text"])
    assert_holds(to_record(doc)["turns"], stored["turns"])


@FORMATS
def test_a_stored_doc_is_whole(folder):
    (doc,) = DocBin().from_disk(folder / "doc.spacy").get_docs(spacy.blank("en").vocab)
    assert_holds(json.loads(to_json(to_record(doc))), json.loads((folder / "doc.json").read_text()))
