"""Speech that could be dropped, doubled, reordered or given to the wrong speaker."""

from pathlib import Path

import docx
import openpyxl
import pytest

from talkturn.readers import read

TURNS = [("Doctor", "Any pain?"), ("Patient", "Yes, it hurts."), ("Doctor", "Where?")]


def messages(path):
    return " ".join(notice["message"] for talk in read(path) for notice in talk.notices)


def vtt(*cues):
    blocks = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    return "WEBVTT\nKind: captions\n\n" + "".join(blocks)


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<v D>Any pain?", "Yes.", "<v P>Here."], ["D", None, "P"]),
        (["<v D>Do you have", "any pain?", "<v P>Yes."], ["D", "P"]),
        (["D: Any pain?", "Yes.", "D: Where?"], ["D", None, "D"]),
        (["D: Hello.", "D: Sit down.", "I will.", "P: Thanks."], ["D", None, "P"]),
        (["D: Hello.", "Sit down.", "P: Thanks."], ["D", "P"]),
        ([">> D: Any pain?", ">> Yes.", "Here.", ">> D: I see."], ["D", None, "D"]),
        (["- Any pain\n- Yes"], [None, None]),
    ],
)
def test_a_cue_with_no_speaker(cues, expected, write, said):
    assert [speaker for speaker, _ in said(write("a.vtt", vtt(*cues)))] == expected


@pytest.mark.parametrize(
    "cues",
    [
        ["I have not", "I have not\nslept for", "slept for", "slept for\nthree days."],
        [" \nI<00:00.1><c> have not</c>", "I have not\n ", "I have not\nslept for three days."],
        ["I", "I have", "I have not slept", "I have not slept for three days."],
        ["I have not slept", "have not slept for three", "slept for three days."],
        ["<b>I have</b> not slept", "I have <b>not slept</b>", "for three days."],
    ],
)
@pytest.mark.parametrize("voice", ["", "<v P>", "P: "])
def test_repeated_captions_are_read_once(voice, cues, write, said):
    path = write("a.vtt", vtt(*(voice + cue.lstrip(" \n" if voice else "") for cue in cues)))
    assert said(path) == [("P" if voice else None, "I have not slept for three days.")]


def test_what_was_said_twice_stays(write, said):
    path = write(
        "a.vtt", vtt("<v P>I want to stop.", "<v P>I want to stop.", "<v D>I want to stop.")
    )
    assert said(path) == [("P", "I want to stop. I want to stop."), ("D", "I want to stop.")]


@pytest.mark.parametrize(
    ("rows", "expected", "notice"),
    [
        ("D,Well?\nP,Bad.\n,I give up.\nD,Oh.", ["D", "P", "P", "D"], "carried down"),
        ("D,Well?\n,Bad.\nD,Oh.", ["D", None, "D"], "no speaker"),
        ("D,Well?\nP,Bad.\n?,Very.", ["D", "P", None], "no speaker"),
        ("D,Well?\nP,Bad.\n,D: Oh.\n,[pause]", ["D", "P", "D", None], ""),
    ],
)
def test_a_blank_speaker_cell(rows, expected, notice, write, said):
    path = write("a.csv", f"speaker,text\n{rows}")
    assert [speaker for speaker, _ in said(path)] == expected
    assert notice in messages(path) if notice else not messages(path)


def table(column, values, order=(0, 1, 2)):
    rows = [f'{values[n]},{TURNS[n][0]},"{TURNS[n][1]}"' for n in order]
    return "\n".join([f"{column},speaker,text", *rows])


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("start", ["0", "60", "120"]),
        ("Start (ms)", ["0", "60000", "120000"]),
        ("sent_at", ["2024-03-01T10:00Z", "2024-03-01T11:01+01:00", "2024-03-01T10:02Z"]),
        ("Date", ["3/1/2024 11:59 AM", "3/1/2024 12:00 PM", "3/1/2024 12:01 PM"]),
        ("timestamp", ["31.03.2024 23:59", "01.04.2024 00:00", "01.04.2024 00:01"]),
        ("timestamp", ["1709287200000", "1709287260000", "1709287320000"]),
        ("date,time", ["2024-03-01,23:59:00", "2024-03-02,00:00:00", "2024-03-02,00:01:00"]),
        ("timestamp", ["45352.4166666667", "45352.4173611111", "45352.4180555556"]),
        ("when", [f'"March 1, 2024 10:0{n} AM"' for n in range(3)]),
        ("time", ["11:59 AM", "12:00 PM", "12:01 PM"]),
    ],
)
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1)])
def test_rows_are_read_in_order_of_time(order, column, values, write, said):
    path = write("a.csv", table(column, values, order))
    assert said(path) == TURNS
    assert [turn.start for turn in next(read(path)).turns] == [0, 60, 120]
    assert ("The rows" in messages(path)) == (order != (0, 1, 2))


def test_days_alone_order_messages_but_not_visits(write, said):
    assert said(write("a.csv", table("date", ["1/2/24", "1/3/24", "1/14/24"], (2, 1, 0)))) == TURNS
    path = write("a.csv", table("date", ["2024-03-02", "2024-03-02", "2024-03-01"]))
    assert (said(path), "several dates" in messages(path)) == (TURNS, True)


def test_rows_numbered_backwards(write, said):
    assert said(write("a.csv", table("message_id", "123", (2, 1, 0)))) == TURNS


def test_times_that_start_again_have_a_notice(write):
    path = write("a.csv", "start,speaker,text\n0,D,a\n5,P,b\n0,D,c\n4,P,d")
    assert [notice["turn"] for notice in next(read(path)).notices] == [2]


