import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.medications import names
from talkturn.medications.finder import MedicationFinder
from talkturn.medications.rules import read_lines
from talkturn.medications.spans import fold
from talkturn.medications.vocabulary import WORD, Vocabulary, combine, split_words


@pytest.mark.parametrize(
    ("name", "ingredient", "category"),
    [
        ("Zoloft", "sertraline", "DBN"),
        ("paracetamol", "acetaminophen", "DIN"),
        ("HCTZ", "hydrochlorothiazide", "DIN"),
        ("isosorbide mononitrate", "isosorbide mononitrate", "DIN"),
        ("metoprolol succinate ER", "metoprolol", "DPN"),
        ("lisinopril-HCTZ", "hydrochlorothiazide / lisinopril", "DPN"),
        ("Norco", "acetaminophen / hydrocodone", "DBN"),
        ("St. John’s wort", "st john's wort", "DIN"),
        ("vitamin B-12", "vitamin b12", "DIN"),
        ("lisinipril", "lisinopril", "DIN"),
        ("zanax", "alprazolam", "DBN"),
        ("met formin", "metformin", "DIN"),
        ("Zontivity", "vorapaxar", "DBN"),
        ("vorapaxar sulfate", "vorapaxar", "DPN"),
        ("Duexis", "famotidine / ibuprofen", "DBN"),
        ("Ventodisk", "albuterol", "DBN"),
        ("quorbelimumab", None, "DIN"),
    ],
)
def test_name(finder, name, ingredient, category):
    (found,) = finder.medications(f"I take {name} now.")
    assert (found["drug"], found["ingredient"], found["category"]) == (name, ingredient, category)


@pytest.mark.parametrize(
    "text",
    [
        "I iron my shirts.",
        "Your potassium level is 3.3.",
        "Your lithium level is fine.",
        "My niece Allegra plays allegro.",
        "Your body makes its own insulin.",
        "I take diamonds, shrimp and cocaine.",
        "Melanin and keratin colour the skin.",
        "I caught a fish. Oil was everywhere.",
        "I take a statin.",
        "Nicolette follows the Steelers in Killeen.",
    ],
)
def test_no_drug(finder, text):
    assert finder.medications(text) == []


def test_unknown_name_needs_a_dose(finder):
    assert finder.drugs("I take Brovnix.") == []
    (found,) = finder.medications("I take Brovnix 20 mg.")
    assert (found["drug"], found["ingredient"], found["strength"]) == ("Brovnix", None, "20 mg")


def test_alternatives_are_not_a_combination(finder):
    assert [each["drug"] for each in finder.medications("Tylenol/Advil")] == ["Tylenol", "Advil"]


def test_classes_are_given_on_request(finder):
    assert finder.drugs("my beta blockers", classes=True) == [(3, 16, "CLASS")]


def test_cache_is_bounded(vocabulary, monkeypatch):
    monkeypatch.setattr(names, "CACHED_WORDS", 10)
    finder = MedicationFinder(vocabulary)
    for number in range(100):
        assert finder.drugs(f"aspirin {number}") == [(0, 7, "DIN")]
    assert len(finder._names._plain) <= 11


def test_own_list_has_sorted_combinations_and_no_name_twice():
    seen = set()
    for line in read_lines("drugs"):
        first, _, others = line.lower().replace("?", "").replace("~", "").partition(": ")
        assert combine([first]) == first
        for name in [first, *filter(None, others.split(", "))]:
            assert name not in seen
            seen.add(name)


def test_state_round_trip(vocabulary):
    assert vars(Vocabulary.from_state(vocabulary.get_state())) == vars(vocabulary)


@settings(derandomize=True)
@given(st.text() | st.text(st.characters(codec="ascii")))
def test_fast_splitting_agrees_with_the_pattern_and_keeps_offsets(text):
    assert len(fold(text)) == len(text)
    assert split_words(fold(text)) == WORD.findall(fold(text))
