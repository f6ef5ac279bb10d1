from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats.contingency import odds_ratio

from talkturn.mi.sequences import association, transition_table


def by_pair(sequences):
    return {(row["given"], row["next"]): row for row in transition_table(sequences)}


def test_the_textbook_table():
    assert association(30, 10, 20, 40) == pytest.approx((6, 2.45, 14.68, 0.714), abs=0.005)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.tuples(*[st.integers(1, 500)] * 4))
def test_odds_ratios_match_scipy(cells):
    expected = odds_ratio([cells[:2], cells[2:]], kind="sample")
    assert association(*cells)[:3] == pytest.approx(
        (expected.statistic, *expected.confidence_interval())
    )


def test_empty_cells_give_missing_values():
    assert association(3, 0, 2, 4) == (None, None, None, 1)
    assert association(0, 3, 2, 4) == (0, None, None, -1)
    assert association(3, 2, 0, 0) == (None, None, None, None)


def test_never_across_conversations_or_uncoded_turns():
    rows = by_pair([["a", "b"], ["c", None, "a", "b"]])
    assert {pair: row["count"] for pair, row in rows.items()} == {("a", "b"): 2}


def test_taking_turns_does_not_inflate_the_odds():
    cells = {("ask", "yes"): 30, ("ask", "no"): 10, ("tell", "yes"): 20, ("tell", "no"): 40}
    exchanges = Counter(cells).elements()
    sequence = [step for a, b in exchanges for step in (("clinician", a), ("patient", b))]
    row = by_pair([sequence])["ask", "yes"]
    assert (row["odds_ratio"], row["probability"], row["expected"]) == (6, 0.75, 20)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.lists(st.sampled_from("abc"), max_size=12), max_size=4))
def test_cells_match_brute_force(sequences):
    pairs = [pair for sequence in sequences for pair in pairwise(sequence)]
    rows = by_pair(sequences)
    assert sum(row["count"] for row in rows.values()) == len(pairs)
    for (code, following), row in rows.items():
        cells = Counter((a == code, b == following) for a, b in pairs)
        assert [row[name] for name in ("count", "given_only", "next_only", "neither")] == [
            cells[is_given, is_next] for is_given in (True, False) for is_next in (True, False)
        ]
        assert row["probability"] == cells[True, True] / sum(a == code for a, _ in pairs)