@pytest.mark.parametrize(
    ("column", "count", "is_guess"),
    [
        ("Appt No", 2, False),
        ("meetingId", 2, False),
        ("slot_id", 2, True),
        ("topic_id", 1, False),
        ("tape", 1, True),
    ],
)
def test_other_names_for_a_conversation(column, count, is_guess, write):
    path = write("a.csv", f"{column},speaker,text\na,D,x\na,P,x\nb,D,x\nb,P,x")
    assert (len(list(read(path))), bool(messages(path))) == (count, is_guess)


@pytest.mark.parametrize(
    "text",
    [
        "speaker,text,message\nD,,a\nP,,b",
        "speaker,text,Text\nD,a,\nP,,b",
        "speaker,role,text\n,D,a\n,P,b",
    ],
)
def test_an_empty_column_gives_way(text, write, said):
    assert said(write("a.csv", text)) == [("D", "a"), ("P", "b")]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("speaker,text\nD,\nP,", "is empty"),
        ("speaker,text,text\nD,a,b", "Two columns"),
        ("speaker,text,notes\nD,a,\nP,,I want to die.", "another of its cells"),
        ("speaker,text,notes\nD,a,\n,,I want to die.", "Line 3"),
        ("Patient,I want to die.\nspeaker,text\nD,a", "Line 1"),
    ],
)
def test_words_in_other_cells_have_a_notice(text, notice, write):
    assert notice in messages(write("a.csv", text))


def test_each_sheet_is_read_or_named(tmp_path):
    book = openpyxl.Workbook()
    headers = {"May": ("speaker", "text"), "June": ("Sprecher", "Satz"), "July": TURNS[0]}
    for name, header in {**headers, "Old": headers["May"], "Codebook": ("a", "b")}.items():
        sheet = book.create_sheet(name)
        for row in (header, *TURNS):
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    may, june = read(path)
    assert may.turns == june.turns
    assert [notice["message"].split("'")[1] for notice in may.notices] == ["July", "Old"]
    assert "guessed" in june.notices[-1]["message"]


def test_turns_around_a_word_table_keep_their_order(tmp_path, said):
    document = docx.Document()

    def add_table(*rows):
        added = document.add_table(0, 2)
        for row in rows:
            for cell, text in zip(added.add_row().cells, row, strict=True):
                cell.text = text

    document.add_paragraph("Visit 4\nDoctor: Hello.")
    add_table(("Speaker", "Text"), TURNS[0])
    document.add_paragraph("Page 2")
    add_table(("Text", "Speaker"), TURNS[1][::-1])
    document.add_paragraph("I cannot go on.")
    document.save(path := tmp_path / "a.docx")
    assert said(path) == [("Doctor", "Hello."), *TURNS[:2], (None, "I cannot go on.")]


def test_chat_drops_what_was_not_said(write, said):
    lines = ["I 0do 0not want &*DOC:mhm 0.5 of it .", "0 [=! nods] .", "no: chest+pain ."]
    path = write("a.cha", "".join(f"*PAR:\t{line}\n" for line in lines))
    assert said(path) == [("PAR", "I want 0.5 of it."), ("PAR", "no chest pain.")]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.vtt", "a.jsonl"])
@pytest.mark.parametrize(
    "words",
    [
        "I don’t".encode("mac_roman"),
        "I’M NOT".encode("mac_roman"),
        "“No”".encode("mac_roman"),
        "don’t Andr".encode() + b"\xe9",
        "don’t”".encode() + b"\x92",
        "don’t".encode().decode("cp1252").encode(),
        "don\ufffdt".encode(),
    ],
)
def test_garbled_text_is_refused_with_its_line(words, name, write, refusal):
    layouts = {
        "a.txt": b"D: Well?\n\nP: %s",
        "a.csv": b"speaker,text\nD,Well?\nP,%s",
        "a.vtt": b"WEBVTT\n00:01.000 --> 00:02.000\n%s",
        "a.jsonl": b'{"text": "a"}\n{"text": "b"}\n{"text": "%s"}',
    }
    error = refusal(write(name, layouts[name] % words))
    assert ("garbled" in error.cause, error.line) == (True, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_are_not_garbled(encoding, write, said):
    words = "I’m with José, Zoë, Óscar, Ângela and JOÃO GUIMARÃES – it’s 38°, “½ a £5 pill”…"
    assert said(write("a.txt", f"P: {words}", encoding)) == [("P", words)]


def test_a_letter_has_one_spelling(write, said):
    path = write("a.txt", "Ann: Well?\nJose\u0301: A cafe\u0301. No sui\xadcide.")
    assert said(path)[1] == ("Jos\xe9", "A caf\xe9. No suicide.")


@pytest.mark.parametrize(
    ("changes", "notice"),
    [
        ({"visit.001": "", "visit.002": "", "ref@": "segments@"}, ""),
        ({"visit.00": "Utterance ", "ref@": "A@", "tx@": "B@"}, ""),
        ({' PARTICIPANT="Doctor"': "", ' PARTICIPANT="Patient"': ""}, ""),
        ({"visit.001": "How did you sleep?", "ref@": "speech@", "tx@": "Dutch@"}, "'Dutch@Doctor'"),
    ],
)
def test_elan_tiers_under_another(changes, notice, write, said):
    text = (Path(__file__).parent / "misread" / "ref_tier.eaf").read_text(encoding="utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    path = write("a.eaf", text)
    question = "How did you sleep?" if notice else "How have you been sleeping?"
    assert said(path) == [("Doctor", question), ("Patient", "Badly, I wake at three.")]
    assert notice in messages(path) if notice else not messages(path)
