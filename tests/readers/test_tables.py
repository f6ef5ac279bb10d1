import csv
import datetime
import io
import json
import tracemalloc

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn import InputError, Turn
from talkturn.readers import read, read_table

TWO_TURNS = [("Doctor", "How much, roughly?"), ("Patient", "Ten.")]


@pytest.mark.parametrize(
    "text",
    [
        'speaker,text\nDoctor,"How much, roughly?"\nPatient,Ten.',
        'Speaker, Text\nDoctor, "How much, roughly?"\n\n,\nPatient , Ten. \n',
        "sep=;\nINTERLOCUTOR;Utterance Text\nDoctor;How much, roughly?\nPatient;Ten.",
        "Study 4\nSpeaker\tDr Lee\n\nspeaker\tvalue\nDoctor:\tHow much, roughly?\nPatient\tTen.",
        "Visit;;;\nrole;message;;\nDoctor;How\xa0much, roughly?;;\nPatient;Ten.;;",
        "|who|text\n0|Doctor|How much, roughly?\n|who|text\n1|Patient|Ten.",
        "utterance;speaker;content\n1;Doctor;How much, roughly?\n2;Patient;Ten.",
        "start;speaker;text\ns;;\n1;Doctor;How much, roughly?\n2;Patient;Ten.\nTotal;;",
    ],
)
@pytest.mark.parametrize("name", ["visit.csv", "visit.txt"])
def test_tables_as_people_save_them(text, name, write, said):
    assert said(write(name, text)) == TWO_TURNS


def test_a_quote_in_unquoted_tab_separated_text_is_speech(write, said):
    path = write("a.tsv", 'speaker\ttext\nP\t"Rest" she said\nD\t"Oh\nP\tYes')
    assert said(path) == [("P", '"Rest" she said'), ("D", '"Oh'), ("P", "Yes")]


def test_a_table_of_one_column_keeps_its_commas(write):
    table = read_table(write("a.csv", 'Messages\ntext\nYes, thanks\n"No, sorry"\nOh, no; why'))
    assert [cells["text"] for _, cells in table] == ["Yes, thanks", "No, sorry", "Oh, no; why"]


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ('speaker,text\nD,"a\nb"\nP,secret, really', "more cells", 4),
        ('speaker,text\nD,a\nP,"secret\nD,b', "quoted cell", 3),
        ("Sam,secret\nAnn,b", "no 'text' column", 1),
        ("speaker,text\n", "empty", None),
    ],
)
def test_faults_give_the_line_and_no_speech(text, cause, line, write, refusal):
    error = refusal(write("a.csv", text))
    assert cause in error.cause
    assert error.line == line
    assert "secret" not in str(error)


def test_times_roles_and_other_columns_carry_through(write):
    text = "speaker;role;Start (s);end_ms;site\nAnn;Nurse;1,5;2500;A\nBob;boss;soon;;'=B"
    assert next(read(write("a.csv", text), require_text=False)).turns == [
        Turn("Ann", "", 1.5, 2.5, "clinician", {"site": "A"}),
        Turn("Bob", "", columns={"role": "boss", "Start (s)": "soon", "site": "=B"}),
    ]


def test_dates_count_from_the_first_message(write):
    path = write("a.csv", "time,text\n2024-03-01 23:59:00,a\n2024-03-02 00:01:30,b")
    assert [turn.start for turn in next(read(path)).turns] == [0, 150]


def test_options_name_unusual_columns(write, refusal):
    path = write("a.csv", "Export\nK,W,Utt,MISC\n7,D,Hello.,q")
    options = {"speaker_column": "w", "conversation_column": "k", "required_columns": ["misc"]}
    [conversation] = read(path, text_column="utt", **options)
    assert (conversation.id, conversation.turns) == (
        "7",
        [Turn("D", "Hello.", columns={"misc": "q"})],
    )
    assert "no column 'words'" in refusal(path, text_column="words", **options).cause


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("conversation_id,speaker,text\na,D,x\n,P,x\nb,D,x\n,P,x", {"a": 2, "b": 2}),
        ("id,speaker,text\n1,D,x\n1,P,x\n2,P,x\n2,D,x", {"1": 2, "2": 2}),
        ("id,speaker,text\n1,D,x\n2,P,x\n3,D,x", {"table": 3}),
        ("participant_id,speaker,text\n1,D,x\n2,P,x\n1,D,x", {"table": 3}),
        ("patient_id,session,speaker,text\na,1,D,x\na,1,P,x\nb,1,P,x", {"a/1": 2, "b/1": 1}),
        ("patient_id,session,speaker,text\na,1,D,x\na,1,P,x\nb,2,P,x", {"1": 2, "2": 1}),
        (
            'encounter_id,dialogue\nE1,"[doctor] hi\n[patient] hi"\nE2,[doctor] hi',
            {"E1": 2, "E2": 1},
        ),
    ],
)
def test_what_tells_conversations_apart(text, sizes, write):
    assert {talk.id: len(talk.turns) for talk in read(write("table.csv", text))} == sizes


