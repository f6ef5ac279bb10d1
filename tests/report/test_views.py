import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

import talkturn
from talkturn.report.findings import medications
from talkturn.report.frames import to_frames
from talkturn.report.highlights import Mark, highlight
from talkturn.report.note import note_sections, plain_note
from talkturn.report.notebook import show_docs_in_notebook
from talkturn.report.records import read_records, to_json, to_record
from talkturn.report.terminal import TerminalView
from talkturn.transcript import set_column


def test_what_no_component_gave_is_null():
    record = json.loads(to_json(to_record(talkturn.blank()("Doctor: Hello."))))
    assert [record[name] for name in ("phq9", "summary", "mi")] == [None] * 3
    known = {name: value for name, value in record["turns"][0].items() if value}
    assert known == {"speaker": "Doctor", "role": "clinician", "text": "Hello."}
    assert record["turns"][0]["medications"] is record["turns"][0]["change_talk_next"] is None


def test_a_saved_doc_gives_the_same_record(make_visit):
    doc = make_visit()
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (again,) = DocBin().from_bytes(saved).get_docs(doc.vocab)
    assert to_json(to_record(again)) == to_json(to_record(doc))


def test_a_file_name_that_is_no_text(make_visit):
    assert to_record(make_visit("caf\udce9"))["id"] == r"caf\udce9"


def test_other_json_is_not_read_as_results(tmp_path):
    (tmp_path / "results.jsonl").write_text('{"format": 1, "turns": []}\n{"text": "hello"}\n')
    with pytest.raises(talkturn.InputError, match="line 2"):
        list(read_records(tmp_path))


def test_frames(make_visit):
    pytest.importorskip("pandas")
    doc = make_visit()
    set_column(doc, "columns", [{"site": "north", "Code": "Q"}] * 6)
    doc._.intent = {"intent": "refill"}
    frames = to_frames([doc, talkturn.blank()("Doctor: Hello.")])
    conversations, turns = frames["conversations"], frames["turns"]
    assert conversations["conversation_id"].tolist() == ["visit", "1"]
    assert conversations.loc[0, ["turns", "seconds", "phq9_sleep"]].tolist() == [6, 60, "present"]
    assert conversations.loc[1, ["seconds", "medication_mentions", "phq9_sleep"]].isna().all()
    assert conversations.loc[0, "intent"] == "refill"
    assert turns.loc[0, ["code", "input_Code", "site"]].tolist() == ["question", "Q", "north"]
    assert frames["medications"].loc[0, ["turn", "ingredient"]].tolist() == [1, "sertraline"]
    assert frames["phq9_evidence"].loc[0, "question"] == "How are you sleeping?"
    assert all(frame.empty for frame in to_frames([]).values())


def test_the_terminal_leads_with_the_note(make_visit):
    record = to_record(make_visit())
    lines = TerminalView(width=60, transcript=True).render(record).splitlines()
    assert lines[2] == "! Thoughts of death or self-harm: present [2, 3]"
    assert lines[4:7] == ["Note (numbers are turns)", "  Plan", "  - Wants to stop. [4, 5]"]
    assert max(map(len, lines)) <= 70
    text = " ".join(" ".join(lines).split())
    assert text.endswith("Patient: I want to stop drinking. [change]")
    assert "taking sertraline (Zoloft): 50 mg, daily [1]" in text
    assert "Low mood" in text
    assert "stop drinking" not in TerminalView().render(record)


def test_the_terminal_shows_faint_signs_as_something_to_check(make_visit):
    record = to_record(make_visit())
    for finding in (record["phq9"]["suicide"], *record["phq9"]["suicide"]["evidence"]):
        finding["status"] = "unclear"
    record["notices"] = [{"turn": 1, "message": "A speaker was guessed."}]
    lines = TerminalView(colour=False).render(record).splitlines()
    assert lines[2].startswith("? To check")
    assert lines[3] == "Notice: A speaker was guessed. [1]"
    assert "unclear" not in "".join(lines)


def test_a_note_keeps_each_citation_in_its_place(make_visit):
    record = to_record(make_visit())
    text = 'Denied: fever [0], wheeze [2, 3]; "I take Zoloft [7]" [1]'
    record["summary"] = [{"section": "Symptoms", "text": text, "turns": [0, 1, 2, 3]}]
    assert plain_note(note_sections(record)) == f"Symptoms\n- {text}"


def test_a_dosage_says_nothing_twice(make_visit):
    record = to_record(make_visit())
    record["turns"][1]["medications"][0] |= {
        "frequency": "daily as needed",
        "necessity": "as needed",
    }
    assert medications(record)[0].detail == "50 mg, daily as needed"


def test_text_cannot_steer_the_terminal(make_visit):
    controls = "\x1b[2J\x07\x9b\r\x08\u202e"
    text = TerminalView(transcript=True).render(to_record(make_visit(controls, suffix=controls)))
    assert text.replace("\n", "").isprintable()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("a<&\"' ", min_size=9), st.lists(st.sets(st.integers(0, 9), min_size=2, max_size=2)))
def test_highlights_cover_their_marks_and_keep_the_text(text, ranges):
    marks = [Mark(*sorted(ends), "drug", "<note>") for ends in ranges]
    pieces = [html.unescape(piece) for piece in re.split("<[^>]*>", str(highlight(text, marks)))]
    assert "".join(pieces) == text
    drawn = [bool(place % 2) for place, piece in enumerate(pieces) for _ in piece]
    assert drawn == [any(m.start <= at < m.end for m in marks) for at in range(len(text))]


def test_ipython_shows_a_doc_as_its_page(make_visit, monkeypatch):
    ipython = pytest.importorskip("IPython")
    from IPython.core.formatters import DisplayFormatter

    shell = type("Shell", (), {"display_formatter": DisplayFormatter()})
    monkeypatch.setattr(ipython, "get_ipython", lambda: shell)
    show_docs_in_notebook()
    doc = make_visit()
    assert "Zoloft" in shell.display_formatter.format(doc)[0]["text/html"]
    assert "text/html" not in shell.display_formatter.format(type(doc)(doc.vocab, ["Hi"]))[0]
