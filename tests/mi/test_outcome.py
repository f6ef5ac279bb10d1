import random
from pathlib import Path

import numpy as np
import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.linear_model import Ridge

import talkturn
from talkturn import Conversation, TalkturnError, Turn
from talkturn.learning.examples import make_example, make_reference
from talkturn.mi.forecast.component import MAX_CLINICIANS
from talkturn.mi.forecast.history import History
from talkturn.mi.forecast.scores import outcomes_of, score_forecasts
from talkturn.mi.forecast.training import RIDGE_PENALTY, fit_ridge
from talkturn.transcript import get_column, set_column

# A later speaker is called Kids, so masking speakers' names would change earlier turns.
SPEAKERS = ["Doctor", "Patient", "Mother", "Kids", None]
TEXTS = ["What would you gain by it?", "I want to quit for my kids.", "You must stop.", "", "12"]
TEXTS += ["okay so you like it what would you gain by it", "It relaxes me. I want to quit, though."]
TURNS = st.lists(st.builds(Turn, st.sampled_from(SPEAKERS), st.sampled_from(TEXTS)), max_size=12)


def forecasts(nlp, turns, **columns):
    doc = talkturn.make_doc(nlp, Conversation("visit", turns))
    for name, values in columns.items():
        set_column(doc, name, values)
    return get_column(nlp(doc), "change_talk_next")


def test_it_learns_and_is_calibrated(forecaster, make_coded_example):
    scores = forecaster.evaluate([make_coded_example(forecaster, seed) for seed in range(50, 80)])
    assert scores["change_talk_auc"] > 0.8
    assert abs(scores["change_talk_brier"] - 0.15) < 0.05


@settings(derandomize=True, max_examples=25, deadline=None)
@given(turns=TURNS)
def test_cutting_the_conversation_changes_nothing(forecaster, turns):
    whole = forecasts(forecaster, turns)
    assert [value is not None for value in whole] == [turn.speaker == "Doctor" for turn in turns]
    for end in range(len(turns)):
        assert forecasts(forecaster, turns[:end]) == whole[:end]


def test_earlier_turns_count(forecaster):
    answers = ["I want to quit for my kids.", "It relaxes me and I like it."]
    last = {forecasts(forecaster, [Turn("Patient", a), Turn("Doctor", "Why?")])[1] for a in answers}
    assert len(last) == 2


def test_codes_are_not_read(forecaster):
    turns = [Turn("Patient", "Well."), Turn("Doctor", "Why?")]
    assert forecasts(forecaster, turns, code=["change", "question"]) == forecasts(forecaster, turns)


def test_roles_inferred_from_later_turns_do_not_leak(forecaster):
    turns = [Turn("B", TEXTS[1]), Turn("C", TEXTS[2]), Turn("A", TEXTS[0])]
    guesses = (["patient", "other", "clinician"], ["clinician", "patient", "clinician"])
    found = [
        forecasts(forecaster, turns, role=roles, role_inferred=[True] * 3) for roles in guesses
    ]
    assert found[0][2] == found[1][2] is not None


def test_from_codes_in_any_scheme(forecaster):
    forecast = forecaster.get_pipe("talkturn_outcome").forecast_from_codes
    ours = forecast(["question", "change", "therapist_input", "sustain", "question"])
    assert ours[0] > 0.6 > 0.4 > ours[2] and ours[1] is None
    assert forecast(["question", "change", "therapist_input"]) == ours[:3]
    assert forecast(["OQ", "R+", "GI", "D-", "CQ"], codebook="misc") == pytest.approx(
        ours, abs=0.01
    )
    assert forecast([]) == []


def test_the_outcome_is_the_patients_next_turn():
    doc = talkturn.blank()("D: a\nD: b\nMother: c\nP: d\nD: e\nP: f\nD: g\nP: h\nD: i")
    set_column(doc, "code", [None, None, None, "change", None, None, None, "sustain", None])
    known = {turn: value for turn, value in enumerate(outcomes_of(doc)) if not np.isnan(value)}
    assert known == {0: 1, 1: 1, 6: 0}


def test_scores_worked_out_on_paper():
    scores = score_forecasts([1, 0, 1, 0, np.nan, 1], [0.75, 0.75, 0.75, 0.25, 0.5, None])
    assert scores == pytest.approx({"auc": 0.75, "brier": 0.1875, "calibration_error": 0.125})
    assert score_forecasts([], [])["auc"] is None


