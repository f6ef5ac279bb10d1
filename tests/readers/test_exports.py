"""Regression tests: one conversation, as various programs and typists leave it."""

import json

import pytest

import talkturn
from talkturn.readers import read
from talkturn.transcript.word_tokenizer import ODD_APOSTROPHES

SAID = ["What brings you in?", "I don’t sleep.", "Since when?", "Since March.", "Any pain?", "No."]
NAMES = ["Priya Raman", "Tom Weller"] * 3
TURNS = list(zip(NAMES, SAID, strict=True))
TIMES = "00:00:0{n}.000 --> 00:00:0{n}.900"


@pytest.fixture(scope="module")
def nlp():
    return talkturn.load("sm")


def lines(form, turns=TURNS):
    return [form.format(n=n, name=name, text=text) for n, (name, text) in enumerate(turns)]


@pytest.mark.parametrize(
    ("file", "form"),
    [
        ("brackets.txt", "({name}) {text}\n"),
        ("f4.txt", "{name}: {text} #00:00:0{n}-4#\n"),
        ("messages.txt", "Mar 14, 2024  2:0{n}:10 PM\n{name}\n{text}\n\n"),
        ("meet.srt", TIMES + "\n({name})\n{text}\n\n"),
        ("webex.vtt", '{n} "{name}" (123456)\n' + TIMES + "\n{text}\n\n"),
    ],
)
def test_a_layout_gives_its_turns_and_no_notice(file, form, write):
    [talk] = read(write(file, "".join(lines(form))))
    assert [(turn.speaker, turn.text) for turn in talk.turns] == TURNS
    assert talk.notices == []


@pytest.mark.parametrize("key", ["speaker_id", "speakerName", "role"])
@pytest.mark.parametrize("items", ["segments", "utterances"])
def test_a_segments_speaker_under_another_key(items, key, write, said):
    data = {items: [{key: name, "text": text} for name, text in TURNS]}
    assert said(write("a.json", json.dumps(data))) == TURNS


@pytest.mark.parametrize("header", ["turn_no,Sender Name,Text", "Turn Num,user,body"])
def test_numbered_rows_that_stand_newest_first(header, write, said):
    rows = reversed(lines("{n},{name},{text}"))
    assert said(write("a.csv", "\n".join([header, *rows]))) == TURNS


@pytest.mark.parametrize("step", [1, -1])
def test_dates_that_fall_under_an_unknown_name_are_noticed(step, write):
    rows = lines("2024-03-14 14:0{n},{name},{text}")[::step]
    [talk] = read(write("a.csv", "\n".join(["Logged,speaker,text", *rows])))
    assert ["newest first" in each["message"] for each in talk.notices] == [True] * (step < 0)


@pytest.mark.parametrize(
    ("file", "header", "form"),
    [("a.txt", "", "{name}: {text}"), ("a.csv", "speaker,text", "{name},{text}")],
)
@pytest.mark.parametrize(
    ("label", "speaker"), [("Patinet", "Patient"), ("Patience", "Patience"), ("Parent", "Parent")]
)
def test_a_misspelt_role_is_no_third_speaker(file, header, form, label, speaker, write):
    names = ["Doctor", "Patient", "Doctor", label, "Doctor", "Patient"]
    [talk] = read(write(file, "\n".join([header, *lines(form, zip(names, SAID, strict=True))])))
    assert talk.turns[3].speaker == speaker
    assert [notice["turn"] for notice in talk.notices] == [3] * (label != speaker)


@pytest.mark.parametrize("encoding", ["gbk", "big5", "euc-kr"])
def test_an_east_asian_apostrophe_is_refused(encoding, write, refusal):
    error = refusal(write("a.txt", "\n".join(lines("{name}: {text}")), encoding))
    assert (error.line, "garbled" in error.cause) == (2, True)


def test_text_in_another_language_gives_no_results(nlp):
    doc = nlp(
        "Doctor: ¿Toma usted la sertralina todos los días?\n"
        "Patient: No tomo sertralina. Tengo dolor de cabeza y no puedo dormir por las noches."
    )
    assert (doc._.phq9, doc._.facts, doc._.summary) == (None, [], [])
    for turn in doc.spans["turns"]:
        assert (turn._.topic, turn._.code, turn._.change_talk_next) == (None, None, None)


