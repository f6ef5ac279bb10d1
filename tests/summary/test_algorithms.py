from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.dialogue import read_text
from talkturn.features.ngrams import KeyRows
from talkturn.summary.selection import Entry, Item, choose
from talkturn.summary.trigrams import BACKOFF_BITS, UNKNOWN_BITS, Trigrams, linguistic_quality
from talkturn.summary.wordgraph import importance, slice_numbers, textrank


def item(value, words, **options):
    return Item("", Entry("", "", []), value, words, **options)


def rows_of(*rows):
    keys = np.array([key for row in rows for key in row], dtype=np.uint64)
    return KeyRows(keys, np.repeat(np.arange(len(rows)), list(map(len, rows))), len(rows))


ITEMS = st.lists(st.builds(item, st.integers(-3, 9), st.integers(1, 9)), max_size=8)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(ITEMS, st.integers(1, 25), st.none() | st.integers(1, 4))
def test_the_program_finds_what_brute_force_finds(items, words, lines):
    sizes = range((lines or len(items)) + 1)
    choices = [
        c for size in sizes for c in combinations(items, size) if sum(i.words for i in c) <= words
    ]
    chosen = choose(items, words=words, lines=lines)
    assert tuple(chosen) in choices
    assert sum(i.value for i in chosen) == max(sum(i.value for i in c) for c in choices)


def test_required_items_break_the_budget():
    items = [item(-9, 12, required=True), item(9, 1)]
    assert choose(items, words=5) == items[:1]
    assert choose(items, words=13) == items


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
    rows = rows_of(*[[word, 9] for word in range(8)], *[[8]] * 6)
    ranks = importance(KeyRows(rows.keys.astype(int), rows.rows, rows.count), slice_numbers(14))
    assert ranks[1] == pytest.approx(0.22 + 7 * 0.78 * 0.22)
    assert ranks[15] == pytest.approx(0.22 + 0.78 * 0.22)


def test_the_trigram_model_counts_and_backs_off():
    model = Trigrams.fit(rows_of(*[[1, 2, 3]] * 3, *[[1, 2, 4]] * 9, *[[5, 2, 3]] * 4))
    assert model.log_probabilities(rows_of([1, 2, 3]))[2] == pytest.approx(
        np.log2(3 / 12), abs=0.01
    )
    unseen = model.log_probabilities(rows_of([6, 2, 3]))
    assert unseen[0] == UNKNOWN_BITS
    assert unseen[2] == pytest.approx(np.log2(7 / 16) + BACKOFF_BITS, abs=0.01)


def test_quality_rises_with_english_order_and_with_the_semantic_score():
    keys = read_text("i have trouble sleeping at night").words.norm_keys
    english, shuffled = linguistic_quality(rows_of(keys, keys[::-1]), np.zeros(12))
    assert english > 1.3 * shuffled
    assert linguistic_quality(rows_of(keys), np.full(6, 0.5))[0] > english
