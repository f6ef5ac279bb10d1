from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.summary.ilp import Item, Program, solve
from talkturn.summary.quality import linguistic_quality, log_probabilities
from talkturn.summary.word_table import WordTable
from talkturn.summary.wordgraph import importance, slice_numbers, textrank


@st.composite
def programs(draw):
    items = [
        Item(
            value=draw(st.integers(-4, 9)),
            words=draw(st.integers(1, 9)),
            facts=sorted(draw(st.sets(st.integers(0, 3), max_size=2))),
            lines=draw(st.integers(0, 1)),
            needs=draw(st.none() | st.integers(0, index - 1)) if index else None,
        )
        for index in range(draw(st.integers(1, 8)))
    ]
    weights = draw(st.lists(st.integers(0, 8), min_size=4, max_size=4))
    return Program(items, weights, draw(st.integers(1, 25)), draw(st.integers(1, 4)))


def is_allowed(program, chosen):
    items = [program.items[index] for index in chosen]
    return (
        sum(item.words for item in items) <= program.words
        and sum(item.lines for item in items) <= program.lines
        and all(item.needs is None or item.needs in chosen for item in items)
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(programs())
def test_the_program_finds_what_brute_force_finds(program):
    indexes = range(len(program.items))
    subsets = [subset for size in range(len(indexes) + 1) for subset in combinations(indexes, size)]
    best = max(program.worth(subset) for subset in subsets if is_allowed(program, subset))
    exact, bounded = solve(program, exact=True), solve(program)
    assert is_allowed(program, exact)
    assert is_allowed(program, bounded)
    assert program.worth(exact) == pytest.approx(best)


def test_the_program_beats_taking_the_densest_first():
    items = [Item(7, 6), Item(5, 5), Item(5, 5)]
    assert solve(Program(items, [], words=10, lines=9)) == [1, 2]


def test_a_fact_counts_once():
    items = [Item(-1, 3, [0]), Item(-1, 3, [0]), Item(-1, 3, [1])]
    assert len(solve(Program(items, [5, 4], words=6, lines=9))) == 2
    assert solve(Program(items, [5, 4], words=100, lines=9)) == [0, 2]


def test_required_items_bring_what_they_need_and_break_the_budget():
    items = [Item(-9, 4), Item(-9, 8, needs=0), Item(9, 1)]
    assert solve(Program(items, [], words=5, lines=9, required=[1])) == [0, 1]
    assert solve(Program(items, [], words=13, lines=9, required=[1])) == [0, 1, 2]


def test_slices_are_even_and_hold_at_most_seven_pairs():
    assert np.bincount(slice_numbers(20)).tolist() == [7, 7, 6]
    assert len(slice_numbers(0)) == 0
    for count in range(1, 60):
        sizes = np.bincount(slice_numbers(count))
        assert sizes.max() <= 7
        assert np.ptp(sizes) <= 1


def test_textrank_solves_the_papers_equation():
    sources, targets = np.random.default_rng(0).integers(12, size=(2, 40))
    links = np.zeros((12, 12))
    np.add.at(links, (targets, sources), 1)
    walk = links / np.maximum(links.sum(axis=0), 1)
    expected = np.linalg.solve(np.eye(12) - 0.78 * walk, np.full(12, 0.22))
    assert textrank(sources, targets, 12) == pytest.approx(expected, abs=0.01)


def test_a_word_is_ranked_within_its_own_slice():
    rows = [[word, "sleep"] for word in "abcdefg"] + [["h", "sleep"]] + [["x"]] * 6
    ranks = importance(WordTable(rows), np.arange(14))
    assert ranks[1] == pytest.approx(0.22 + 7 * 0.78 * 0.22)
    assert ranks[15] == pytest.approx(0.22 + 0.78 * 0.22)


def test_english_has_more_quality_than_its_words_shuffled():
    english = ["i", "have", "trouble", "sleeping", "at", "night"]
    assert linguistic_quality(english, {}) > 1.3 * linguistic_quality(english[::-1], {})


def test_the_trigram_model_reads_the_two_words_before():
    assert log_probabilities(["the", "united", "states"])[2] > -1
    assert (
        log_probabilities(["a", "united", "states"])[2]
        != log_probabilities(["the", "united", "states"])[2]
    )
    assert log_probabilities(["qzx", "é\0"]) == [-24, -24]


def test_the_semantic_score_raises_quality():
    words = ["i", "feel", "lethargic"]
    qualities = [linguistic_quality(words, {"lethargic": score}) for score in (0, 0.5, 1)]
    assert qualities == sorted(set(qualities))
