import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.transcript import Conversation, Turn, make_doc
from talkturn.transcript.exchanges import exchanges, sentences

NLP = talkturn.blank()


def doc_of(*texts, speakers="AB"):
    turns = [Turn(speakers[i % len(speakers)], text) for i, text in enumerate(texts)]
    return make_doc(NLP, Conversation("visit", turns))


def pairs(doc):
    texts = sentences(doc).texts
    return [
        ([texts[i] for i in pair.question], [texts[i] for i in pair.answer])
        for pair in exchanges(doc)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Lee gave me 2.5 mg. Is it safe?",
            [("Dr. Lee gave me 2.5 mg.", 0), ("Is it safe?", 1)],
        ),
        ("okay . any fever ?", [("okay .", 0), ("any fever ?", 1)]),
        ("Tell me about it.", [("Tell me about it.", 1)]),
        ("that sounds hard do you smoke", [("that sounds hard", 0), ("do you smoke", 1)]),
        ("okay and what kind of work do you do", [("okay and what kind of work do you do", 1)]),
        ("we will have you come back", [("we will have you come back", 0)]),
        ("when i bend it hurts", [("when i bend it hurts", 0)]),
        ("are you sleeping okay any pain", [("are you sleeping okay", 1), ("any pain", 1)]),
        (
            "i fell on the ice last week and i could not get up",
            [("i fell on the ice last week", 0), ("and i could not get up", 0)],
        ),
    ],
)
def test_sentences_and_questions(text, expected):
    found = sentences(doc_of(text))
    assert list(zip(found.texts, found.is_question, strict=True)) == expected


def test_a_reply_shows_an_unmarked_question():
    assert pairs(doc_of("sleeping all right", "not really")) == [
        (["sleeping all right"], ["not really"])
    ]


def test_an_answer_runs_across_back_channels_and_no_further():
    doc = doc_of("Any pain?", "Yes.", "Mm-hmm.", "In my knee.", "I will look at it.", "Thanks.")
    assert pairs(doc) == [(["Any pain?"], ["Yes.", "In my knee."])]


def test_an_echo_is_part_of_the_answer():
    assert pairs(doc_of("And sleep?", "Sleep? Awful.")) == [(["And sleep?"], ["Sleep?", "Awful."])]


def test_a_question_back_opens_an_exchange():
    doc = doc_of("Do you smoke?", "No. Is it my lungs?", "I doubt it.")
    assert pairs(doc) == [(["Do you smoke?"], ["No."]), (["Is it my lungs?"], ["I doubt it."])]


def test_no_turns():
    assert exchanges(NLP("")) == []


WORDS = st.sampled_from(
    [
        "do",
        "you",
        "okay",
        "and",
        "i",
        "no",
        "what",
        "is",
        "it",
        ".",
        "?",
        "”",
        "pain",
        "any",
        "so",
        "\t",
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=14).map(" ".join), max_size=5))
def test_sentences_cover_each_turn_and_join_one_exchange_at_most(texts):
    doc = doc_of(*texts, speakers="ABB")
    found = sentences(doc)
    for turn, text in enumerate(texts):
        assert " ".join(found.texts[i] for i in found.of_turn(turn)).split() == text.split()
    for first, end, text in zip(found.first_tokens, found.end_tokens, found.texts, strict=True):
        assert doc[first:end].text == text
    used = [index for pair in exchanges(doc) for index in pair.question + pair.answer]
    assert used == sorted(set(used))
