import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.transcript import Turn
from talkturn.transcript.typed import find_turns, read_turns, write_turns

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def said(text):
    return [(turn.speaker, turn.text) for turn in read_turns(text)]


@pytest.mark.parametrize(
    ("layout", "timed"),
    [
        ("{name}: {text}\n", False),
        ("{name}:{text}\r\n", False),
        ("{name} : {text}\r", False),
        ("  {name}:\t{text}\n\n", False),
        ("{name}:\xa0{text}\u2028", False),
        ("{name}:\n{text}\n\n", False),
        ("**{name}:** {text}\n", False),
        ("**{name}**: {text}\n", False),
        ("- {name}: {text}\n", False),
        ("12. {name}: {text}\n", False),
        ("[{name}] {text}\n", False),
        ("[{name}]: {text}\n", False),
        ("[10:30 AM] {name}: {text}\n", False),
        ("[2024-03-01 10:30] {name}: {text}\n", False),
        ("[00:{time}] {name}: {text}\n", True),
        ("[00:{time}] [{name}] {text}\n", True),
        ("({time}) {name}: {text}\n", True),
        ("{time} {name}: {text}\n", True),
        ("00:{time},000 - {name}: {text}\n", True),
        ("[{time} --> 59:00] {name}: {text}\n", True),
        ("{name} [{time}]: {text}\n", True),
        ("{name} {time}: {text}\n", True),
        ("{name}: [{time}] {text}\n", True),
        ("{name} ({time}):\n{text}\n\n", True),
        ("{name}: ({time})\n{text}\n\n", True),
        ("{name}  {time}  \n{text}\n\n", True),
        ("00:{time} {name}\n{text}\n", True),
        ("00:{time}\n{name}: {text}\n", True),
    ],
)
@pytest.mark.parametrize(
    "names", [("Doctor", "Patient"), ("D", "P"), ("Speaker 1", "SPEAKER_02"), ("Okoro, Ada", "Zoë")]
)
def test_layouts(layout, timed, names):
    speech = [(names[0], "How many?"), (names[1], "About 40."), (names[0], "I see.")]
    text = "".join(
        layout.format(name=name, text=words, time=f"01:0{n}")
        for n, (name, words) in enumerate(speech)
    )
    assert said(text) == speech
    assert [turn.start for turn in read_turns(text)] == ([60, 61, 62] if timed else [None] * 3)


@pytest.mark.parametrize("layout", ["{}\t{}\n", "{} - {}\n", "{}\n{}\n\n"])
def test_roles_need_no_colon(layout):
    speech = [("DOCTOR", "Any pain?"), ("PATIENT", "Sometimes"), ("DOCTOR", "Where?")]
    assert said("".join(layout.format(*turn) for turn in speech)) == speech


NOT_PREFIXES = [
    "Plan: rest.",
    "Plan: Rest and fluids.",
    "NOTE: You may feel dizzy.",
    "Treatment Plan: Rest.",
    "Family history: none.",
    "Patient education: Read this.",
    "Step 1: Breathe out.",
    "Monday: Two tablets.",
    "Monday 10:30",
    "BP: 120 over 80.",
    "Lisinopril: Ten milligrams.",
    "Zoloft: 50 mg.",
    "Tylenol, daily: Two.",
    "10:30 on Monday.",
    "10:30",
    "Come back at 10:30 tomorrow.",
    "She said: Stop.",
    "Tell the doctor: it hurts.",
    "my question is: why?",
    "A: Take the tablets.",
    "https://example.org/help",
    "[laughs] Yes.",
    "[crosstalk 00:01:23] again.",
    "[Doctor leaves the room]",
    "(2.5 mg) at night.",
    "1:1 with water.",
]


@pytest.mark.parametrize("line", NOT_PREFIXES)
@pytest.mark.parametrize("names", [("Doctor", "Patient"), ("Ann", "Bob")])
def test_speech_that_looks_like_a_prefix_stays_speech(line, names):
    first, second = names
    text = f"{first}: Listen.\n{line}\n{second}: Fine.\n{first}: Good.\n{second}: Bye."
    assert said(text)[:2] == [(first, f"Listen. {line}"), (second, "Fine.")]


def test_a_role_word_that_continues_a_sentence_is_speech():
    text = "Doctor: And?\nPatient: I told my\ndoctor: no more pills.\ndoctor: I see."
    assert [speaker for speaker, _ in said(text)] == ["Doctor", "Patient", "doctor"]


