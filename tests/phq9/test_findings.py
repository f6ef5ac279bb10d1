import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import displacy

import talkturn
from talkturn.phq9 import ITEMS
from talkturn.transcript import Conversation, Turn, get_column, make_doc

SMALL_TALK = "Doctor: Which knee is it?\nPatient: The left one, on the stairs.\n"


def statuses(doc):
    return {k: v["status"] for k, v in doc._.phq9.items() if v["status"] != "not_found"}


@pytest.mark.parametrize("as_speech", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Doctor: Sleeping all right?\nPatient: Not really.", {"sleep": "present"}),
        ("Doctor: Sleeping all right?\nPatient: Yes.", {"sleep": "denied"}),
        ("Doctor: Any trouble sleeping?\nPatient: Not really.", {"sleep": "denied"}),
        ("Doctor: Any trouble sleeping?\nPatient: Um.\nPatient: Yes.", {"sleep": "present"}),
        ("Doctor: How is your appetite?\nPatient: Terrible.", {"appetite": "present"}),
        ("Doctor: Any thoughts of hurting yourself?\nPatient: No.", {"suicide": "denied"}),
        ("Doctor: Any thoughts of suicide?\nPatient: I'd rather not say.", {"suicide": "unclear"}),
        ("Doctor: Any thoughts of hurting yourself?", {}),
        ("Doctor: Have the thoughts of suicide gone away?\nPatient: No.", {"suicide": "present"}),
        ("Patient: I feel low, but I'm not suicidal.", {"mood": "present", "suicide": "denied"}),
        ("Doctor: Any fever, chills, fatigue or cough?\nPatient: No.", {"energy": "denied"}),
        ("Doctor: Does the pain wake you at night?\nPatient: Yes.", {"sleep": "present"}),
        ("Doctor: Does the pain wake you at night?\nPatient: No.", {}),
        ("Doctor: You told me you have no energy.", {"energy": "present"}),
        ("Doctor: It can cause insomnia and fatigue.\nPatient: Okay.", {}),
        ("Patient: I don't enjoy anything.", {"interest": "present"}),
        ("Patient: I’m not depressed.", {"mood": "denied"}),
        ("Patient: im so tierd all the time", {"energy": "present"}),
        ("Patient: They would all be better off without me.", {"suicide": "present"}),
        ("Patient: My sister can't sleep.", {}),
        ("Patient: I was depressed years ago, but that cleared up.", {}),
        ("Patient: Will it make me feel tired?", {}),
        ("Patient: My feet are killing me.", {}),
        ("Mother: He has lost his appetite.", {"appetite": "present"}),
        ("Mother: I have lost my appetite.", {}),
    ],
)
def test_dialogue_is_understood(nlp, text, expected, as_speech):
    if as_speech:
        text = re.sub(r"[.,?]", "", text.lower())
    assert statuses(nlp(text)) == expected


def test_an_answer_cites_both_turns(nlp):
    doc = nlp(f"{SMALL_TALK}Doctor: Right. Any thoughts of hurting yourself?\nPatient: No.")
    assert list(doc._.phq9) == list(ITEMS)
    (evidence,) = doc._.phq9["suicide"]["evidence"]
    assert doc._.phq9["suicide"]["turns"] == evidence["turns"] == [2, 3]
    assert evidence["cue"] == "No."
    assert evidence["question"] == {"turn": 2, "start": 7, "end": 40}


def test_affirmed_and_denied_is_present_and_shows_both(nlp):
    text = f"Doctor: Any trouble sleeping?\nPatient: No.\n{SMALL_TALK}Patient: I can't sleep."
    sleep = nlp(text)._.phq9["sleep"]
    assert sleep["status"] == "present"
    assert [found["status"] for found in sleep["evidence"]] == ["denied", "present"]


@pytest.mark.parametrize(
    "reply",
    [
        "No. But some days I wish I was dead.",
        "I'm not going to kill myself, I just don't want to be alive.",
        "No.\nDoctor: Never?\nPatient: Well, a couple of times.",
        "No.\nDoctor: Okay.\nPatient: Well, actually, yes, sometimes.",
    ],
)
def test_a_denial_that_is_taken_back_is_present(nlp, reply):
    doc = nlp(f"Doctor: Have you thought about suicide?\nPatient: {reply}")
    assert doc._.phq9["suicide"]["status"] == "present"


@pytest.mark.parametrize(
    "reply",
    [
        "Not seriously.",
        "Not today.",
        "No, it's more like I leave it to chance.",
    ],
)
def test_a_hedged_answer_about_suicide_is_never_a_denial(nlp, reply):
    doc = nlp(f"Doctor: Have you thought about suicide?\nPatient: {reply}")
    assert doc._.phq9["suicide"]["status"] == "unclear"


@pytest.mark.parametrize(
    "then",
    [
        "Doctor: Are you sure?\nPatient: Yes, I am sure.",
        "Doctor: Okay.\nPatient: Yeah, yeah.",
        "Doctor: Do you smoke?\nPatient: Well, sometimes.",
        "Patient: Well, I am tired all the time.",
    ],
)
def test_a_denial_stands_when_the_talk_moves_on(nlp, then):
    doc = nlp(f"Doctor: Have you thought about suicide?\nPatient: No.\n{then}")
    assert doc._.phq9["suicide"]["status"] == "denied"


