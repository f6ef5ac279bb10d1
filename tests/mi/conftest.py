import random

import pytest

import talkturn
from talkturn.cli import main
from talkturn.learning.examples import make_example, make_reference

SPEECH = {
    "question": "What would you gain by it?",
    "therapist_input": "You must stop at once.",
    "change": "I want to quit for my kids.",
    "sustain": "It relaxes me and I like it.",
    "neutral": "Okay, last Tuesday.",
}


def coded_example(nlp, seed):
    """Questions mostly bring change talk, and orders mostly do not."""
    draw, codes = random.Random(seed), []
    for _ in range(10):
        asks = draw.random() < 0.5
        changes = draw.random() < (0.85 if asks else 0.1)
        codes += ["question" if asks else "therapist_input"]
        codes += ["change" if changes else draw.choice(["sustain", "neutral"])]
    turns = [talkturn.Turn(("Doctor", "Patient")[i % 2], SPEECH[c]) for i, c in enumerate(codes)]
    conversation = talkturn.Conversation(str(seed), turns)
    return make_example(nlp, make_reference(nlp, conversation, {"code": codes}))


@pytest.fixture(scope="session")
def make_coded_example():
    return coded_example


@pytest.fixture(scope="session")
def forecaster():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    nlp.add_pipe("talkturn_outcome")
    nlp.initialize(lambda: [coded_example(nlp, seed) for seed in range(30)])
    return nlp


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `talkturn ...` in an empty folder; gives the status, the output and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