@pytest.mark.parametrize(
    "name", ["Ngozi", "Ray", "Grace Day", "Mrs Day", "Interpreter", "Maria de la Cruz", "Speaker 3"]
)
def test_a_third_person_may_speak_once(name):
    text = f"Doctor: How often?\nPatient: Rarely.\n{name}: Twice a day.\nDoctor: I see."
    assert said(text)[2] == (name, "Twice a day.")


@pytest.mark.parametrize(
    "title",
    [
        "Clinic visit, room 4\n\n",
        "Transcript of your visit\n",
        "Phase I\nDate: 3 May 2024\nDuration: 12:30\n",
        "Patient: Sam Bell\nDoctor: Dr. Lee\n\n",
        "Visit 2\nPatient: Sam\nDOB: 1/2/1960\nDoctor: Lee\n\n",
        "Date: 3 May\nPatient: Sam Bell\nClinician: Dr Lee\n",
        "Transcriber: J Moss\nNote: we changed all names.\n-----\n",
    ],
)
def test_a_title_block_is_dropped(title):
    assert said(f"{title}Doctor: Any pain?\nPatient: No.") == [
        ("Doctor", "Any pain?"),
        ("Patient", "No."),
    ]


def test_short_opening_turns_are_not_a_title():
    text = "Date: 3 May\n\nDoctor: Morning\nPatient: Morning\nDoctor: Any pain?"
    assert [words for _, words in said(text)] == ["Morning", "Morning", "Any pain?"]


def test_speech_before_the_first_prefix_is_kept():
    assert said("Visit 3\nhi , how are you ?\n[patient] fine .") == [
        (None, "hi , how are you ?"),
        ("patient", "fine ."),
    ]


@pytest.mark.parametrize("text", ["I smoke.\nTen a day.", "Plan: rest.", "It hurts.\nZoloft: no."])
def test_text_with_no_speakers_is_one_turn(text):
    assert [(turn.speaker, turn.text) for turn, _ in find_turns(text)] == [(None, text)]


def test_otter_times_continue_the_speaker():
    text = (
        "Tue, Mar 05, 2024 10:30AM • 33:10\n\nSUMMARY KEYWORDS\npain, sleep\n\n"
        "Ann Bell  0:03\nOne.\n\n0:09\nZoloft: Two.\n\nUnknown Speaker  1:02:10\nThree.\n\n"
        "Transcribed by https://otter.ai\n"
    )
    assert read_turns(text) == [
        Turn("Ann Bell", "One. Zoloft: Two.", 3),
        Turn("Unknown Speaker", "Three.", 3730),
    ]


def test_rev_times_continue_the_speaker():
    text = "Ann (00:03):\nOne.\n\n(00:09):\n[crosstalk 00:00:10] Two.\n\nBob (00:20):\nThree."
    assert said(text) == [("Ann", "One. [crosstalk 00:00:10] Two."), ("Bob", "Three.")]


def test_typed_lines_of_one_speaker_do_not_merge():
    assert said("[0:01] D: One.\n[0:02] D: Two.\nP:\nD: Three.") == [
        ("D", "One."),
        ("D", "Two."),
        ("P", ""),
        ("D", "Three."),
    ]


CASTS = [
    ("Doctor", "Patient", "Guest_family"),
    ("therapist", "client"),
    ("doctor", "patient", "patient_guest"),
    ("D", "P", "M"),
    ("Doctor", "Me"),
    ("A", "B"),
    ("0", "1"),
    ("SPEAKER_00", "SPEAKER_01", "SPEAKER_02"),
    ("Dr. Lee", "Sam O'Neil"),
    ("Ada Okoro, MD", "sam"),
    ("Ellie", "Participant"),
]
PHRASES = ["Yes.", "no", "Any pain?", "75 mg", "café", "[laughs]", "-", *NOT_PREFIXES]


@st.composite
def conversations(draw, separator=" "):
    speakers = st.sampled_from(draw(st.sampled_from(CASTS)))
    speech = st.lists(st.sampled_from(PHRASES), max_size=3).map(separator.join)
    return draw(st.lists(st.builds(Turn, speakers, speech), min_size=1, max_size=8))


@seeded
@given(conversations())
def test_written_turns_parse_back(turns):
    text, placed = write_turns(turns)
    assert find_turns(text) == placed


