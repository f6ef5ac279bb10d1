import copy
from pathlib import Path

import pytest

from talkturn.intents.loading import load_clusterer
from talkturn.intents.tables import read_messages

ASKS = {
    "refill": ["I need a refill of {}", "please refill my {}", "can you refill the {} for me"],
    "effects": ["what are the side effects of {}", "{} side effects", "any side effects with {}"],
    "stopping": ["how do I stop taking {}", "is it safe to stop {}", "when can I stop my {}"],
}
DRUGS = ["lisinopril 10 mg", "Zoloft", "metformin", "warfarin 5mg tablets", "gabapentin"]


@pytest.fixture(scope="session")
def export():
    return Path(__file__).parents[2] / "examples" / "messages.csv"


@pytest.fixture(scope="session")
def messages(export):
    return read_messages(export)


@pytest.fixture(scope="session")
def questions():
    """Every way of asking about every drug, with what is asked."""
    return [(way.format(d), ask) for ask, ways in ASKS.items() for way in ways for d in DRUGS]


@pytest.fixture(scope="session")
def loaded():
    return load_clusterer("sm")


@pytest.fixture
def clusterer(loaded):
    loaded.model = loaded.min_similarity = None
    return loaded


@pytest.fixture(scope="session")
def first_fit(loaded, messages):
    return loaded.fit(messages, clusters={"patient": 6, "clinician": 4}), loaded.model


@pytest.fixture
def discovery(first_fit):
    return first_fit[0]


@pytest.fixture
def fitted(first_fit, clusterer):
    clusterer.model = copy.deepcopy(first_fit[1])
    return clusterer
