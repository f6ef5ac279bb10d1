import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.evaluate.medications import case_sets, f1
from talkturn.medications.spans import ATTRIBUTES
from talkturn.medications.status import STATUSES


def test_every_medex_attribute(finder):
    (found,) = finder.medications(
        "Start naproxen 500 mg tablets, one tablet by mouth twice a day with food as needed "
        "for ten days, dispense 20, no refills."
    )
    assert {name: found[name] for name in ATTRIBUTES.values()} == {
        "strength": "500 mg",
        "form": "tablets",
        "dose_amount": "one tablet",
        "route": "by mouth",
        "frequency": "twice a day",
        "intake_time": "with food",
        "necessity": "as needed",
        "duration": "for ten days",
        "dispense_amount": "dispense 20",
        "refill": "no refills",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lipitor twenty, sorry, forty milligrams", [("forty milligrams", None)]),
        ("Raise the Zoloft from 50 mg to 100 mg daily", [("100 mg", "daily")]),
        ("metformin five hundred two times a day", [("five hundred", "two times a day")]),
        ("On losartan 150/90 is what I get", [(None, None)]),
        ("Advair 250/50 bid", [("250/50", "bid")]),
        ("10 mg of Lexapro and 150 mg of Wellbutrin", [("10 mg", None), ("150 mg", None)]),
        ("aspirin and Plavix every morning", [(None, "every morning")] * 2),
        ("aspirin 81 mg and Lipitor 40 mg at night", [("81 mg", None), ("40 mg", "at night")]),
        ("I take aspirin and I walk twice a day", [(None, None)]),
        ("I'm on Zoloft. It's 100 mg.", [("100 mg", None)]),
        ("I'm on Lasix. I keep sodium under 2000 mg.", [(None, None)]),
    ],
)
def test_attributes_go_to_the_right_drug(finder, text, expected):
    assert [(each["strength"], each["frequency"]) for each in finder.medications(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't sleep since starting sertraline.", ["taking"]),
        ("Stop the lisinopril and start losartan.", ["stopped", "starting"]),
        ("I don't take aspirin or Plavix.", ["denied", "denied"]),
        ("My wife takes Synthroid and I take Crestor.", ["other_person", "taking"]),
        ("Can I take ibuprofen with my warfarin?", ["hypothetical", "taking"]),
        ("Penicillin gives me hives.", ["allergy"]),
        ("I take Claritin for my allergies.", ["taking"]),
    ],
)
def test_status(finder, text, expected):
    assert [each["status"] for each in finder.medications(text)] == expected


@pytest.mark.parametrize("frequency", ["each morning and evening", "every morning and night"])
def test_both_times_of_day_are_kept(finder, frequency):
    assert finder.medications(f"I take Keppra {frequency}.")[0]["frequency"] == frequency


def test_status_shows_its_cue(finder):
    assert finder.medications("Well, I came off the Paxil.")[0]["cue"] == "came off the Paxil"


def test_a_drug_that_is_taken_back_is_dropped(finder):
    (found,) = finder.medications("I stopped Celexa, sorry, Celebrex.")
    assert (found["drug"], found["status"]) == ("Celebrex", "stopped")


def test_spans_need_no_drug(finder):
    text = "Two tablets left, I take them with meals"
    found = [(text[start:end], label) for start, end, label in finder.spans(text)]
    assert found == [("Two tablets", "DOSEAMT"), ("with meals", "TIME")]


def test_regression_on_the_cases_that_the_rules_were_tuned_on(finder):
    cases = case_sets()["development"]
    predicted = [finder.medications(case["text"]) for case in cases]
    for field in ("drug", "ingredient", "strength", "frequency", "status"):
        assert f1(cases, predicted, field) > 0.95, field


def test_drugs_far_apart_keep_their_offsets(finder):
    text = "İ said. " * 90 + "I take Zoloft 50 mg. " + "and so on " * 90 + "I stopped Lasix 20 mg."
    found = finder.medications(text)
    assert [text[slice(*each["offsets"]["strength"])] for each in found] == ["50 mg", "20 mg"]


PIECES = (
    "aspirin|Zoloft|iron|vitamin d|hctz|10 mg|twenty|5|twice a day|for|since may|a week|not|stopped"
    "|sorry|and|I take|my wife|are you|.|,|?|-|/|\n|§|#|~|@|İ|’|'|n't"
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from(["", " ", " "]))))
def test_any_text_gives_ordered_spans_and_true_offsets(finder, pieces):
    text = "".join(piece + space for piece, space in pieces)
    edges = [edge for span in finder.spans(text) for edge in span[:2]]
    assert edges == sorted(edges)
    for found in finder.medications(text):
        assert found["status"] in STATUSES
        assert text[found["start"] : found["end"]] == found["drug"]
        assert all(text[a:b] == found[name] for name, (a, b) in found["offsets"].items())
