import json
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.errors import TalkturnError
from talkturn.facts.vocabulary import bundled_concepts
from talkturn.transcript import get_column


def only(found, kind):
    (fact,) = (each for each in found if each["kind"] == kind)
    return fact


def test_a_later_correction_wins_and_both_turns_are_cited(facts):
    found = facts(
        "Any fever?", "No.", "Do you smoke?", "No. Actually, I did have a fever on Monday."
    )
    fever = only(found, "symptom")
    assert (fever["status"], fever["turns"]) == ("present", [0, 1, 3])


def test_the_complaint_takes_its_details_from_the_questions_about_it(facts):
    found = facts(
        *("What brings you in?", "I keep getting winded."),
        *("When did it start?", "About three months ago."),
        *("Any cough?", "Yes."),
    )
    assert [(each["name"], each["complaint"], each["detail"]) for each in found] == [
        ("shortness of breath", True, "About three months ago"),
        ("cough", False, None),
    ]
    assert (found[0]["said"], found[0]["turns"]) == ("winded", [1, 3])


@pytest.mark.parametrize(
    ("lines", "kind", "details"),
    [
        (
            ("Any allergies?", "Codeine.", "What happens?", "Hives."),
            "allergy",
            {"reaction": "Hives"},
        ),
        (
            ("Do you smoke?", "Yes.", "How much?", "A pack a day."),
            "social",
            {"amount": "A pack a day"},
        ),
        (("Any family history?", "My aunt has lupus."), "family", {"relative": "aunt"}),
        (("I'll see you in two weeks.",), "order", {"when": "in two weeks"}),
        (
            ("Hello.", "I take Zestril 10 mg daily.", "Let's increase the lisinopril to 20 mg."),
            "medication",
            {
                "dose": "20 mg",
                "previous_dose": "10 mg",
                "frequency": "daily",
                "change": "increased",
            },
        ),
        (
            ("Hello.", "I take Zestril 10 mg.", "Let's increase the lisinopril."),
            "medication",
            {"previous_dose": "10 mg", "change": "increased"},
        ),
    ],
)
def test_details_are_the_speakers_words(facts, lines, kind, details):
    assert only(facts(*lines), kind)["details"] == details


def test_advice_keeps_its_condition_with_its_instruction(facts):
    advice = "If you get a high temperature or a stiff neck. Then you'd need to ring us at once."
    assert only(facts(advice, "OK."), "advice")["detail"] == advice


def test_red_flags(facts):
    found = facts("Any street drugs?", "Cocaine, on Saturday.", "Any cough?", "Yes.")
    assert [each["name"] for each in found if each["red_flag"]] == ["cocaine"]


def test_added_concepts_are_saved(make_nlp, tmp_path):
    nlp, text = make_nlp(), "Doctor: Any brain zaps?\nPatient: No, but I'm puggled."
    assert nlp(text)._.facts == []
    nlp.get_pipe("talkturn_facts").add_concept("brain zaps", red_flag=True)
    nlp.get_pipe("talkturn_facts").add_concept("fatigue", ["puggled"])
    nlp.to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        found = [(each["name"], each["status"], each["red_flag"]) for each in copy(text)._.facts]
        assert found == [("brain zaps", "denied", True), ("fatigue", "present", False)]


@pytest.mark.parametrize(
    ("name", "options"), [("x", {"kind": "order"}), (" ", {}), ("x", {"phrases": ["?"]})]
)
def test_a_bad_concept_is_refused(make_nlp, name, options):
    with pytest.raises(TalkturnError, match="concept"):
        make_nlp().get_pipe("talkturn_facts").add_concept(name, **options)


def test_it_works_without_the_medication_component():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_facts")
    assert [each["name"] for each in nlp("Patient: I have a cough.")._.facts] == ["cough"]


def test_every_pair_in_the_vocabulary_is_made_of_known_parts():
    concepts = bundled_concepts()
    places = {each.name for each in concepts if each.section in ("sites", "functions")}
    complaints = {each.name for each in concepts if each.section in ("complaints", "qualities")}
    pairs = [phrase.split("+") for each in concepts for phrase in each.phrases if "+" in phrase]
    assert len(pairs) > 50
    assert [pair for pair in pairs if pair[0] not in places or pair[1] not in complaints] == []


PIECES = (
    "\nDoctor: |\nPatient: |\nMother: |any|no|yes|my|knee|pain|in|or|fever|cough|blood|?|.|,|um|he"
    "|allergic to|penicillin|allergies|I take|Zoloft 5 mg|stop|I think|asthma|disease|'s|my dad has"
    "|if it gets worse|call us|order a|cbc|see you in a week|do you smoke|how is your|sleep|İ"
    "|[nods]"
    "|who lives with you|on exam|tenderness|pulse is 70|consistent with|inhaler"
    "|what do you do for work"
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=40))
def test_any_text_gives_facts_that_stand_once_and_quote_their_turns(nlp, pieces):
    doc = nlp("Doctor: " + " ".join(pieces))
    found, texts = doc._.facts, get_column(doc, "text")
    assert json.loads(json.dumps(found)) == found
    keys = [
        (each["kind"], each["name"]) for each in found if each["kind"] not in ("advice", "order")
    ]
    assert len(keys) == len(set(keys))
    for fact in found:
        cited = [texts[at["turn"]][at["start_char"] : at["end_char"]] for at in fact["evidence"]]
        assert all(cited)
        assert fact["turns"] == sorted({at["turn"] for at in fact["evidence"]})
        assert {fact["said"], *(v for k, v in fact["details"].items() if k != "change")} <= set(
            cited
        )
