"""Captions and some recognisers write in capitals, which must not flip a finding."""

import pytest

import talkturn


@pytest.fixture(scope="module")
def nlp():
    return talkturn.load("sm")


def findings(doc):
    facts = [(fact["name"], fact["status"]) for fact in doc._.facts]
    return facts, {item: found["status"] for item, found in doc._.phq9.items()}


@pytest.mark.parametrize(
    "said",
    [
        "I can't sleep.",
        "I don’t want to kill myself.",
        "I dont want to kill myself.",
        "I don't have a cough. I'm not taking aspirin.",
        "I haven't had a fever, and I cannot concentrate.",
    ],
)
def test_capitals_give_the_same_findings(nlp, said):
    assert findings(nlp(f"Patient: {said.upper()}")) == findings(nlp(f"Patient: {said}"))
