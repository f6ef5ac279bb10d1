"""Layouts of chats, slips of typing, and what stands above the first turn."""

import pytest

import talkturn
from talkturn.transcript import get_column
from talkturn.transcript.typed import parse_typed, read_turns

SPEECH = ["How do you sleep?", "Badly. I wake at 3.", "Any thoughts of dying?", "Yes, most days."]
CASTS = [("Doctor", "Patient"), ("Sarah", "Tom"), ("Dr Lee", "Tom Bell"), ("D", "P")]


def said(text):
    return [(turn.speaker, turn.text) for turn in read_turns(text)]


def notices(text):
    return [(notice["turn"], notice["message"]) for notice in parse_typed(text)[1]]


def lines(layout, names):
    return [layout.format(name=names[n % 2], text=text, n=n) for n, text in enumerate(SPEECH)]


@pytest.mark.parametrize("names", CASTS[:3])
@pytest.mark.parametrize(
    "layout",
    [
        *("{name} - {text}\n", "{name} – {text}\n\n", "{name}; {text}\n", "{name}\n{text}\n\n"),
        *("[{name}]: {text}\n", "[{name}] 14:02:1{n}\n{text}\n\n", "[{name}] 2:1{n}\n{text}\n"),
        *("**[{name}]:** {text}\n", "[{name}] 14:02:1{n} {text}\n", "[laughs] {name}: {text}\n"),
        *("{name}: {text} ", "{name}: {text}", "[{name}] {text} ", "[00:0{n}] {name}: {text} "),
        "10:15:0{n} From {name} to Everyone: {text}\n",
        "10:15:0{n}\t From  {name} : {text}\n",
        "2024-03-01 10:15:0{n} From {name} To Al Day(Direct Message):\n\t{text}\n\n",
        "01/03/2024, 10:1{n} - {name}: {text}\n",
        "3/1/24, 10:1{n}\u202fAM - {name}: {text}\n",
        "[01/03/2024, 10:15:0{n}] {name}: {text}\n",
        "{name}, [01.03.2024 10:1{n}]\n{text}\n\n",
        "2024-03-01T10:15:0{n}Z {name}: {text}\n",
        "{name}  10:1{n} AM\n{text}\n\n",
        "[10:1{n} AM] {name}\n{text}\n\n",
        "{name} — Today at 10:1{n} AM\n{text}\n",
        "{name} (Mar 1, 2024 10:1{n} AM): {text}\n",
        ">> {name}: {text}\n",
    ],
)
def test_layouts(layout, names):
    text = "".join(lines(layout, names))
    if layout.startswith("[laughs]"):  # A mark stays in the text where it stands.
        assert [(s, t.removesuffix(" [laughs]")) for s, t in said(text)] == said(
            "\n".join(lines("{name}: {text}", names))
        )
    else:
        assert said(text) == list(zip(names * 2, SPEECH, strict=True))
    assert notices(text) == []


@pytest.mark.parametrize("layout", ["{name}. {text}\n", "{name} {text}\n", "({name}) {text}\n"])
@pytest.mark.parametrize("names", [("Dr", "Pt"), ("Doctor", "Patient"), ("Speaker 1", "Speaker 2")])
def test_roles_with_no_colon_throughout(layout, names):
    assert said("".join(lines(layout, names))) == list(zip(names * 2, SPEECH, strict=True))


def test_one_line_with_no_capitals_or_punctuation():
    text = "doctor: how are you patient: i told my doctor: no doctor: i see patient: yes"
    assert said(text) == [
        ("doctor", "how are you"),
        ("patient", "i told my doctor: no"),
        ("doctor", "i see"),
        ("patient", "yes"),
    ]


@pytest.mark.parametrize("names", CASTS)
@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("slip", ["; ", ";", ". ", " - ", " ", "\t"])
def test_one_label_with_no_colon(slip, turn, names):
    typed = lines("{name}: {text}", names)
    typed[turn] = typed[turn].replace(": ", slip, 1)
    text = "\n".join(typed)
    assert said(text) == list(zip(names * 2, SPEECH, strict=True))
    assert [(number, "no colon" in message) for number, message in notices(text)] == [(turn, True)]


@pytest.mark.parametrize("names", CASTS)
@pytest.mark.parametrize("turn", range(1, 4))
@pytest.mark.parametrize("gap", [" ", ""])
def test_a_missed_line_break(gap, turn, names):
    typed = lines("{name}: {text}", names)
    text = "\n".join(typed[:turn]) + gap + "\n".join(typed[turn:])
    assert said(text) == list(zip(names * 2, SPEECH, strict=True))
    assert [number for number, _ in notices(text)] == [turn]


