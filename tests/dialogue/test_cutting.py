"""Regression tests of sentences, utterances and clauses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.dialogue import punctuation, read_text, read_turns


def marked(segments):
    """The texts, with a star before each question."""
    return [
        ("*" if asks else "") + text
        for text, asks in zip(segments.texts, segments.is_question, strict=True)
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee gave me 2.5 mg.", "*Is it safe?"],
        ["we will refer you to dr . flores .", "*any fever ?"],
        ['She said "stop."', "I did."],
        ["*Tell me about it."],
        ["Do your exercises.", "Had it for years."],
        ["that sounds hard", "*do you smoke"],
        ["*and what kind of work do you do"],
        ["we will have you come back"],
        ["when i bend it hurts"],
        ["*you're not having thoughts of hurting yourself are you"],
    ],
)
def test_sentences_and_questions(sentences):
    assert marked(read_text(" ".join(sentences).replace("*", "")).sentences) == sentences


@pytest.mark.parametrize(
    "utterances",
    [
        ["Okay. Yeah. It has been a hard year for you."],
        ["That took courage.", "*What happened next?"],
        ["So you've been under a lot of stress,", "*how do you cope?"],
        ["*You have been under a lot of stress, haven't you?"],
        ["*If it gets bad at night, what do you do?"],
        ["*Any allergies? Or reactions?"],
        ["I stopped. Because it made me sick. Mm-hmm."],
        ["I want to quit smoking,", "but it is the only thing I enjoy."],
        ["You want to quit smoking, but it is the only thing you enjoy."],
        ["Mm-hmm. Okay."],
        ["*Apart from the two inhalers you have, do you take anything?"],
        ["*What else? What else would you miss?"],
        ["Excellent. You have a plan."],
    ],
)
def test_an_utterance_is_one_thought(utterances):
    assert marked(read_text(" ".join(utterances).replace("*", "")).utterances) == utterances


def test_an_answer_is_no_lead_into_a_question():
    found = read_turns([("D", "Do you smoke?"), ("P", "No. Is it my lungs?")]).utterances
    assert marked(found) == ["*Do you smoke?", "No.", "*Is it my lungs?"]


def test_fillers():
    found = read_turns([("D", "Okay, um, right."), ("P", "No."), ("D", "[nods] Mm-hmm.")])
    assert found.utterances.is_filler == [True, False, True]


@pytest.mark.parametrize(
    "clauses",
    [
        ["I have no fever", "but I do cough."],
        ["I don't think I have a fever."],
        ["I don't have any, you know, chest pain."],
        ["No fever,", "just a cough."],
        ["I can't sleep", "because it hurts,", "and my wife is worried."],
    ],
)
def test_clauses(clauses):
    assert read_text(" ".join(clauses)).clauses.texts == clauses


def test_the_punctuator_gives_the_same_in_batches(monkeypatch):
    words = read_text(
        "so how have you been i have been fine thank you and my knee is better " * 9
    ).words
    whole = punctuation.bundled_punctuator().logits(words, words.is_word)
    monkeypatch.setattr(punctuation, "BATCH", 17)
    assert punctuation.bundled_punctuator().logits(words, words.is_word) == pytest.approx(
        whole, abs=1e-4
    )


VOCABULARY = "do you okay and i no yes what is it . ? , ” pain any so but [nods] um - ... or if"
WORDS = st.sampled_from([*VOCABULARY.split(), "\t"])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=14).map(" ".join), max_size=5))
def test_segments_cover_each_turn_and_every_span_can_be_read(texts):
    dialogue = read_turns(zip("ABBAB", texts, strict=False))
    for segments in (dialogue.sentences, dialogue.utterances, dialogue.clauses):
        for turn, text in enumerate(texts):
            assert "".join(
                "".join(segments.texts[i].split()) for i in segments.of_turn(turn)
            ) == "".join(text.split())
    for exchange in dialogue.exchanges:
        assert exchange.question in exchange.questions
        assert exchange.reply is None or exchange.reply in exchange.answer
        assert all(index > exchange.question for index in exchange.answer)
    for place in zip(dialogue.words.turns, dialogue.words.starts, dialogue.words.ends, strict=True):
        assert all(cue is None or cue.turn == place[0] for cue in dialogue.assertion(*place))
        answer = dialogue.answer(*place)
        assert answer is None or answer.place.turn > place[0]
