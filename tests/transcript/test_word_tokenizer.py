import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from talkturn.transcript.word_tokenizer import WordTokenizer

PIECES = [*" \n.,?:'()-/", " ", " ", "don't", "a", "Dr", "p.m", "gonna", "knee", "10mg", ":)", "é"]
PIECES += ["US", "$", "5", "km", "°", "C", "'s", "…", "+", "☺"]


@pytest.fixture(scope="module")
def words():
    return WordTokenizer.for_english(spacy.blank("en"))


@pytest.fixture(scope="module")
def stock():
    tokenizer = spacy.blank("en").tokenizer
    tokenizer.max_cache_size = 0
    return tokenizer


def described(doc):
    return [(token.text, token.norm_, token.whitespace_) for token in doc]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_tokens_are_spacys_whatever_was_cached(words, stock, text):
    assert described(words(text)) == described(stock(text))


def test_a_chunk_after_a_contraction_is_split_only_once():
    nlp, searched = spacy.blank("en"), []
    words = WordTokenizer.for_english(nlp)
    search = words.suffix_search
    words.suffix_search = lambda chunk: searched.append(chunk) or search(chunk)
    for _ in range(3):
        words("I don't know, my knee... my knee...")
    assert searched.count("know,") == searched.count("knee...") == 1


def test_words_of_a_memory_zone_are_not_kept(words, stock):
    with words.vocab.memory_zone():
        words("I don't take zyloprax.")
    assert "zyloprax" not in words.vocab.strings
    copy = pickle.loads(pickle.dumps(words))
    assert described(copy("Zyloprax, zyloprax.")) == described(stock("Zyloprax, zyloprax."))