@pytest.mark.parametrize(
    "line",
    [
        *("Doctor, I feel ill.", "Doctor Smith told me to stop.", "Patient education helps."),
        *("Doctors never listen.", "Patient's what I am not.", "He said Doctor: Help."),
    ],
)
def test_speech_that_opens_with_a_role_stays_speech(line):
    text = f"Doctor: Well?\nPatient: Listen.\n{line}\nDoctor: I see."
    assert said(text)[1:] == [("Patient", f"Listen. {line}"), ("Doctor", "I see.")]
    assert notices(text) == []


@pytest.mark.parametrize("end", ["", "\nDoctor: I see."])
@pytest.mark.parametrize(
    "label",
    ["Patient,", "Patient-", "Patient\n", "(Patient)", "**Patient**", "[00:04] Patient;", "Pt;"],
)
def test_other_slips(label, end):
    text = f"Doctor: Any pain?\nPatient: No.\nDoctor: Dying?\n{label} Sometimes.{end}"
    speaker, words = said(text.replace("\n ", "\n"))[3]
    assert (speaker in label, words) == (True, "Sometimes.")


def test_a_line_with_no_label_between_one_speakers_turns_has_a_notice():
    [(turn, message)] = notices("Doctor: Pain?\nPatient: No.\nDoctor: Why?\nWork.\nDoctor: Oh.")
    assert (turn, "someone else" in message) == (2, True)


def test_a_label_that_was_read_as_speech_has_a_notice():
    [(turn, message)] = notices("Doctor: How many?\nPatient: Ten.\nAnn: 40.\nDoctor: I see.")
    assert (turn, "may be a speaker" in message) == (1, True)


@pytest.mark.parametrize("stamp", ["[2024-03-01 10:0{n}]", "3/1/24, 10:0{n} AM -", "[0:0{n}]"])
def test_a_chat_that_is_newest_first(stamp):
    text = "\n".join(reversed(lines(stamp + " {name}: {text}", CASTS[0])))
    assert [words for _, words in said(text)] == SPEECH
    assert "newest first" in notices(text)[0][1]


def test_a_chat_over_midnight_and_a_months_end_keeps_its_order():
    text = "[31/01/24, 23:59] Ann: One.\n[02/02/24, 10:00] Bob: Two.\n[01/03/24, 09:00] Ann: End."
    assert said(text)[0] == ("Ann", "One.")


def test_chevrons_part_turns():
    assert said(">> Any pain\n>> No\nnone") == [(None, "Any pain"), (None, "No none")]


@pytest.mark.parametrize(
    "line",
    [
        *("Feeling hopeless since March.", "wanting to die", "Suicidal.", "CANNOT GO ON."),
        *("Took 40 tablets on 3 May.", "Time to end it all.", "Still no sleep", "Not eating."),
    ],
)
def test_an_opening_line_is_speech(line):
    assert said(f"Visit 3\n{line}\nDoctor: Since when?")[0] == (None, line)


@pytest.mark.parametrize(
    "title",
    [
        *("Diabetes review", "Conversation with Dr Lee", "Follow-up visit, 3 May 2024", "[music]"),
        *("Recorded on 3 May 2024.", "GP CONSULTATION", "Smoking Cessation", "Location: room 4"),
        "1/3/24, 10:14 - Messages and calls are end-to-end encrypted. No one else can read them.",
    ],
)
def test_a_plain_title_has_no_notice(title):
    text = f"{title}\n\nDoctor: Any pain?\nPatient: No."
    assert (len(said(text)), notices(text)) == (2, [])


def test_a_title_that_says_something_has_a_notice():
    [(_, message)] = notices("Reason: wants to die\nDoctor: Any pain?\nPatient: No.")
    assert "taken for a title" in message


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        (("PT", "Patient"), ["clinician", "patient"]),
        (("Dr Lee", "Dr Bell"), ["clinician", "patient"]),
        (("P", "Client"), ["clinician", "patient"]),
    ],
)
def test_names_that_leave_a_role_empty_give_way_to_speech(names, roles):
    doc = talkturn.load("sm")("\n".join(lines("{name}: {text}", names)))
    assert get_column(doc, "role") == roles * 2
    assert "inferred" in doc._.notices[0]["message"]


def test_two_clinicians_and_set_roles_stand():
    nlp = talkturn.blank()
    doc = nlp("Doctor: Any change?\nNurse: I gave her the dose.")
    assert (get_column(doc, "role"), doc._.notices) == (["clinician"] * 2, [])
    turns = [talkturn.Turn(name, "Yes.", role="clinician") for name in ("Dr Lee", "Dr Bell")]
    doc = talkturn.make_doc(nlp, talkturn.Conversation("handover", turns))
    assert (get_column(doc, "role"), doc._.notices) == (["clinician"] * 2, [])