def save_workbook(path, sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook(tmp_path):
    rows = [
        ["Coded visits"],
        [],
        ["Visit", "Speaker", "Text", "Start"],
        [1.0, "D", "How many?", datetime.time(0, 1, 5)],
        [1, "P", 40, datetime.timedelta(seconds=66.5), None, "check"],
    ]
    path = save_workbook(tmp_path / "a.xlsx", {"Codebook": [["code", "meaning"]], "Turns": rows})
    [conversation] = read(path)
    assert conversation.id == "1"
    assert conversation.turns == [
        Turn("D", "How many?", 65),
        Turn("P", "40", 66.5, columns={"column_6": "check"}),
    ]
    assert [row.line for row in read_table(path)] == [4, 5]


def test_no_sheet_is_lost(tmp_path):
    rows = [["speaker", "text"], ["D", "Hello."]]
    path = save_workbook(tmp_path / "a.xlsx", {"May": rows, "June": rows})
    assert [talk.id for talk in read(path)] == ["a/May", "a/June"]
    assert read_table(path, sheet="june").sheet == "June"
    with pytest.raises(InputError, match="--sheet"):
        read_table(path)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_rows_under_either_suffix(name, write, said):
    rows = [{"Speaker": speaker, "Text": text} for speaker, text in TWO_TURNS]
    assert said(write(name, json.dumps(rows, indent=1))) == TWO_TURNS
    assert said(write(name, "\n\n".join(map(json.dumps, rows)))) == TWO_TURNS
    assert said(write(name, json.dumps({"id": "v", "segments": [], "turns": rows}))) == TWO_TURNS


def test_half_a_character_in_json_is_replaced(write, said):
    assert said(write("a.jsonl", '{"speaker": "P", "text": "Hi \\ud83d"}')) == [("P", "Hi ?")]


def test_dataframe():
    pandas = pytest.importorskip("pandas")
    columns = {"conversation_id": [1, 2, 1], "speaker": ["D", "P", None], "text": ["a", None, "b"]}
    frame = pandas.DataFrame({**columns, "start": [0.5, None, 2]}).set_index("conversation_id")
    assert [(talk.id, talk.turns) for talk in read(frame)] == [
        ("1", [Turn("D", "a", 0.5), Turn("D", "b", 2)]),
        ("2", [Turn("P", "")]),
    ]


PIECES = [
    "text",
    "speaker",
    "Patient: no",
    "café’s",
    ",",
    ";",
    "\t",
    "|",
    '"',
    "\n",
    " ",
    "NA",
    "0",
]
ROWS = st.tuples(
    st.sampled_from("abc"),
    st.sampled_from(["D", "P", "Okoro, Ada"]),
    st.lists(st.sampled_from(PIECES), max_size=4).map(lambda pieces: "".join(pieces).strip()),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(ROWS, min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Export"], []]]),
)
def test_each_row_is_one_turn_of_its_conversation(
    tmp_path_factory, rows, separator, encoding, title
):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [*title, ["Conversation ID", "speaker", "TEXT"], *rows]
    )
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    expected = {}
    for name, speaker, words in rows:
        expected.setdefault(name, []).append(Turn(speaker, words))
    assert [(talk.id, talk.turns) for talk in read(path)] == list(expected.items())


def test_a_large_shuffled_table_is_not_held_in_memory(write):
    rows = "".join(f"{row % 500},P,{'word ' * 300}\n" for row in range(10_000))
    path = write("large.csv", f"conversation_id,speaker,text\n{rows}0,P,caf\xe9", "cp1252")
    assert next(read(path)).turns[-1].text == "café"
    tracemalloc.start()
    turns = sum(len(talk.turns) for talk in read(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert turns == 10_001
    assert peak < len(rows) / 2
