"""No saved pipeline holds the words that it has read, whatever it was started from."""

import pytest
import spacy
from spacy.training import Example

import talkturn

NAME = "Zyxwarden"
TEXT = f"Doctor: How is {NAME}?\nPatient: {NAME} takes aspirin."


def holds_name(nlp, folder):
    nlp.to_disk(folder)
    saved = [nlp.to_bytes(), *(path.read_bytes() for path in folder.rglob("*") if path.is_file())]
    return any(NAME.lower().encode() in data.lower() for data in saved)


@pytest.mark.parametrize("sourced", [False, True])
def test_a_pipeline_built_on_spacys_blank(sourced, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("talkturn_dialogue", source=talkturn.load("sm") if sourced else None)
    nlp(TEXT)
    assert not holds_name(nlp, tmp_path)


def test_our_tokenizer_alone(tmp_path):
    nlp = talkturn.blank()
    nlp(TEXT)
    assert not holds_name(nlp, tmp_path)


def test_a_pipeline_with_no_part_of_ours_is_left_alone(tmp_path):
    nlp = spacy.blank("en")
    nlp(TEXT)
    assert holds_name(nlp, tmp_path)


def test_the_hosts_own_components_keep_their_labels(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("Hello"), {"tags": ["GREETING"]})])
    nlp.add_pipe("talkturn_dialogue")
    nlp(TEXT)
    assert not holds_name(nlp, tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert [copy("Hi")[0].tag_ for copy in (spacy.load(tmp_path), from_bytes)] == ["GREETING"] * 2


def test_a_merged_name_is_not_saved_with_the_vectors(tmp_path):
    nlp = talkturn.load("sm")
    doc = nlp.make_doc(f"Doctor: How is Ann {NAME}?")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert doc[4].text == f"Ann {NAME}"
    assert not holds_name(nlp, tmp_path)
