import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.summary.compression import compress
from talkturn.summary.words import CLASSES, WORD, is_number, keys_of, split_words


def shortened(text, **options):
    words = split_words(text)
    return " ".join(compress(words, keys_of(words), **options)[0])


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Okay, so, um, I- I hurt my, uh, left knee.", "I hurt my left knee."),
        ("i do n't , you know , i'm gon na stop .", "i don't, i'm gonna stop."),
        ("and it's and it's on my right foot", "it's on my right foot"),
        ("I'm I was out in the the yard", "I was out in the yard"),
        ("I want to go ahead and order an X-ray.", "I want to order an X-ray."),
        ("Have you had any fever or chills?", "any fever or chills?"),
        ("It hurts my-my back [inaudible 00:01:04].", "It hurts my back [inaudible]."),
        ("You have an acute lumbar, um, strain.", "You have an acute lumbar strain."),
        ("No, um, chest pain is the trouble.", "No, chest pain is the trouble."),
        ("There's no, uh, fracture.", "There's no fracture."),
        ("It was 20 um, 30 mg.", "It was 20, 30 mg."),
        ("I had fever, um, chills, nausea.", "I had fever, chills, nausea."),
    ],
)
def test_fillers_go(said, kept):
    assert shortened(said) == kept


@pytest.mark.parametrize(
    "said",
    [
        "Right knee pain since May.",
        "ER visits were, ER, frequent.",
        "I went to the er with a 5 mm stone.",
        "My vision is twenty twenty and it was fifty-fifty.",
        "I take co-codamol and vitamin a a day.",
        "It is type I, I take insulin.",
        "Do you know your dose?",
        "Have you had any?",
        "I kind of want to stop.",
        "It is not just the pain.",
        "Now I take 1,000 mg, 5 - 10 days a month.",
        "It hurts when I walk, I walk a lot.",
        "My wife and I, we split up.",
        "So far the pre- and post-op scans are so-so.",
        "It was -5 outside.",
    ],
)
def test_what_only_looks_like_a_filler_stays(said):
    assert shortened(said) == said


def test_only_a_reply_keeps_its_assent():
    assert shortened("Yeah, I do.", is_reply=True) == "Yeah, I do."
    assert shortened("Um, okay.", is_reply=True) == "okay."
    assert shortened("Yeah, I do.") == "I do."


VOCABULARY = (
    "um uh so okay yeah you know i i'm the a like well and or no not don't never uh-uh 5 ten "
)
VOCABULARY += "2.5 mg pain just do have kind of little bit er right - ... go ahead"
WORDS = st.tuples(st.sampled_from(VOCABULARY.split()), st.sampled_from(["", "", "", ",", "-"]))


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(WORDS.map("".join), max_size=14), st.booleans())
def test_words_are_only_left_out_and_never_a_number_or_a_negation(words, is_reply):
    said = keys_of(words)
    kept, keys = compress(words, said, is_reply=is_reply)
    assert keys == keys_of(kept)
    remaining = iter(said)
    assert all(key in remaining for key in keys)
    assert list(filter(is_number, keys)) == list(filter(is_number, said))
    assert CLASSES["negations"].intersection(keys) == CLASSES["negations"].intersection(said)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("an'tİ ,.-]0:\n\x1c\u00a0") | st.characters(), max_size=30))
def test_any_text_gives_a_word_and_a_key_for_each_match(text):
    words = split_words(text)
    assert len(words) == len(keys_of(words)) == len(WORD.findall(text))