@pytest.mark.parametrize("sign", ["?", "&#39;", "&amp;#x27;", "&rsquo;", "\\'", "' "])
def test_an_escaped_or_lost_apostrophe(sign, write, said):
    path = write("a.csv", f"speaker,text\nPatient,Then? Tea & toast. I don{sign}t want to die.")
    assert said(path) == [("Patient", "Then? Tea & toast. I don't want to die.")]


@pytest.mark.parametrize("line", ["I Have Been Thinking About Dying", "I CANNOT GO ON"])
def test_an_opening_line_in_capitals_is_no_title(line, write, said):
    assert said(write("a.txt", "\n".join([line, *lines("{name}: {text}")]))) == [
        (None, line),
        *TURNS,
    ]


def test_a_chat_apps_own_line_is_nobodys_speech(write, said):
    rows = lines("12/03/2024, 09:0{n} - {name}: {text}")
    rows.insert(2, "12/03/2024, 09:01 - Tom changed their phone number.")
    found = said(write("a.txt", "\n".join(rows)))
    assert found == [*TURNS[:2], (None, "Tom changed their phone number."), *TURNS[2:]]


@pytest.mark.parametrize("start", ["{\\rtf1\\ansi ", "<!DOCTYPE html>\n<p>"])
def test_markup_that_is_named_as_text_is_refused(start, write, refusal):
    assert "RTF or HTML" in refusal(write("a.txt", start + "Doctor: Any pain?")).cause


def test_signs_of_no_speech_are_no_turns(write, said):
    assert said(write("a.cha", "@Begin\n*PAR:\twww .\n*PAR:\tno .\n@End")) == [("PAR", "no.")]
    grid = (
        '"ooTextFile"\n"TextGrid"\n0 9 <exists> 1\n"IntervalTier" "Ann" 0 9 2\n0 3 "sil"\n3 9 "No."'
    )
    assert said(write("a.TextGrid", grid)) == [("Ann", "No.")]


@pytest.mark.parametrize("sign", ODD_APOSTROPHES)
def test_another_keyboards_apostrophe_still_denies(sign, nlp, write, said):
    plain = "I don't want to kill myself. I haven't had chest pain."
    text = f"Patient: {plain}".replace("'", sign)
    doc = nlp(text)
    assert doc.text == text
    assert doc._.phq9["suicide"]["status"] == "denied"
    assert [(fact["name"], fact["status"]) for fact in doc._.facts] == [("chest pain", "denied")]
    assert said(write("a.txt", text)) == [("Patient", plain)]


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        ("fl", "ﬂ"),
        ("-", "\u2011"),
        ("No", "\u202aNo\u200b"),
        ("harm.", "harm.\u200f"),
        ("harm.", "harm._x000D_"),
        (". ", ".<br />"),
        (". ", ".\\r\\n"),
        (" ", "&nbsp;"),
    ],
)
def test_typesetting_and_escaped_breaks_change_no_word(plain, typeset, write, said):
    text = "No reflux. I think about self-harm."
    path = write("a.csv", f"speaker,text\nPatient,{text.replace(plain, typeset)}")
    assert said(path) == [("Patient", text)]


@pytest.mark.parametrize("hyphen", "\u2010\u2011")
def test_a_typeset_hyphen_in_a_string(hyphen, nlp):
    doc = nlp(f"Patient: I think about self{hyphen}harm.")
    assert doc._.phq9["suicide"]["status"] == "present"


@pytest.mark.parametrize(
    ("added", "noticed"),
    [("Zoloft: Twice a day.\nLasix: Mornings.", [2, 3]), ("Ann: He never sleeps.", [])],
)
def test_a_list_that_reads_as_speakers_is_noticed(added, noticed, write):
    rows = lines("{name}: {text}")
    [talk] = read(write("a.txt", "\n".join([*rows[:2], added, *rows[2:]])))
    assert [notice["turn"] for notice in talk.notices] == noticed
