from itertools import chain
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkturn
from talkturn.learning.examples import labels_of, make_reference, stripped_reference
from talkturn.mi.coding.behaviours import DETAILS, TURN_CODES, turn_code
from talkturn.mi.coding.decoding import CLOSE, agree, code_table
from talkturn.transcript import get_column

BEHAVIOURS = ["open_question", "closed_question", "affirm", "persuade"]
CODES = ["other", "question", "therapist_input"]


@pytest.fixture(scope="module")
def nlp():
    return talkturn.load("sm")


def behaviours(doc):
    return [[each["behaviour"] for each in turn] for turn in get_column(doc, "utterances")]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(0, 1000))
def test_a_turns_code_is_that_of_its_main_utterance_and_no_other_is_changed(sizes, seed):
    random, numbers = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    batch = SimpleNamespace(turn_numbers=numbers, turn_starts=np.cumsum(sizes) - sizes)
    probs, turn_probs = random.dirichlet([1] * 4, sum(sizes)), random.dirichlet([1] * 3, len(sizes))
    table = code_table(BEHAVIOURS, CODES)
    found, codes, choices, mains = agree(
        batch, probs, 1 / np.take(sizes, numbers), table, turn_probs
    )
    assert numbers[mains].tolist() == list(range(len(sizes)))
    assert table[choices[mains], codes].all()
    assert (probs[range(len(probs)), choices] >= CLOSE * probs.max(axis=1)).all()
    assert set(np.flatnonzero(choices != probs.argmax(axis=1))) <= set(mains)
    np.testing.assert_allclose(found.sum(axis=1), 1)


def test_turns_spans_and_utterances_agree(nlp, examples_folder):
    doc = nlp((examples_folder / "counselling.txt").read_text("utf-8"))
    assert [span.label_ for span in doc.spans["utterances"]] == list(chain(*behaviours(doc)))
    for turn in doc.spans["turns"]:
        allowed = [TURN_CODES[each["behaviour"]] for each in turn._.utterances]
        assert any(
            turn._.code == code and turn._.subcode in (subcodes or [None])
            for code, subcodes in allowed
        )
        for each in turn._.utterances:
            assert 0 < each["confidence"] <= 1
            assert all(each[name] is None or each["behaviour"] in DETAILS[name] for name in DETAILS)


def test_regression_each_thought_of_a_turn_has_its_own_behaviour(nlp):
    doc = nlp(
        "Therapist: Have you been feeling down or depressed?\n"
        "Client: A bit. I really want to stop drinking.\n"
        "Therapist: That took real courage. Why do you want to make this change?\n"
        "Client: I don't know.\n"
        "Therapist: You really need to quit right now."
    )
    found = behaviours(doc)
    assert (found[0], found[2], found[4]) == (
        ["closed_question"],
        ["affirm", "open_question"],
        ["persuade"],
    )
    wish, question = (doc.spans["turns"][turn]._.utterances[-1] for turn in (1, 2))
    assert (wish["behaviour"], wish["kind"], question["aim"]) == ("change", "desire", "change")


def test_it_cuts_utterances_itself_where_the_dialogue_component_is_missing(nlp):
    text = "Doctor: That took real courage. What would you like to do?\nMother: He wants to stop."
    with nlp.select_pipes(enable=["talkturn_featurizer", "talkturn_mi_coder"]):
        alone = nlp(text)
    assert behaviours(alone) == behaviours(nlp(text)) == [["affirm", "open_question"], [None]]


def test_a_code_from_behaviours_alone():
    assert turn_code(["affirm", "closed_question", None]) == ("question", "closed")
    assert turn_code(["mine", "yours", "yours"]) == ("yours", None)
    assert turn_code([None]) == (None, None)


def test_stripping_keeps_each_gold_utterance_on_its_words(nlp):
    talk = talkturn.Conversation("1", [talkturn.Turn("Doctor", "Well -- good! What's next?")])
    ranges = [{"start_char": 0, "end_char": 14}, {"start_char": 14, "end_char": 26}]
    bare = stripped_reference(nlp, make_reference(nlp, talk, {"utterances": [ranges]}))
    (text,), (moved,) = get_column(bare, "text"), labels_of(bare)["utterances"]
    assert [text[u["start_char"] : u["end_char"]].strip() for u in moved] == [
        "well good",
        "what's next",
    ]


@pytest.mark.parametrize(
    ("speaker", "text", "behaviour"),
    [
        ("Client", "I don't want to stop.", "sustain"),
        ("Client", "I don't want to keep smoking.", "change"),
        ("Therapist", "Can you tell me more about that?", "open_question"),
        ("Therapist", "It's your decision.", "emphasize_autonomy"),
        ("Therapist", "You're just making excuses.", "confront"),
    ],
)
def test_regression_plain_wording_decides(nlp, speaker, text, behaviour):
    doc = nlp(f"Therapist: How do you feel about it?\nClient: I smoke a lot.\n{speaker}: {text}")
    assert behaviours(doc)[-1] == [behaviour]
