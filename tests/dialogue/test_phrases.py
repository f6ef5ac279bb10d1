import itertools
import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.dialogue import Phrases, fold, read_text, read_turns, stem


def found(phrases, *texts, **options):
    words = read_turns((None, text) for text in texts).words
    return [(m.label, texts[m.turn][m.start : m.end]) for m in phrases.find(words, **options)]


def test_a_match_crosses_hesitations_stutters_hyphens_and_skipped_words():
    phrases = Phrases({"pain": ["pain|ache in chest"], "scan": ["x-ray"]}, skip=["my"])
    assert found(phrases, "Pains in in my, um, chest and an X ray.") == [
        ("pain", "Pains in in my, um, chest"),
        ("scan", "X ray"),
    ]


def test_a_match_stops_at_punctuation_and_at_the_end_of_a_turn():
    assert found(Phrases({"pain": ["chest pain"]}), "My chest. Pain in my chest", "pain") == []


def test_contractions_match_however_they_are_typed():
    phrases = Phrases({"cannot": ["can't sleep"]}, stems=False)
    texts = "I can’t sleep", "cant sleep", "i ca n't sleep", "Cannot sleep"
    assert len(found(phrases, *texts)) == len(texts)


def test_phrases_survive_pickling():
    phrases = pickle.loads(pickle.dumps(Phrases({"leg": ["swelling"]})))
    assert found(phrases, "It is swollen.") == [("leg", "swollen")]


def test_words_that_the_stemmer_would_confuse():
    assert stem("overeating") != stem("over")
    assert stem("Coughing") == stem("coughs")


@given(st.text(max_size=20))
@settings(derandomize=True, max_examples=200)
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


WORDS = st.lists(st.sampled_from(["red", "sore", "eye", "arm"]), min_size=1, max_size=9).filter(
    lambda words: all(a != b for a, b in itertools.pairwise(words))
)


@given(st.lists(WORDS.map(lambda words: words[:3]), min_size=1, max_size=4), WORDS)
@settings(derandomize=True, max_examples=100, deadline=None)
def test_all_matches_are_those_of_brute_force(listed, text):
    phrases = Phrases({"any": map(" ".join, listed)})
    matches = phrases.find(read_text(" ".join(text)).words, overlapping=True)
    assert {(match.first_word, match.end_word) for match in matches} == {
        (at, at + len(phrase))
        for phrase in listed
        for at in range(len(text))
        if text[at : at + len(phrase)] == phrase
    }
