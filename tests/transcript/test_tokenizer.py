import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.transcript import Conversation, Turn, ensure_turns, get_column, make_doc

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.fixture(scope="module")
def blank():
    return talkturn.blank()


def check_spans(doc):
    """Each span is its turn's text, has a token of its own, and finds its own values."""
    spans = list(doc.spans["turns"])
    assert [span.text.strip() for span in spans] == [t.strip() for t in get_column(doc, "text")]
    assert [span._.speaker for span in spans] == get_column(doc, "speaker")
    assert len({span.start for span in spans}) == len(spans)
    assert all(len(span) for span in spans)


def test_turns_have_speakers_roles_and_times(blank):
    doc = blank("[0:03] Dr Lee: Do you smoke?\r\nPT:10 a day.\r\nAnn: More.")
    assert [(t.text, t._.speaker, t._.role, t._.start) for t in doc.spans["turns"]] == [
        ("Do you smoke?", "Dr Lee", "clinician", 3),
        ("10 a day.", "PT", "patient", None),
        ("More.", "Ann", None, None),
    ]


def test_another_tokenizers_doc_gets_turns():
    doc = spacy.blank("en")("Doctor: Any pain?\nPatient: No.")
    ensure_turns(doc)
    assert [turn.text for turn in doc.spans["turns"]] == ["Any pain?", "No."]


PIECES = ["D:", "P: ", "[patient]", "0:03", "[0:04]", "5", "Yes.", "\n", "\r\n", " ", "\xa0", "\t"]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text(blank, text):
    doc = blank(text)
    assert doc.text in (text, text + "\n")
    check_spans(doc)


TEXTS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@seeded
@given(st.lists(st.builds(Turn, st.sampled_from([None, "D", "Ann"]), TEXTS), max_size=5))
def test_make_doc_keeps_exactly_its_turns(blank, turns):
    doc = make_doc(blank, Conversation("visit", turns))
    assert get_column(doc, "text") == [turn.text for turn in turns]
    check_spans(doc)
