from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language

import talkturn
from talkturn.learning.examples import make_example, make_reference
from talkturn.topics.hmm import Hmm, viterbi
from talkturn.transcript import get_column, set_probs

ODDS = {"a": [0.9, 0.1], "b": [0.1, 0.9], "slip": [0.4, 0.6], "none": [0, 0]}


@given(st.integers(1, 5), st.integers(0, 1000))
def test_viterbi_equals_brute_force(steps, seed):
    random = np.random.default_rng(seed)
    first, moves, emissions = (random.normal(size=size) for size in (3, (2, 3, 3), (steps, 3)))
    kinds = random.integers(2, size=steps)

    def total(path):
        moving = sum(moves[kinds[t], path[t - 1], path[t]] for t in range(1, steps))
        return first[path[0]] + moving + emissions[range(steps), path].sum()

    best = max(product(range(3), repeat=steps), key=total)
    assert tuple(viterbi(first, moves, kinds, emissions)) == best


def test_each_role_has_its_own_transitions_and_priors_divide():
    is_clinician = np.array([True, False] * 400)
    hmm = Hmm.fit([(np.array([0, 0, 0, 0, 0, 0, 1, 1] * 100), is_clinician)], 2)
    stays = np.exp(hmm.transitions[:, 1, 1])
    assert stays[0] > 0.9 and stays[1] < 0.4
    even = np.array([[0.6, 0.4]])
    paths = [hmm.decode(even, is_clinician[:1], weight=0, prior_power=p)[0] for p in (0, 1)]
    assert paths == [0, 1]


@Language.component("odds_from_text")
def odds_from_text(doc):
    set_probs(doc, "topic", ["A", "B"], np.array([ODDS[text] for text in get_column(doc, "text")]))
    return doc


def fitted(**config):
    nlp = talkturn.blank()
    nlp.add_pipe("odds_from_text")
    nlp.add_pipe("talkturn_smoother", config=config)
    texts = ["a", "a", "slip", "a", "a", "b", "b", "slip", "b", "b"] * 3
    conversation = talkturn.Conversation("1", [talkturn.Turn("Doctor", text) for text in texts])
    reference = make_reference(nlp, conversation, {"topic": "AAAAABBBBB" * 3})
    nlp.initialize(lambda: [make_example(nlp, reference)])
    return nlp


@pytest.mark.parametrize(("config", "topics"), [({}, "AAA"), ({"weight": 0.0}, "ABA")])
def test_it_smooths_any_components_probabilities_by_a_tuned_or_given_weight(config, topics):
    assert get_column(fitted(**config)("D: a\nP: slip\nD: a"), "topic") == list(topics)


def test_segments_and_totals():
    doc = fitted()("[00:00] D: a\n[00:04] P: a\n[00:10] D: none\n[00:15] D: b\n[00:18] P: b")
    assert [tuple(segment.values()) for segment in doc._.segments] == [
        ("A", 0, 1),
        (None, 2, 2),
        ("B", 3, 4),
    ]
    assert doc._.topics == {
        "A": {"turns": 2, "words": 2, "seconds": 10},
        "B": {"turns": 2, "words": 2, "seconds": 3},
    }
    assert fitted()("D: a")._.topics["A"]["seconds"] is None
