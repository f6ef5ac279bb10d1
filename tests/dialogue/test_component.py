import gc
import weakref

import pytest
import spacy
from spacy.tokens import Doc

import talkturn
from talkturn.dialogue import read

TEXT = "Doctor: Okay. That took courage. Any allergies?\nPatient: Penicillin."


@pytest.fixture(scope="module")
def nlp():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_dialogue")
    return nlp


def test_sentences_and_utterances_are_on_the_doc(nlp):
    doc = nlp(TEXT)
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "Doctor: Okay.",
        "That took courage.",
        "Any allergies?",
        "Patient: Penicillin.",
    ]
    assert [span.text for span in doc.spans["utterances"]] == [
        "Okay. That took courage.",
        "Any allergies?",
        "Penicillin.",
    ]
    assert doc.spans["turns"][0]._.utterances == [
        {"start_char": 0, "end_char": 24},
        {"start_char": 25, "end_char": 39},
    ]


@pytest.mark.parametrize("text", ["", " ", "Doctor:", "Doctor:\nPatient: ?"])
def test_a_doc_with_no_words(nlp, text):
    doc = nlp(text)
    assert "".join(sentence.text_with_ws for sentence in doc.sents) == doc.text
    assert not any(exchange.answer for exchange in read(doc).exchanges)


def test_a_parsers_sentences_are_kept(nlp):
    words = ["It", "hurts", ".", "It", "burns", "it", "aches"]
    doc = nlp(Doc(nlp.vocab, words, heads=[1, 1, 1, 4, 1, 6, 6], deps=["dep"] * len(words)))
    expected = ["It hurts . It burns", "it aches"]
    assert [sentence.text for sentence in doc.sents] == read(doc).sentences.texts == expected


def test_a_sentencizers_sentences_are_kept():
    host = spacy.blank("en")
    host.add_pipe("sentencizer", config={"punct_chars": [";"]})
    host.add_pipe("talkturn_dialogue")
    assert [sentence.text for sentence in host("It hurts. A lot; it burns.").sents] == [
        "It hurts. A lot;",
        "it burns.",
    ]


def test_a_doc_is_read_once_and_again_after_tokens_are_merged():
    doc = talkturn.blank()(TEXT)
    assert read(doc) is read(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:7])
    found = read(doc).utterances
    assert [
        doc[a:b].text for a, b in zip(found.first_tokens, found.end_tokens, strict=True)
    ] == found.texts


def test_a_reading_does_not_keep_its_doc_alive(nlp):
    doc = nlp(TEXT)
    assert read(doc).exchanges
    alive = weakref.ref(doc)
    del doc
    gc.collect()
    assert alive() is None