PIECES = [
    *PHRASES,
    "Doctor: no",
    "D:",
    "Ann:",
    "[p]",
    "0:03",
    "[0:04]",
    "(",
    "**",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_turns_that_stand_in_it_in_order(text):
    position = 0
    for turn, offset in find_turns(text):
        assert position <= offset <= len(text)
        assert text[offset : offset + len(turn.text)] == turn.text
        position = offset + len(turn.text)


@seeded
@given(st.lists(st.lists(st.sampled_from(NOT_PREFIXES), max_size=2), min_size=4, max_size=6))
def test_wrapped_lines_stay_with_their_speaker(wrapped):
    speech = [
        (("Doctor", "Patient")[n % 2], ["You see.", *lines]) for n, lines in enumerate(wrapped)
    ]
    text = "".join(f"{name}: " + "\n".join(lines) + "\n" for name, lines in speech)
    assert said(text) == [(name, " ".join(lines)) for name, lines in speech]


@pytest.mark.parametrize(
    "text",
    [
        "Doctor (00:01):\nWhen?\n\nPatient (00:05):\n10:30\n\nDoctor (00:09):\nFine.",
        "Doctor  0:01\nWhen?\n\nPatient  0:05\n10:30\n\nDoctor  0:09\nFine.",
        "Doctor: When?\nPatient:\n10:30\nDoctor: Fine.",
    ],
)
def test_an_answer_may_be_a_time(text):
    assert said(text) == [("Doctor", "When?"), ("Patient", "10:30"), ("Doctor", "Fine.")]


@pytest.mark.parametrize(
    "text", ["D: ANY PAIN\n\nP: NO PAIN\n\nD: GOOD", "D: Take it\nTime: 8\nP: Fine\nD: Good"]
)
def test_speech_with_no_punctuation_is_not_a_title(text):
    assert [speaker for speaker, _ in said(text)] == ["D", "P", "D"]


SPEECH = ["Any pain?", "Yes, in my knee.", "Since when?", "March."]


def typed(layout, names):
    return "".join(
        layout.format(name=names[n % 2], text=words, n=n + 1, time=f"01:0{n}")
        for n, words in enumerate(SPEECH)
    )


@pytest.mark.parametrize(
    "layout",
    [
        *("[{n}] {name}: {text}\n", "{n}: {name}: {text}\n", "{n}.{name}: {text}\n"),
        *("{n}\t{name}\t{text}\n", "{name}\t{time}\t{text}\n", "{time} | {name} | {text}\n"),
        *("**[{time}] {name}:** {text}\n", "__{name}:__ {text}\n", "*{name}:* {text}\n"),
        *("**{name}** {text}\n", "### {name}\n{text}\n\n", "<{name}> {text}\n"),
        *("{name}—{text}\n", "{name}:- {text}\n", "{name} [{time}] (crying): {text}\n"),
        "{name}: {text} ",
    ],
)
def test_more_layouts(layout):
    names = ("Doctor", "Patient")
    assert said(typed(layout, names)) == list(zip(names * 2, SPEECH, strict=True))


@pytest.mark.parametrize("layout", ["{name}: {text}\n", "{name}\t{text}\n", "**{name}**\n{text}\n"])
@pytest.mark.parametrize("names", [("I1", "P1"), ("I", "R"), ("IV", "IE"), ("Int", "ID042")])
def test_interview_labels(layout, names):
    assert said(typed(layout, names)) == list(zip(names * 2, SPEECH, strict=True))


@pytest.mark.parametrize("direction", [" [crying]", ", crying", " *sighs*", " {laughs}"])
def test_a_stage_direction_does_not_hide_a_speaker(direction):
    assert said(f"Doctor: Any pain?\nPatient{direction}: Yes.")[1] == (
        f"Patient{direction}",
        "Yes.",
    )


def test_line_numbers_are_not_speech():
    text = "1 I: How much do\n2 you take?\n3 P: About\n4 20 mg.\n5 I: Okay."
    assert said(text) == [("I", "How much do you take?"), ("P", "About 20 mg."), ("I", "Okay.")]


def test_numbers_that_alternate_are_not_line_numbers():
    assert said("1\tPain?\n2\tNo.\n" * 3)[0][1].startswith("1 Pain? 2 No.")


def test_a_spoken_list_keeps_its_numbers():
    text = "Doctor: Do this.\n1. Rest\n2. Drink\n3. Walk\n4. Sleep\nPatient: Okay."
    assert said(text)[0][1] == "Do this. 1. Rest 2. Drink 3. Walk 4. Sleep"


def test_one_prefix_inside_a_line_is_a_quotation():
    assert len(said("Doctor: Hello.\nPatient: I read it. Doctor: Rest.\nDoctor: Yes.")) == 3


def test_a_key_to_the_labels_is_dropped():
    text = "I: Interviewer\nP: Participant\n\nI: Any pain?\nP: No."
    assert said(text) == [("I", "Any pain?"), ("P", "No.")]


def test_a_name_may_shrink_to_its_initial():
    assert len(said("Interviewer: Any pain?\nRespondent: Yes.\nI: Where?\nR: Here.")) == 4
