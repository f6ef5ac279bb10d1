import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.dialogue import read_text
from talkturn.summary.parts import Parts


def shortened(text, **options):
    parts = Parts(read_text(text))
    return parts.quote(list(range(len(parts.spans))), **options)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Okay, so, um, I- I hurt my, uh, left knee.", "I hurt my left knee."),
        ("i do n't , you know , i'm gon na stop .", "I don't, I'm gonna stop."),
        ("and it's and it's on my right foot", "It's on my right foot."),
        ("I work at a, I work at the the yard.", "I work at the yard."),
        ("I want to go ahead and order an X-ray.", "I want to order an X-ray."),
        ("It is s- slightly better, okay?", "It is slightly better."),
        ("It hurts my-my back [inaudible].", "It hurts my back [inaudible]."),
        ("I take 50, I mean 100 mg.", "I take 50, I mean 100 mg."),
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
        "ER visits were frequent.",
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
    assert shortened("Yeah, I do.", answers=True) == "Yeah, I do."
    assert shortened("Okay.", answers=True) == "Okay."
    assert shortened("Yeah, I do.") == "I do."


VOCABULARY = (
    "um uh so okay yeah you know i i'm the a like well and or no not don't never uh-uh 5 ten "
)
VOCABULARY += "2.5 mg pain just do have kind of little bit er right - ... go ahead"
WORDS = st.tuples(st.sampled_from(VOCABULARY.split()), st.sampled_from(["", "", "", ",", "-"]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(WORDS.map("".join), min_size=1, max_size=14).map(" ".join))
def test_words_are_only_left_out_and_never_a_number_or_a_not(text):
    parts = Parts(read_text(text))
    every = list(range(len(parts.spans)))
    quoted = parts.quote(every, answers=True)
    assert len(quoted.split()) <= parts.length(every, answers=True)
    said, kept = (re.findall(r"\w+", each.lower()) for each in (text, quoted))
    remaining = iter(said)
    assert all(word in remaining for word in kept)
    assert list(filter(str.isdigit, kept)) == list(filter(str.isdigit, said))
    assert {"not", "never", "don"}.intersection(kept) == {"not", "never", "don"}.intersection(said)
