import json

import pytest

from talkturn.readers import read


def sizes(path):
    return {talk.id: len(talk.turns) for talk in read(path)}


@pytest.mark.parametrize("column", ["participant", "MRN", "Pat ID", "case", "audio_file", "pid"])
def test_any_name_for_the_patient(column, write):
    text = f"{column},speaker,text\na,D,x\na,P,x\nb,D,x\nb,P,x"
    assert sizes(write("t.csv", text)) == {"a": 2, "b": 2}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("patient_id,speaker,text\na,D,x\n,P,x\nb,D,x\n,P,x", {"a": 2, "b": 2}),
        ("patient_id,text\na,x\na,x\nb,x", {"a": 2, "b": 1}),
        ("visit,file,speaker,text\n1,a,D,x\n1,a,P,x\n1,b,D,x\n1,b,P,x", {"a/1": 2, "b/1": 2}),
        ("study_id,mrn,speaker,text\nS,a,D,x\nS,a,P,x\nS,b,D,x\nS,b,P,x", {"a": 2, "b": 2}),
        ("mrn,speaker,text\na,D,x\na,P,x", {"t": 2}),
        ("record_id,speaker,text\n1,D,x\n2,P,x\n3,D,x", {"t": 3}),
        ("participant,role,text\n,D,x\na,P,x\nb,P,x\n,D,x\na,P,x", {"t": 5}),
    ],
)
def test_only_patients_and_records_part_conversations(text, expected, write):
    assert sizes(write("t.csv", text)) == expected


def test_patients_whose_rows_cannot_be_told_apart_are_refused(write, refusal):
    error = refusal(write("t.csv", "patient_id,speaker,text\n,D,x\na,P,x\n,D,x\nb,P,x"))
    assert "several patients" in error.cause
    assert error.line == 5


def test_prefixes_in_a_column_of_text(write, said):
    path = write("t.csv", "text\nDoctor: Any pain?\nPatient: No.")
    assert said(path) == [("Doctor", "Any pain?"), ("Patient", "No.")]


@pytest.mark.parametrize(
    ("first", "expected"),
    [("Any pain?", [("A", "Any pain?"), (None, "Ten.")]), ("Take", [("A", "Take Ten.")])],
)
def test_a_segment_with_no_speaker_joins_only_its_sentence(first, expected, write, said):
    segments = [{"text": first, "speaker": "A"}, {"text": "Ten."}]
    assert said(write("t.json", json.dumps({"segments": segments}))) == expected
