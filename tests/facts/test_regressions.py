"""Cases that the rules were tuned on. They guard against regressions, and measure nothing."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = [line for line in (HERE / "cases.txt").read_text("utf-8").splitlines() if "=>" in line]
DIALOGUES = [
    json.loads(line) for line in (HERE / "dialogues.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("#")])
def test_regression_case(facts, case):
    conversation, *expectations = case.split(" => ")
    found = facts(*conversation.split(" | "))
    for expectation in expectations:
        kind, _, listed = expectation.partition(":")
        expected = sorted(filter(None, listed.strip().split("; ")))
        assert (
            sorted(f"{f['name']} = {f['status']}" for f in found if f["kind"] == kind) == expected
        )


@pytest.mark.parametrize("case", DIALOGUES, ids=lambda case: case["turns"][0][1])
def test_regression_dialogue(facts, case):
    found = facts(*(text for _, text in case["turns"]))

    def statuses(kind, name):
        return [each["status"] for each in found if each["kind"] == kind and name in each["name"]]

    for kind, name, status in case["facts"]:
        assert statuses(kind, name) == [status]
    for kind, name in case.get("not_facts", ()):
        assert statuses(kind, name) == []


@pytest.mark.parametrize(
    ("turns", "name", "details"),
    [
        (
            ["What's wrong?", "My right knee hurts. Sorry, not the right knee, the left."],
            "knee pain",
            {"site": "left"},
        ),
        (
            [
                "Hi.",
                "I have a rash.",
                "Had it before?",
                "Yes.",
                "When did it start?",
                "A year ago.",
            ],
            "rash",
            {},
        ),
        (
            ["Do you drink?", "A glass of wine with dinner twice a week."],
            "alcohol",
            {"amount": "A glass of wine with dinner twice a week"},
        ),
    ],
)
def test_regression_details(facts, turns, name, details):
    assert [fact["details"] for fact in facts(*turns) if fact["name"] == name] == [details]


def test_regression_an_order_under_the_wrong_speaker_tag(facts):
    plan = (
        "so for your first problem i'm going to order a right knee mri and we will go over it "
        "together as soon as it is back"
    )
    found = facts("how is the knee", plan)
    assert [fact["name"] for fact in found if fact["kind"] == "order"] == ["right knee mri"]