def test_one_conversation_is_too_few_to_learn_from(make_coded_example):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    nlp.add_pipe("talkturn_outcome")
    with pytest.raises(TalkturnError, match="two coded conversations"):
        nlp.initialize(lambda: [make_coded_example(nlp, 0)])


def aimed_example(nlp, seed):
    """Only its utterances are labelled, and the closing question's aim decides the answer."""
    draw, turns, labels = random.Random(seed), [], []
    asks = {"change": "Why would you like to stop?", "sustain": "What do you enjoy about it?"}
    answers = {"change": "I want to quit for my kids.", "sustain": "It relaxes me and I like it."}
    for _ in range(8):
        first, last = draw.choices(list(asks), k=2)
        turns += [Turn("Doctor", f"{asks[first]} {asks[last]}"), Turn("Patient", answers[last])]
        questions = [
            {"start_char": at, "end_char": at + 27, "behaviour": "open_question", "aim": aim}
            for at, aim in ((0, first), (28, last))
        ]
        labels += [questions, [{"start_char": 0, "end_char": 27, "behaviour": last}]]
    reference = make_reference(nlp, Conversation(str(seed), turns), {"utterances": labels})
    return make_example(nlp, reference)


def test_the_aim_of_the_closing_question_counts():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    nlp.add_pipe("talkturn_outcome")
    nlp.initialize(lambda: [aimed_example(nlp, seed) for seed in range(30)])
    held_out = [aimed_example(nlp, seed) for seed in range(50, 60)]
    assert nlp.evaluate(held_out)["change_talk_auc"] == 1


def test_the_dialogue_component_changes_nothing(forecaster):
    turns = [Turn(("Doctor", "Patient")[i % 2], text) for i, text in enumerate(TEXTS)]
    doc = talkturn.make_doc(forecaster, Conversation("visit", turns))
    doc = forecaster(forecaster.create_pipe("talkturn_dialogue")(doc))
    assert get_column(doc, "change_talk_next") == forecasts(forecaster, turns)


def test_a_turn_of_no_weight_leaves_the_history_as_it_was():
    signals, weights = np.array([[1.0], [9.0], [3.0]]), np.array([1, 0, 1])
    means = History().advance(signals, ["patient"] * 3, [0.5], weights)[0]
    assert means.ravel() == pytest.approx([1 / 1.5, 1 / 1.5, 3.5 / 2])


def test_ridge_is_scikit_learns():
    draw = np.random.default_rng(0)
    sparse = random_array((40, 6), density=0.3, format="csr", rng=draw)
    dense, targets, weights = draw.random((40, 3)), draw.random((40, 2)), draw.random(40)
    coefs, bias = fit_ridge(sparse, dense, targets, weights)
    inputs = np.hstack([sparse.toarray(), dense])
    expected = Ridge(RIDGE_PENALTY).fit(inputs, targets, sample_weight=weights / weights.mean())
    assert coefs == pytest.approx(expected.coef_.T, abs=0.005)
    assert bias == pytest.approx(expected.intercept_, abs=0.005)


def test_other_features_are_refused(forecaster, monkeypatch):
    monkeypatch.setitem(forecaster.get_pipe("talkturn_outcome").fingerprint, "categories", "other")
    with pytest.raises(TalkturnError, match="talkturn_outcome"):
        forecaster("Doctor: Why?")


def test_a_forecast_trained_with_0_1_gives_the_same_values_when_saved_again(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "1"
    record = srsly.read_json(stored / "pipeline.json")
    text, expected = record["text"], [turn["change_talk_next"] for turn in record["turns"]]
    talkturn.load(stored / "pipeline").to_disk(tmp_path)
    for path in (stored / "pipeline", tmp_path):
        assert get_column(talkturn.load(path)(text), "change_talk_next") == pytest.approx(expected)


def test_the_work_does_not_grow_with_the_square_of_the_speakers(monkeypatch):
    nlp, passes, advance = talkturn.load("sm"), [], History.advance
    monkeypatch.setattr(History, "advance", lambda *given: passes.append(1) or advance(*given))
    nlp("".join(f"Speaker {number}: What brings you in today?\n" for number in range(100)))
    assert len(passes) == MAX_CLINICIANS
