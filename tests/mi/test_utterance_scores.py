"""Scores, feedback and sequences of a session whose utterances the test itself labels."""

import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkturn
from talkturn.mi.codebook import load_codebook
from talkturn.mi.coded import CodedConversation
from talkturn.mi.sequences import transitions
from talkturn.transcript import set_column

SESSION = [
    ("question", ("Thanks for coming.", "other"), ("What brings you in?", "open_question")),
    ("change", ("I like wine.", "sustain"), ("But I want to be there for Mia.", "change")),
    ("other", ("Mm-hmm.", "other")),
    ("neutral", ("She is six.", "neutral")),
    ("therapist_input", ("You must stop.", "persuade"), ("You are in denial.", "confront")),
    ("change", ("I could try two dry days a week.", "change")),
    (
        "reflection",
        ("That took a lot of courage to say.", "affirm"),
        ("You can picture two dry days.", "simple_reflection"),
        ("Being her father matters more than wine.", "complex_reflection"),
    ),
]


def annotated(session=SESSION, **settings):
    nlp = talkturn.blank()
    fidelity = nlp.add_pipe("talkturn_fidelity", config={"counselling": True, **settings})
    turns, cuts = [], []
    for number, (_, *utterances) in enumerate(session):
        text = " ".join(said for said, _ in utterances)
        speaker = ("Counsellor", "Client")[number % 2]
        turns.append(talkturn.Turn(speaker, text, start=10.0 * number, end=10.0 * number + 10))
        cuts.append(
            [
                {"start_char": text.index(said), "end_char": text.index(said) + len(said)}
                | {"behaviour": behaviour, "confidence": 0.9, "aim": None}
                for said, behaviour in utterances
            ]
        )
    doc = talkturn.make_doc(nlp, talkturn.Conversation("session", turns))
    set_column(doc, "code", [code for code, *_ in session])
    set_column(doc, "code_confidence", [0.9] * len(turns))
    set_column(doc, "utterances", cuts)
    return fidelity(doc)


def test_utterances_are_counted():
    mi = annotated()._.mi
    assert (mi["unit"], mi["reflection_to_question"]) == ("utterance", 2)
    assert (mi["counts"]["persuade"], mi["counts"]["seek_collaboration"]) == (1, 0)
    assert (mi["mi_adherent"], mi["mi_nonadherent"], mi["mi_consistent"]) == (1, 2, 4)
    assert mi["percent_mi_consistent"] == pytest.approx(100 * 4 / 6)
    assert mi["percent_change_talk"] == pytest.approx(100 * 2 / 3)


def test_time_and_the_course_still_go_by_turns():
    mi = annotated()._.mi
    assert mi["clinician_time_share"] == pytest.approx(4 / 7)
    course = [(p["first_turn"], p["last_turn"], p["change"]) for p in mi["change_talk_course"]]
    assert course == [(0, 0, 0), (1, 1, 1), (2, 3, 0), (4, 4, 0), (5, 6, 1)]


def test_a_codebook_of_turn_codes_counts_turns():
    mi = annotated(codebook="talkturn")._.mi
    assert (mi["unit"], mi["reflection_to_question"], mi["mi_inconsistent"]) == ("turn", 1, None)


def test_feedback_quotes_its_turns():
    feedback = annotated()._.mi["feedback"]
    assert [q["text"] for q in feedback["nonadherent"]] == ["You must stop.", "You are in denial."]
    assert [(q["turn"], q["behaviour"]) for q in feedback["affirmations"]] == [(6, "affirm")]
    assert len(feedback["reflections"]) == 2
    missed = [(q["turn"], q["text"], q["reply_turn"]) for q in feedback["missed_change_talk"]]
    assert missed == [(1, "But I want to be there for Mia.", 4)]
    assert [row["score"] for row in feedback["thresholds"]] == ["reflection_to_question"]


def test_a_visit_gets_no_feedback():
    assert annotated(counselling=False)._.mi["feedback"] is None


def test_the_level_of_consistency():
    rows = CodedConversation.from_doc(annotated()).by_utterance()
    assert rows.labels("consistency", load_codebook("behaviours"))[:8] == [
        *("other", "consistent", "sustain", "change"),
        *("other", "neutral", "inconsistent", "inconsistent"),
    ]


@given(st.lists(st.sampled_from(["a", "b", None]), max_size=12), st.integers(1, 4))
def test_lagged_pairs_equal_brute_force(codes, lag):
    pairs = [(codes[i], codes[i + lag]) for i in range(len(codes) - lag)]
    found = Counter((first[1], second[1]) for first, second in transitions(codes, lag))
    assert found == Counter(pair for pair in pairs if all(pair))


def test_an_unknown_code_counts_in_no_command(command):
    rows = ["OQ,OQ", "R+,R+", "XX,CR", "FN,N", "CR,CR", "R-,R-", "CQ,CQ"]
    Path("coded.csv").write_text("code,code_2\n" + "\n".join(rows))
    _, out, err = command("sequences", "coded.csv", "--jsonl")
    assert "XX (1)" in err and "XX" not in out and '"OQ"' in out
    _, out, err = command("fidelity", "coded.csv", "--jsonl")
    assert "XX (1)" in err and json.loads(out)["mi"]["counts"]["reflection"] == 1
    _, out, err = command("agreement", "coded.csv", "--level", "group", "--json")
    assert "XX (1)" in err and json.loads(out)["by_role"]["all"]["agreement"]["value"] == 1


def test_a_scheme_of_ones_own_counts_as_it_is(command):
    Path("coded.csv").write_text("code\n" + "nod\njoke\nprobe\nOQ\n" * 3)
    status, out, err = command("sequences", "coded.csv", "--lag", 2, "--jsonl")
    seen = {(r["given"], r["next"]) for r in map(json.loads, out.splitlines()) if r["count"]}
    assert (status, err) == (0, "")
    assert seen == {("nod", "probe"), ("joke", "OQ"), ("probe", "nod"), ("OQ", "joke")}


@pytest.mark.parametrize(("last", "grade"), [("other", "good"), ("confront", None)])
def test_a_session_that_confronts_is_not_praised_for_its_reflections(last, grade):
    said = [("Why?", "open_question"), ("You like it.", "simple_reflection")]
    said += [("It calms you.", "complex_reflection"), ("Hm, well.", last)]
    mi = annotated([("reflection", *said), ("neutral", ("Yes.", "neutral"))] * 3)._.mi
    assert (mi["reflection_to_question"], mi["grades"]["reflection_to_question"]) == (2, grade)
