from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn import Conversation, TalkturnError, Turn, make_doc
from talkturn.learning.examples import make_example
from talkturn.roles.assignment import ANOTHER, PRESENCE, assign_roles
from talkturn.transcript import ROLES, get_column

ASKS, TELLS, ADDS = "Do you have any pain?", "I feel sore in my knee.", "She forgets her pills."


def pipeline():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    nlp.add_pipe("talkturn_roles")
    return nlp


@pytest.fixture(scope="module")
def fitted():
    nlp = pipeline()
    turns = [Turn("Doctor", ASKS), Turn("Ann", ASKS), Turn("Patient", TELLS), Turn("Son", ADDS)]
    reference = make_doc(nlp, Conversation("visit", turns * 20))
    nlp.initialize(lambda: [make_example(nlp, reference)])
    return pipeline().from_bytes(nlp.to_bytes())


def roles(doc):
    return list(zip(get_column(doc, "role"), get_column(doc, "role_inferred"), strict=True))


def test_roles_come_from_speech_not_order(fitted):
    doc = fitted(f"SPEAKER_00: {ADDS}\nSPEAKER_01: {TELLS}\nSPEAKER_02: do you have any pain")
    assert roles(doc) == [("other", True), ("patient", True), ("clinician", True)]


def test_known_roles_stand(fitted):
    turns = [
        Turn("Doctor", TELLS),
        Turn("Al", ASKS, role="other"),
        Turn("Al", ASKS),
        Turn("Bo", "Hm."),
    ]
    assert roles(fitted(make_doc(fitted, Conversation("visit", turns)))) == [
        ("clinician", False),
        ("other", False),
        ("other", True),
        ("patient", True),
    ]


def test_no_speaker_or_no_speech_gives_no_role(fitted):
    assert roles(fitted(TELLS)) == [(None, False)]
    assert roles(fitted(f"Doctor: {ASKS}\nSpeaker 2:"))[1] == (None, False)


def test_only_an_unknown_role_needs_the_model():
    assert roles(pipeline()(f"Doctor: {ASKS}")) == [("clinician", False)]
    with pytest.raises(TalkturnError, match="not trained"):
        pipeline()(f"Speaker 1: {ASKS}")


def worth(evidence, chosen, known):
    total = sum((row - ANOTHER)[ROLES.index(r)] for row, r in zip(evidence, chosen, strict=True))
    seats = set(PRESENCE).intersection(chosen) - known
    return total + sum(PRESENCE[role] + ANOTHER[ROLES.index(role)] for role in seats)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.integers(-6, 6)] * 3), min_size=1, max_size=4).map(np.array),
    st.sets(st.sampled_from(ROLES)),
)
def test_assignment_matches_brute_force(evidence, known):
    best = max(worth(evidence, plan, known) for plan in product(ROLES, repeat=len(evidence)))
    assert worth(evidence, assign_roles(evidence, known), known) == best


@pytest.mark.parametrize(
    "labels",
    [
        ("Sam", "Alex", "SAM", "Alex (crying)"),
        ("Sam", "Alex", "Sam, smiling", "Alex [looks at mother]"),
        ("T1", "C1", "T2", "C2"),
    ],
)
def test_the_labels_of_one_person_share_a_role(fitted, labels):
    turns = list(map(Turn, labels, [ASKS, f"{TELLS} {TELLS}", "Hm.", ADDS]))
    doc = fitted(make_doc(fitted, Conversation("visit", turns)))
    assert get_column(doc, "role") == ["clinician", "patient"] * 2


def test_numbered_people_stay_apart(fitted):
    doc = fitted(f"Speaker (1): {ASKS}\nSpeaker (2): {TELLS}")
    assert get_column(doc, "role") == ["clinician", "patient"]
