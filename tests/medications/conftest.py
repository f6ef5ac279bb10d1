import pytest

import talkturn
from talkturn.medications.finder import MedicationFinder
from talkturn.medications.sources import build_vocabulary

# A few entries in the shape of the open source's, so that the tests need no extra.
VARIANTS = {
    "vorapaxar": ["vorapaxar"],
    "zontivity": ["vorapaxar"],
    "vorapaxar sulfate": ["vorapaxar"],
    "duexis": ["ibuprofen and famotidine"],
    "diamonds": ["vorapaxar"],
    "shrimp": ["shrimp"],
    "cocaine": ["cocaine"],
    "keratin": ["keratins"],
    "ventodisk": ["salbutamol oral inhalation"],
}
FACTS = {
    "vorapaxar": {"medline_plus_id": "a"},
    "ibuprofen and famotidine": {"medline_plus_id": "b"},
    "salbutamol oral inhalation": {"nhs_url": "c"},
    "shrimp": {"drugbank_id": "d"},
    "cocaine": {"wikipedia_url": "e"},
    "keratins": {"mesh_id": "f"},
}
ENGLISH = {"diamonds": 9000, "shrimp": 5000, "melanin": 132, "creating": 9000, "allegro": 100}


@pytest.fixture(scope="session")
def vocabulary():
    return build_vocabulary(VARIANTS, FACTS, ENGLISH)


@pytest.fixture(scope="session")
def finder(vocabulary):
    return MedicationFinder(vocabulary)


@pytest.fixture
def nlp(vocabulary):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_medications").set_state(vocabulary.get_state())
    return nlp