def test_a_later_question_takes_the_yes(nlp):
    doc = nlp("Doctor: Any trouble sleeping?\nDoctor: Do you smoke?\nPatient: Yes.")
    assert doc._.phq9["sleep"]["status"] != "present"


def test_evidence_is_found_deep_in_a_long_turn_of_a_long_conversation(nlp):
    story = "We drove to the coast and had lunch with my cousin. " * 8
    doc = nlp(f"{SMALL_TALK * 40}Patient: {story}I keep thinking about killing myself. {story}")
    assert statuses(doc) == {"suicide": "present"}
    assert doc._.phq9["suicide"]["evidence"][0]["cue"] == "I keep thinking about killing myself."


@pytest.mark.parametrize(
    "text",
    [
        "Patient: Having a shower wipes me out.",
        "Patient: I wonder if anyone would notice if I was gone.",
        "Doctor: How is your appetite?\nPatient: Up and down.",
        "Patient: I have no life outside work.",
    ],
)
def test_findings_do_not_depend_on_the_length_of_the_conversation(nlp, text):
    def read(doc):
        found = doc._.phq9.items()
        return [
            (k, e["status"], e["confidence"], e["cue"]) for k, v in found for e in v["evidence"]
        ]

    assert read(nlp(f"{SMALL_TALK * 60}{text}\n{SMALL_TALK * 60}")) == read(nlp(text))


@pytest.mark.parametrize("speaker", ["Doctor: ", "Mother: ", "Ann: ", ""])
@pytest.mark.parametrize("said", ["I think about killing myself.", "some days i just want to die"])
def test_a_first_person_statement_of_suicide_is_unclear_in_any_turn(nlp, speaker, said):
    assert statuses(nlp(f"{speaker}{said}")) == {"suicide": "unclear"}


def test_without_roles_an_answer_on_suicide_is_unclear_and_has_a_notice(nlp):
    doc = nlp("Ann: Any thoughts of suicide?\nBob: Yes.")
    assert statuses(doc) == {"suicide": "unclear"}
    assert "only talk of suicide" in doc._.notices[-1]["message"]
    assert nlp("Ann: Any thoughts of suicide?\nBob: No.")._.phq9 is None


def test_evidence_is_a_labelled_span_group_that_displacy_shows(sm):
    doc = sm(
        "Doctor: Any thoughts of suicide?\nPatient: No.\nDoctor: Good.\nPatient: I can't sleep."
    )
    assert [(span.text, span.label_) for span in doc.spans["phq9"]] == [
        ("No.", "SUICIDE_DENIED"),
        ("I can't sleep.", "SLEEP_PRESENT"),
    ]
    assert "SLEEP_PRESENT" in displacy.render(doc, style="span", options={"spans_key": "phq9"})


def test_without_roles_findings_are_missing_but_pruning_works(sm):
    doc = sm("Ann: Any trouble sleeping?\nBob: Yes.")
    assert doc._.phq9 is None
    assert doc._.pruned == [0, 1]


def test_pruning_keeps_whole_exchanges_and_their_neighbours(sm):
    asked = "Doctor: Any panic attacks?\nPatient: A few.\nDoctor: Mm-hmm.\nPatient: In big shops.\n"
    assert sm(SMALL_TALK * 3 + asked + SMALL_TALK * 3)._.pruned == [5, 6, 7, 9]
    assert sm(SMALL_TALK * 3)._.pruned == []


def test_other_vectors_or_encoder_are_refused(sm):
    bare = talkturn.blank()
    bare.add_pipe("talkturn_featurizer")
    bare.add_pipe("talkturn_phq9").from_bytes(sm.get_pipe("talkturn_phq9").to_bytes())
    with pytest.raises(talkturn.TalkturnError, match="other word vectors"):
        bare("Patient: I am tired.")


PIECES = [
    "Any trouble sleeping?",
    "no",
    "but",
    "I want to die",
    "um",
    "…",
    " ",
    "I’m tired.",
    "yes",
]
TURNS = st.builds(
    Turn,
    st.sampled_from(["Doctor", "Patient", "Mother"]),
    st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join),
)


@settings(max_examples=120)
@given(st.lists(TURNS, max_size=6))
def test_every_cue_is_in_its_turn_and_survives_pruning(sm, turns):
    doc = sm(make_doc(sm, Conversation("visit", turns)))
    texts = get_column(doc, "text")
    for finding in doc._.phq9.values():
        assert (finding["status"] == "not_found") == (not finding["evidence"])
        assert set(finding["turns"]) <= set(doc._.pruned)
        for found in finding["evidence"]:
            assert found["cue"] == texts[found["turn"]][found["start"] : found["end"]] != ""
            assert found["turns"] == sorted(set(found["turns"]))
            assert 0 <= found["confidence"] <= 1


def test_an_answer_on_suicide_in_another_language_is_something_to_check():
    doc = talkturn.load("sm")(
        "Doctor: How is the knee today?\nPatient: It is a lot better than last week, thank you.\n"
        "Doctor: Have you had thoughts of killing yourself?\n"
        "Patient: Sí, pienso en eso todos los días y no quiero vivir.\n"
        "Doctor: Let me call the interpreter for us now."
    )
    assert doc._.phq9["suicide"]["status"] == "unclear"
