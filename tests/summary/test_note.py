"""Regression tests of what a note holds, and where."""

import pytest

import talkturn
from talkturn import Turn

ROUTINE = [
    "Any fevers or chills?",
    "Have you had any nausea or vomiting?",
    "Any abdominal pain?",
    "Any night sweats?",
    "Have you noticed any rashes or changes in your skin?",
    "Any headaches or dizziness?",
    "Have you had any diarrhea or constipation?",
    "Any runny nose or sore throat?",
    "Have you had any numbness or tingling in your arms or legs?",
    "Any joint pain or muscle aches?",
    "Have you lost any weight recently without trying?",
    "Any burning or blood when you pass urine?",
    "Have you had any changes in your vision or hearing?",
    "Have you been around anyone who has been sick recently?",
    "Any wheezing or cough?",
    "Have you had any surgeries or hospital stays in the past?",
    "Any family history of diabetes or cancer?",
    "Do you drink any alcohol during the week?",
    "Have you traveled anywhere outside the country recently?",
    "Any muscle weakness in your arms or legs?",
    "Do you have any allergies to medications?",
    "Do you smoke cigarettes or have you ever smoked?",
    "Have you had any trauma or falls recently?",
    "Any swelling in your legs or ankles?",
    "Have you had any back pain or neck pain?",
    "Any trouble swallowing or heartburn?",
    "Have you noticed any blood in your stool?",
    "Any ear pain or nasal congestion?",
]
DENIALS = [text for question in ROUTINE for text in (question, "No, nothing like that.")]


def turns_of(texts):
    return [Turn(("doctor", "patient")[index % 2], text) for index, text in enumerate(texts)]


def sections_of(doc):
    sections = {}
    for line in doc._.summary:
        sections[line["section"]] = f"{sections.get(line['section'], '')} {line['text']}".strip()
    return sections


@pytest.fixture(scope="module")
def no_facts():
    return talkturn.load("sm", exclude=["talkturn_facts"])


@pytest.mark.parametrize("with_facts", [True, False])
@pytest.mark.parametrize(
    ("texts", "has", "lacks"),
    [
        (
            [
                "What can I do for you?",
                "I keep getting winded, so I thought I'd better come.",
                *DENIALS,
            ],
            ["winded"],
            [],
        ),
        (
            [
                "What's the trouble?",
                "My chest has been tight for an hour.",
                *DENIALS,
                "Any street drugs?",
                "Cocaine, on Saturday.",
            ],
            ["cocaine"],
            [],
        ),
        (
            [
                "What's the trouble?",
                "A sore head since Monday.",
                *DENIALS,
                "If you get a high temperature or, the headache is getting worse, or "
                "you develop a stiff neck or anything like that. "
                "Then you'd need to ring us at once.",
                "OK.",
            ],
            ["ring us"],
            [],
        ),
        (
            [
                "Right, a couple of questions about your social history. Who is at home with you?",
                "My sister.",
            ],
            ["sister"],
            ["couple of questions"],
        ),
        (
            [
                "Do you have a blood pressure machine at home, where you check your readings?",
                "Sorry?",
                "A machine for your blood pressure.",
                "No, I don't.",
            ],
            [],
            ["Sorry?"],
        ),
    ],
)
def test_what_decides_outlasts_routine_denials(summarize, no_facts, with_facts, texts, has, lacks):
    if with_facts:
        doc = summarize(turns_of(texts))
    else:
        doc = no_facts(talkturn.make_doc(no_facts, talkturn.Conversation("", turns_of(texts))))
    text = " ".join(sections_of(doc).values()).lower()
    assert text
    assert [word for word in has + lacks if word.lower() in text] == has


def test_a_visit_is_a_note(summarize, example):
    doc = summarize(example("checkup"))
    sections = sections_of(doc)
    assert list(sections) == [
        "Complaint",
        "Symptoms",
        "History and lifestyle",
        "Allergies",
        "Medications",
        "Examination and results",
        "Assessment and plan",
        "Safety advice",
    ]
    assert "knee" in sections["Complaint"]
    assert "two months" in sections["Complaint"]
    assert "penicillin (a rash) [15]" in sections["Allergies"]
    assert "lisinopril 20 mg daily (increased from 10 mg) [13,44]" in sections["Medications"]
    assert "please stop the ibuprofen" in sections["Assessment and plan"]
    assert "hurting yourself" in sections["Safety advice"].partition("If that ever changes")[0]
    assert "hurting yourself" not in sections["Symptoms"]
    assert "rash" not in sections["Symptoms"]
    assert "Good morning" not in " ".join(sections.values())


def test_a_short_note_keeps_allergies_and_medicines_first(summarize, example):
    sections = sections_of(summarize(example("checkup"), words=80))
    assert {"Complaint", "Allergies", "Medications", "Assessment and plan"} <= set(sections)


def test_denials_are_one_list_after_the_positives(summarize):
    texts = ["Any fever?", "No.", "Any cough?", "Yes.", "Any wheeze?", "No."]
    lines = summarize(turns_of(texts))._.summary
    assert "cough [3]" in lines[0]["text"]
    assert lines[-1] == {
        "section": "Symptoms",
        "text": "Denied: fever [1], wheeze [5]",
        "turns": [0, 1, 4, 5],
        "speaker": None,
        "role": None,
    }


def test_counselling_has_its_own_sections(alone):
    said = {
        "The behaviour": ("neutral", "I drink six beers a night."),
        "Reasons for change": ("change", "I want to see my daughter grow up healthy."),
        "Reasons against change": ("sustain", "The pub is where all my old friends meet."),
        "What was agreed": ("change", "I will stop buying beer for the house."),
    }
    doc = alone("".join(f"Counsellor: Go on.\nClient: {text}\n" for _, text in said.values()))
    doc._.mi = {"counselling": True}
    for turn, (behaviour, text) in zip(list(doc.spans["turns"])[1::2], said.values(), strict=True):
        turn._.utterances = [{"start_char": 0, "end_char": len(text), "behaviour": behaviour}]
    assert sections_of(alone.get_pipe("talkturn_summarizer")(doc)) == {
        section: f'The patient reports: "{text}"' for section, (_, text) in said.items()
    }


def test_who_the_patient_is_stays_out_of_the_note(summarize):
    texts = ["What is your address?", "I live at 4 Mill Lane, Leeds.", "Any cough?", "Yes."]
    assert "Mill" not in " ".join(sections_of(summarize(turns_of(texts))).values())


def test_a_quotation_must_add_to_the_lists(summarize):
    doc = summarize(turns_of(["What brings you in?", "I've had a cough for three weeks."]))
    assert [line["text"] for line in doc._.summary] == ["Chief complaint: cough (for 3 weeks) [1]"]


def test_a_warning_keeps_the_symptoms_that_it_points_to(summarize):
    warning = "Bear in mind the fever and the vomiting. If you have any of those, give me a call."
    doc = summarize(turns_of([*DENIALS, warning, "OK."]), words=60)
    assert sections_of(doc)["Safety advice"] == f'Clinician: "{warning}"'
