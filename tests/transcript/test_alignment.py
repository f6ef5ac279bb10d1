import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokenizer import Tokenizer
from spacy.tokens import Span
from spacy.util import compile_infix_regex

import talkturn
from talkturn.transcript import ensure_turns, get_column, set_column

TEXT = "Doctor: Any chest pain today?\nPatient: Some chest pain, at night.\nDoctor: I see."
TURNS = [
    ("Doctor", "Any chest pain today?"),
    ("Patient", "Some chest pain, at night."),
    ("Doctor", "I see."),
]


@pytest.fixture(scope="module")
def blank():
    return talkturn.blank()


def turns(doc):
    return [(turn._.speaker, turn.text) for turn in doc.spans["turns"]]


def test_turns_survive_merge_entities_as_the_last_component():
    nlp = talkturn.blank()
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SYMPTOM", "pattern": "chest pain"}])
    nlp.add_pipe("merge_entities")
    doc = nlp(TEXT)
    assert doc[3].text == "chest pain"
    assert turns(pickle.loads(pickle.dumps(nlp(TEXT)))) == turns(doc) == TURNS


@pytest.mark.parametrize("before", ["talkturn_dialogue", "talkturn_medications"])
def test_the_whole_pipeline_runs_on_merged_tokens(before):
    nlp = talkturn.load("sm")
    nlp.add_pipe("merge_entities", before=before)
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "SYMPTOM", "pattern": "chest pain"}])
    doc = nlp(f"{TEXT}\nPatient: I take aspirin.")
    assert turns(doc) == [*TURNS, ("Patient", "I take aspirin.")]
    assert [span.text for span in doc.spans["medications"]] == ["aspirin"]
    assert doc.spans["utterances"][-1].text == "I take aspirin."
    assert ("chest pain", "present") in [(fact["name"], fact["status"]) for fact in doc._.facts]


def test_other_span_groups_follow_too(blank):
    doc = blank(TEXT)
    doc.spans["times"] = [Span(doc, 14, 16, "WHEN")]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert [(span.text, span.label_) for span in doc.spans["times"]] == [("at night", "WHEN")]


def test_a_merge_and_a_split_that_cancel_out(blank):
    doc = blank(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
        retokenizer.split(doc[15], ["ni", "ght"], heads=[(doc[15], 1), doc[14]])
    ensure_turns(doc)
    assert turns(doc) == TURNS


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 22), st.integers(1, 23))
def test_a_part_has_the_turns_that_lie_in_it(blank, first, length):
    doc = blank(TEXT)
    set_column(doc, "topic", ["a", "b", "c"])
    part = doc[first : first + length]
    expected = [
        (turn._.topic, doc[max(turn.start, part.start) : min(turn.end, part.end)].text)
        for turn in doc.spans["turns"]
        if turn.start < part.end and part.start < turn.end
    ]
    copy = part.as_doc(copy_user_data=True)
    ensure_turns(copy)
    assert [(turn._.topic, turn.text) for turn in copy.spans["turns"]] == expected
    set_column(copy, "topic", [None] * len(expected))
    assert get_column(doc, "topic") == ["a", "b", "c"]


def test_a_part_without_user_data_is_read_from_its_text(blank):
    copy = blank(TEXT)[8:].as_doc()
    ensure_turns(copy)
    assert turns(copy) == TURNS[1:]


def test_the_tokenizer_has_spacys_interface_and_saves_its_rules(tmp_path):
    nlp = talkturn.blank()
    nlp("P: qhs a+b can't")
    nlp.tokenizer.add_special_case("qhs", [{"ORTH": "q"}, {"ORTH": "hs", "NORM": "bedtime"}])
    nlp.tokenizer.rules = {k: rule for k, rule in nlp.tokenizer.rules.items() if k != "can't"}
    nlp.tokenizer.infix_finditer = compile_infix_regex([r"\+"]).finditer
    nlp.to_disk(tmp_path)
    copies = [spacy.load(tmp_path), talkturn.blank().from_bytes(nlp.to_bytes())]
    for each in (nlp, *copies, pickle.loads(pickle.dumps(nlp))):
        assert isinstance(each.tokenizer, Tokenizer)
        [doc] = each.tokenizer.pipe(["P: qhs a+b can't"])
        assert [token.text for token in doc.spans["turns"][0]] == ["q", "hs", *"a+b", "can't"]
        assert doc[3].norm_ == "bedtime"
        assert each.tokenizer.explain("qhs") == [("SPECIAL-1", "q"), ("SPECIAL-2", "hs")]
