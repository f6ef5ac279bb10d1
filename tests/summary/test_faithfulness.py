"""Properties of whole summaries, on conversations drawn from known parts."""

import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn import Turn

# What the doctor says, and the reply.
PARTS = [
    ("Do you, um, smoke cigarettes?", "No, I, uh, never have."),
    ("How much alcohol do you drink?", "About 14 units a week."),
    ("Any chest pain?", "Yes, when I climb stairs."),
    ("Okay, and are you taking the metformin?", "Yeah, 500 mg twice a day."),
    ("Have you had any fever?", "Not since Monday."),
    ("How are you sleeping?", "I can't sleep more than 4 hours."),
    ("Any allergies?", "No."),
    ("What brings you in?", "My, um, my left knee has hurt for 3 weeks."),
    ("Your lungs are clear and I don't hear any wheezing.", "Okay."),
    ("So, um, I want to start lisinopril 2.5 mg once a day.", "Mm-hmm."),
]
SUICIDE = [
    ("Have you had thoughts of killing yourself?", "Yes, um, most nights."),
    ("Any thoughts of hurting yourself?", "I'd rather not say."),
    ("Is there anything else?", "I think about ending my life."),
]
KEPT = re.compile(r"\b(?:\d[\d.]*\d|\d|no|not|never|\w+n't|twice|once|mg)\b")
quickly = settings(derandomize=True, max_examples=60, deadline=None)
visits = st.lists(st.sampled_from(PARTS), min_size=1, max_size=12)
budgets = st.integers(1, 120)
focuses = st.sampled_from(["visit", "phq9"])


def turns_of(parts, plain):
    said = [text for part in parts for text in part]
    if plain:
        said = [re.sub(r"[,.?](?!\d)", "", text.lower()) for text in said]
    return [Turn(("Doctor", "Patient")[index % 2], text) for index, text in enumerate(said)]


def words_of(text):
    return re.findall(r"[\w'-]+(?:\.\d+)?", text.lower())


def quotations(line):
    return re.findall(r'"([^"]*)"', line["text"])


@quickly
@given(visits, budgets, focuses, st.booleans())
def test_every_line_is_what_was_said_in_one_exchange(summarize, parts, words, focus, plain):
    turns = turns_of(parts, plain)
    summary = summarize(turns, words=words, focus=focus)._.summary
    assert sum(len(line["text"].split()) for line in summary) <= words
    for line in (line for line in summary if line["speaker"] and not quotations(line)):
        # Prose keeps every number and negation of the sentences that it reports.
        source = " ".join(turns[turn].text for turn in line["turns"]).lower()
        assert line["speaker"] == turns[line["turns"][-1]].speaker
        assert set(re.findall(r"\d+", line["text"])) <= set(re.findall(r"\d+", source))
        assert ("wheez" in line["text"]) == bool(re.search("(no|not hear any) wheez", line["text"]))
    for line in filter(quotations, summary):
        cited = [turns[turn] for turn in line["turns"]]
        source = " ".join(turn.text for turn in cited).lower()
        quoted = " ".join(quotations(line)).lower()
        remaining = iter(words_of(source))
        assert all(word in remaining for word in words_of(quoted))
        assert not {"um", "uh"}.intersection(words_of(quoted))
        assert line["speaker"] == cited[-1].speaker
        assert line["role"] in line["text"].lower()
        if line["text"].startswith("Asked"):
            # An answer directly follows its question, and loses nothing that counts.
            assert line["turns"][0] % 2 == 0
            assert line["turns"][-1] == line["turns"][-2] + 1
            assert KEPT.findall(quoted) == KEPT.findall(source)
    for line in (line for line in summary if not line["speaker"]):
        assert set(map(int, re.findall(r"\d+(?=[,\d]*\])", line["text"]))) <= set(line["turns"])


@quickly
@given(visits, st.sampled_from(SUICIDE), st.integers(0, 12), budgets, focuses, st.booleans())
def test_suicide_evidence_is_always_first(summarize, parts, part, place, words, focus, plain):
    doc = summarize(
        turns_of([*parts[:place], part, *parts[place:]], plain), words=words, focus=focus
    )
    found = doc._.phq9["suicide"]
    assert found["status"] in ("present", "unclear")
    urgent = [each["turns"] for each in found["evidence"] if each["status"] != "denied"]
    section = "Suicide and self-harm" if found["status"] == "present" else "To check"
    lines = [line for line in doc._.summary if line["section"] != "Complaint"]
    assert lines[0]["section"] == section
    assert found["status"] == "unclear" or doc._.summary[0] is lines[0]
    cited = {
        turn for line in lines if line["section"] in (section, "To check") for turn in line["turns"]
    }
    assert all(cited.issuperset(turns) for turns in urgent)


def test_evidence_that_no_statement_holds_is_still_quoted(alone):
    doc = alone("Doctor: You have thought of suicide.\nPatient: Mm-hmm.\nDoctor: Let's talk more.")
    question = {"turn": 0, "start": 0, "end": 28}
    evidence = {"status": "unclear", "turn": 1, "start": 0, "end": 7, "question": question}
    doc._.phq9 = {"suicide": {"evidence": [evidence]}}
    line = alone.get_pipe("talkturn_summarizer")(doc)._.summary[0]
    assert line["text"] == 'Told "You have thought of suicide." Patient: "Mm-hmm."'
    assert (line["section"], line["turns"]) == ("To check", [0, 1])


def test_it_is_never_quoted_without_what_it_stands_for(alone):
    text = "Patient: I take metformin. I saw a film. It gave me severe nausea and abdominal pain."
    for words in range(5, 25):
        with patch.object(alone.get_pipe("talkturn_summarizer"), "words", words):
            summary = " ".join(line["text"] for line in alone(text)._.summary)
        assert "nausea" not in summary or "film. It gave" in summary
    assert "nausea" in summary


def test_a_disclosure_comes_before_a_denial_and_is_quoted_on(alone):
    doc = alone(
        "Doctor: Any thoughts of suicide?\nPatient: No.\nDoctor: Tell me about work.\n"
        "Patient: I want to die. I have not done anything."
    )
    question = {"turn": 0, "start": 0, "end": 24}
    denial = {"status": "denied", "turn": 1, "start": 0, "end": 3, "question": question}
    disclosure = {"status": "present", "turn": 3, "start": 0, "end": 14, "question": None}
    doc._.phq9 = {"suicide": {"evidence": [denial, disclosure]}}
    lines = alone.get_pipe("talkturn_summarizer")(doc)._.summary
    assert [line["turns"][-1] for line in lines] == [3, 1]
    assert lines[0]["text"].endswith('"I want to die. I have not done anything."')
    assert {line["section"] for line in lines} == {"Suicide and self-harm"}
