import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn import Conversation, Turn
from talkturn.mi.scores import grade, score_codes
from talkturn.mi.table import FIDELITY_COLUMNS, fidelity_row
from talkturn.transcript import set_column

MISC = ["OQ", "R-", "CQ", "R-", "CQ", "R+", "SR", "FN", "CR", "D-"]
MISC += ["CR", "C+", "CR", "C+", "AF", "A+", "ADW", "FN", "SR", "TS+", "SR"]


def test_scores_worked_out_on_paper():
    mi = score_codes(MISC, codebook="misc")
    assert (mi["counts"]["reflection"], mi["counts"]["question"]) == (6, 3)
    assert mi["reflection_to_question"] == 2
    assert mi["percent_complex_reflections"] == 50
    assert mi["percent_open_questions"] == pytest.approx(100 / 3)
    assert mi["percent_change_talk"] == 62.5
    assert [part["percent_change_talk"] for part in mi["change_talk_course"]] == [
        0,
        100,
        50,
        100,
        100,
    ]
    assert mi["change_talk_shift"] == 75
    assert set(mi["grades"].values()) == {"good"}
    assert "human coding of counselling" in mi["grade_note"]


@pytest.mark.parametrize(
    ("definition", "consistent", "named"), [(None, 1, "without open"), ("broad", 8, "with open")]
)
def test_the_definition_of_mi_consistent_is_named(definition, consistent, named):
    mi = score_codes(MISC, codebook="misc", definition=definition)
    assert (mi["mi_consistent"], mi["mi_inconsistent"]) == (consistent, 1)
    assert mi["percent_mi_consistent"] == pytest.approx(100 * consistent / (consistent + 1))
    assert mi["mi_consistent_definition"].startswith(named)


@pytest.mark.parametrize(
    ("score", "values"),
    [
        ("reflection_to_question", (0.99, 1, 1.99, 2)),
        ("percent_complex_reflections", (39, 40, 49, 50)),
    ],
)
def test_miti_thresholds(score, values):
    assert [grade(score, value) for value in values] == ["below fair", "fair", "fair", "good"]


@pytest.mark.parametrize(
    ("codes", "counselling", "reason"), [(MISC[:18], True, "fewer"), (MISC, False, "counselling")]
)
def test_no_grade_but_still_scores(codes, counselling, reason):
    mi = score_codes(codes, codebook="misc", counselling=counselling)
    assert set(mi["grades"].values()) == {None}
    assert mi["grade_note"].startswith("No grade") and reason in mi["grade_note"]
    assert mi["reflection_to_question"] > 1


def test_a_zero_denominator_is_missing_and_a_zero_numerator_is_not():
    mi = score_codes(["reflection", "neutral"])
    for name in ("reflection_to_question", "percent_complex_reflections", "percent_change_talk"):
        assert mi[name] is None
    assert score_codes(["question"])["reflection_to_question"] == 0


def test_what_a_scheme_cannot_show_is_not_counted_as_none_found():
    mi = score_codes(["Q", "SR"], codebook="miti", definition="broad")
    assert mi["counts"]["change"] is mi["counts"]["open_question"] is mi["mi_consistent"] is None
    assert mi["counts"]["complex_reflection"] == 0
    assert score_codes(["question"], ["open"])["mi_inconsistent"] is None


def test_unknown_codes_are_reported_and_not_counted():
    mi = score_codes(["question", "QQ", "QQ", None, "reflection"])
    assert (mi["unknown_codes"], mi["reflection_to_question"]) == ({"QQ": 2}, 1)
    assert fidelity_row(mi)["unknown_codes"] == "QQ (2)"


def test_a_code_on_the_wrong_role_is_unknown():
    mi = score_codes(["ST", "ST"], codebook="misc", roles=["clinician", "patient"])
    assert (mi["counts"]["other"], mi["unknown_codes"]) == (1, {"ST": 1})


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*MISC, None, "??", "NC"]), max_size=30))
def test_the_course_covers_every_turn_once(codes):
    mi = score_codes(codes, codebook="misc")
    course = mi["change_talk_course"]
    turns = [turn for part in course for turn in range(part["first_turn"], part["last_turn"] + 1)]
    assert turns == list(range(len(codes)))
    assert sum(part["change"] for part in course) == (mi["counts"]["change"] or 0)
    assert json.loads(json.dumps(mi, allow_nan=False)) == mi
    assert list(fidelity_row(mi)) == list(fidelity_row(None)) == list(FIDELITY_COLUMNS)


def scored(turns, codes):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_fidelity")
    doc = talkturn.make_doc(nlp, Conversation("visit", turns))
    set_column(doc, "code", codes)
    return nlp(doc)._.mi


@pytest.mark.parametrize(
    ("times", "share"),
    [
        ([(0, 2), (10, 16), (20, 22)], 0.4),
        ([(0, None), (3, None), (4, None)], 0.75),
        ([(None, None)] * 3, None),
    ],
)
def test_the_clinicians_share_of_words_and_time(times, share):
    said = [("Doctor", "Why now?"), ("Patient", "For my little girl."), ("Doctor", "For her.")]
    turns = [Turn(*turn, *span) for turn, span in zip(said, times, strict=True)]
    mi = scored(turns, ["question", "change", "reflection"])
    assert (mi["clinician_word_share"], mi["clinician_time_share"]) == (0.5, share)


def test_no_codes_no_scores():
    assert scored([Turn(None, "Hello")], [None]) is None
