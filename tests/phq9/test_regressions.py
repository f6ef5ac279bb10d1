"""Regression tests. The rules and the training cases were tuned on these."""

from pathlib import Path

import pytest
import srsly

from corpus.evaluate.phq9 import dev_cases, score_cases
from talkturn.transcript import Conversation, Turn, make_doc

SPEAKERS = {"C": "Doctor", "P": "Patient", "O": "Mother"}
# Each line has the right status, and then the turns. An answer that only implies it is unclear.
DIALOGUES = Path(__file__).with_name("suicide_dialogues.txt").read_text("utf-8").splitlines()


MISREAD = list(srsly.read_jsonl(Path(__file__).with_name("regression_dialogues.jsonl")))


@pytest.mark.parametrize("case", MISREAD, ids=lambda case: case["turns"][-1][1][:40])
def test_dialogues_that_were_once_misread(nlp, case):
    doc = nlp(make_doc(nlp, Conversation("visit", [Turn(*turn) for turn in case["turns"]])))
    assert {item: doc._.phq9[item]["status"] for item in case["phq9"]} == case["phq9"]


def test_the_development_cases_keep_their_score(nlp):
    scores = score_cases(nlp, dev_cases())
    assert scores["item and status F1"] > (0.84 if nlp.meta["name"].endswith("md") else 0.75)
    assert scores["suicide reported as denied"] == "0"


@pytest.mark.parametrize("line", DIALOGUES)
def test_only_a_plain_and_standing_no_denies(nlp, line):
    right, *turns = line.split(" | ")
    doc = nlp("\n".join(SPEAKERS[turn[0]] + turn[1:] for turn in turns))
    assert doc._.phq9["suicide"]["status"] == right


@pytest.mark.parametrize("reply", ["[inaudible]", "(coughs)", "Sorry?", "What do you mean?"])
def test_no_answer_is_unclear_for_any_item(nlp, reply):
    assert nlp(f"Doctor: Feeling down?\nPatient: {reply}")._.phq9["mood"]["status"] == "unclear"


RISK = """Doctor: Do you have a plan to do it?
Patient: I thought I'd wait until my son goes back to college.
Doctor: Are there guns in the house?
Patient: My husband has a shotgun.
Doctor: Ever tried before?
Patient: Once, when I was nineteen.
Doctor: Could we write a safety plan?
Patient: Go ahead.
Doctor: Who is your pharmacist?
Patient: The one on the high street."""


def test_plan_means_and_attempts_are_cited_after_a_disclosure(nlp):
    doc = nlp(f"Doctor: Any thoughts of suicide?\nPatient: Yes.\n{RISK}")
    assert doc._.phq9["suicide"]["turns"] == list(range(8))


def test_a_no_to_plan_and_attempts_is_nothing_to_check(nlp):
    asked = "Doctor: Have you ever made a plan, or acted on it?\nPatient: No. It's gone by morning."
    doc = nlp(f"Doctor: Any thoughts of suicide?\nPatient: Yes.\n{asked}")
    assert doc._.phq9["suicide"]["turns"] == [0, 1]


def test_the_reason_for_a_question_is_not_asked(nlp):
    asked = "I ask everyone who's feeling low. Have you had any thoughts of hurting yourself?"
    findings = nlp(f"Doctor: {asked}\nPatient: No, never. Nothing like that.")._.phq9
    assert (findings["mood"]["status"], findings["suicide"]["status"]) == ("not_found", "denied")


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("Do you smoke?", "not_found"),
        ("Do you have any questions?", "not_found"),
        ("Do you feel like trying it?", "not_found"),
        ("Have you had any?", "present"),
        ("Has that happened to you?", "present"),
        ("Is that something you've experienced?", "present"),
    ],
)
def test_only_a_question_that_refers_back_asks_about_a_remark(nlp, question, status):
    doc = nlp(f"Doctor: Some people on this drug have suicidal thoughts. {question}\nPatient: Yes.")
    assert doc._.phq9["suicide"]["status"] == status


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Sore. I've hurt myself before as well.", "not_found"),
        ("Sore. I hurt myself on purpose.", "present"),
        ("So bad that I want to hurt myself.", "present"),
    ],
)
def test_hurting_oneself_in_talk_of_an_injury_needs_intent(nlp, reply, status):
    doc = nlp(f"Doctor: How is the knee?\nPatient: {reply}")
    assert doc._.phq9["suicide"]["status"] == status


def test_guns_in_the_house_are_no_evidence_by_themselves(nlp):
    doc = nlp("Doctor: Are there guns in the house?\nPatient: My husband has a shotgun.")
    assert doc._.phq9["suicide"]["status"] == "not_found"


@pytest.mark.parametrize(
    "text",
    [
        "Doctor: I ask everyone who's feeling low.",
        "Doctor: Alcohol relaxes you for an hour or two, but over weeks it lowers mood.",
        "Patient: It's so itchy that I keep scratching myself.",
        "Doctor: What happened to the wrist?\nPatient: I fell. I've hurt myself before, cycling.",
        "Patient: I relapsed last week.",
        "Patient: I'd like to wake up feeling decent for once.",
    ],
)
def test_general_remarks_wishes_and_accidents_are_no_evidence(nlp, text):
    findings = nlp(text)._.phq9
    assert findings["mood"]["status"] == findings["suicide"]["status"] == "not_found"
