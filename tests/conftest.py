import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import talkturn
from talkturn.learning.examples import make_example, make_reference

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Topic: a question, a reflection, change talk and sustain talk.
TOY_SPEECH = {
    "Alcohol": ("How much beer?", "So you like wine.", "I will drink less.", "Vodka is fine."),
    "Sleep": ("How is bedtime?", "So you lie awake.", "I will nap less.", "Insomnia is fine."),
    "Diet": ("How is lunch?", "So you like cake.", "I will snack less.", "Pizza is fine."),
}
TOY_CODES = (("question", "open"), ("reflection", "simple"), ("change", None), ("sustain", None))


@pytest.fixture(scope="session")
def examples_folder():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def toy_conversation():
    """Makes a conversation that is easy to learn, and its labels."""

    def make(seed, *, opening=""):
        draw, turns, rows = random.Random(seed), [], []
        for topic in draw.sample(sorted(TOY_SPEECH), 3):
            for _ in range(3):
                for speaker, kinds in (("Doctor", (0, 1)), ("Patient", (2, 3))):
                    kind = draw.choice(kinds)
                    turns.append(talkturn.Turn(speaker, opening + TOY_SPEECH[topic][kind]))
                    rows.append((topic, *TOY_CODES[kind]))
        labels = dict(zip(("topic", "code", "subcode"), zip(*rows, strict=True), strict=True))
        return talkturn.Conversation(f"toy-{seed}", turns), labels

    return make


@pytest.fixture(scope="session")
def toy_examples(toy_conversation):
    def make(nlp, seeds, **options):
        pairs = (toy_conversation(seed, **options) for seed in seeds)
        return [make_example(nlp, make_reference(nlp, *pair)) for pair in pairs]

    return make
