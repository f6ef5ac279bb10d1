"""Speech as a note's prose. None means that it stays a quotation."""

import pytest

from talkturn.summary.figures import with_figures
from talkturn.summary.reporting import (
    HE,
    SHE,
    THEY,
    patient_pronouns,
    report_clinician,
    report_patient,
)


@pytest.mark.parametrize(
    ("said", "pronouns", "written"),
    [
        ("I take it when I can't sleep.", HE, "The patient takes it when he cannot sleep."),
        (
            "I don't worry, and I never miss it.",
            SHE,
            "The patient does not worry, and she never misses it.",
        ),
        ("I was sick when I was away.", THEY, "The patient was sick when they were away."),
        ("It's in my left knee.", SHE, "The patient reports that it is in her left knee."),
        ("It's helped my back.", HE, "The patient reports that it's helped his back."),
        ("My father had it when he was my age.", HE, None),
        ("I did what you told me.", HE, None),
        ("I crochet a lot.", SHE, None),
        ("I get dizzy and feel sick.", SHE, None),
        ("I go, I need to go.", SHE, None),
    ],
)
def test_the_patient_is_reported_in_the_third_person(said, pronouns, written):
    assert report_patient(said, pronouns) == written


@pytest.mark.parametrize(
    ("said", "pronouns", "written"),
    [
        ("I'm gonna refer you to physio.", SHE, "We will refer her to physio."),
        ("I want you to rest your knee.", HE, "The patient should rest his knee."),
        ("I don't want you to drive.", HE, "I do not want him to drive."),
        ("I might order a scan if you get worse.", HE, "I might order a scan if he gets worse."),
        ("It will help you sleep.", THEY, "It will help the patient sleep."),
        ("You don't need antibiotics.", THEY, "The patient does not need antibiotics."),
        ("They will ring you.", THEY, None),
        ("I get pain in my shoulder.", HE, None),
    ],
)
def test_the_plan_is_in_note_style(said, pronouns, written):
    assert report_clinician(said, pronouns) == written


def test_findings_keep_their_negation():
    said = "On your heart exam, I don't hear any murmur."
    assert report_clinician(said, HE, examines=True) == "On heart examination, there is no murmur."


@pytest.mark.parametrize(
    ("opening", "pronouns"),
    [
        ("Jo is a 57-year-old male.", HE),
        ("Good morning, Mrs. Lee.", SHE),
        ("Good morning, Jo.", THEY),
        ("Jo is a 9-year-old male.", THEY),
        ("Hello, Mr. and Mrs. Lee.", THEY),
    ],
)
def test_a_sex_is_never_guessed(opening, pronouns):
    assert patient_pronouns([opening]) is pronouns


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("seventy five milligrams for two to three weeks", "75 mg for 2 to 3 weeks"),
        ("a two out of six murmur", "a 2/6 murmur"),
        ("120 over 80", "120/80"),
        ("one twenty five milligrams", None),
        ("two point five milligrams", None),
        ("one and a half weeks", None),
        ("a hundred and twenty pounds", None),
        ("5 out of 6 days", None),
        ("one day I fell", None),
    ],
)
def test_only_plain_numbers_become_figures(said, written):
    assert with_figures(said) == (written or said)


def test_a_fragment_with_no_verb_stays_a_quotation():
    assert report_patient("My knee, mainly.", THEY) is None
    assert report_patient("My knee hurts.", THEY) == "The patient's knee hurts."
