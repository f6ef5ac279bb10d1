import pytest

import talkturn
from talkturn import Conversation, Turn, dialogue
from talkturn.summary.lines import LineWriter
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statements

NLP = talkturn.blank()


def read(*turns):
    """Each statement that could be chosen, as a line of its own."""
    turns = [Turn(*turn.split(": ", 1)) if isinstance(turn, str) else turn for turn in turns]
    statements = Statements(dialogue.read(talkturn.make_doc(NLP, Conversation("test", turns))))
    items = [Item("", statement, 1) for statement in statements.all]
    lines = LineWriter(statements, [None] * len(turns)).write(items, [""], joins=False)
    return [line["text"] for line in lines]


def test_an_answer_holds_its_own_question():
    assert read("D: Do you smoke?", "P: No.", "D: Okay. Do you drink?", "P: Mm-hmm.") == [
        'Asked "Do you smoke?" P: "No."',
        'Asked "Do you drink?" P: "Mm-hmm."',
    ]


def test_several_questions_are_all_quoted():
    assert read("D: Do you smoke? Do you drink?", "P: Yes, ten a day.") == [
        'Asked "Do you smoke? Do you drink?" P: "Yes, ten a day."'
    ]


def test_a_question_outlasts_an_aside_and_a_hesitation():
    assert read("D: Any falls? I ask everyone.", "P: Um.", "P: No.") == [
        'D: "I ask everyone."',
        'Asked "Any falls?" P: "No."',
    ]


def test_a_new_question_is_no_answer():
    assert read("P: Is it serious?", "D: Do you smoke?", "P: Ten a day?", "D: Okay.") == [
        'Asked "Do you smoke?" P: "Ten a day?"'
    ]


def test_a_disputed_statement_is_never_alone():
    assert read("D: You take metformin daily.", "P: No, I stopped it.") == [
        'Told "You take metformin daily." P: "No, I stopped it."'
    ]


@pytest.mark.parametrize(
    "text",
    [
        "I take 50 mg every morning. Sorry, 100 mg.",
        "I take 50 mg every morning. No, it is 100 now.",
        "I smoked for twenty years. But I quit in May.",
        "Start the amoxicillin today. One tablet, three times a day.",
        "If the pain comes back call us right away, and we will order a scan for you.",
    ],
)
def test_a_sentence_keeps_what_changes_its_meaning(text):
    assert read(f"P: {text}") == [f'P: "{text}"']


def test_a_sentence_goes_on_after_a_backchannel():
    assert read(
        "D: There is no pain but-",
        "P: Mm-hmm.",
        "D: some swelling on the-",
        "P: Okay.",
        "D: left.",
    ) == ['D: "There is no pain but some swelling on the left."']


def test_a_title_ends_no_sentence():
    assert read("D: we will refer you to dr . flores .") == [
        'D: "We will refer you to dr. flores."'
    ]


def test_a_question_that_was_talked_over_gets_no_later_answer():
    lines = read(
        Turn("D", "Get some Dioralyte. It is a drink.", 0, 17),
        Turn("P", "What is the name of that?", 8, 10),
        Turn("D", "You can take paracetamol.", 17, 21),
    )
    assert lines[-1] == 'D: "You can take paracetamol."'


def test_unpunctuated_speech_is_cut_but_not_inside_a_negation_or_a_dose():
    lines = read(
        "D: your lungs are clear i do n't hear any wheezes rales or crackles i want you to take "
        "lisinopril twenty milligrams once a day okay do you have any questions",
        "P: no",
    )
    assert len(lines) >= 3
    assert any("don't hear any wheezes rales or crackles" in line for line in lines)
    assert any("lisinopril twenty milligrams once a day" in line for line in lines)
    assert lines[-1] == 'Asked "Do you have any questions?" P: "No."'


@pytest.mark.parametrize("no", ["Uh-uh.", "Uh uh.", "Mm-mm."])
def test_a_spoken_no_is_an_answer(no):
    assert read("D: Do you drink?", f"P: {no}", "D: Any chest pain?", "P: Yes.") == [
        f'Asked "Do you drink?" P: "{no}"',
        'Asked "Any chest pain?" P: "Yes."',
    ]


def test_a_question_that_opens_with_no_disputes_nothing():
    assert read("P: I take Ambien.", "D: No fevers?", "P: No.", "D: No rash?", "P: Right.") == [
        'P: "I take Ambien."',
        'Asked "No fevers?" P: "No."',
        'Asked "No rash?" P: "Right."',
    ]


def test_what_happened_long_ago_keeps_its_time():
    answer = "Once, when I was nineteen. I took an overdose of Tylenol."
    assert read("D: Ever tried before?", f"P: {answer}") == [
        f'Asked "Ever tried before?" P: "{answer}"'
    ]


def test_an_answer_that_names_its_subject_stands_alone():
    assert read("D: Still on the metformin?", "P: Yes, I take metformin 500 mg.") == [
        'P: "I take metformin 500 mg."'
    ]
    assert read("D: Still on the metformin?", "P: Yes, I take it every day.") == [
        'Asked "Still on the metformin?" P: "Yes, I take it every day."'
    ]


def test_a_question_with_no_subject_takes_the_sentence_before_it():
    assert read("D: Some people get cramps. Have you had any?", "P: No.")[-1] == (
        'Asked "Some people get cramps. Have you had any?" P: "No."'
    )


def test_a_request_to_repeat_is_no_answer():
    assert read("D: Do you smoke?", "P: Sorry?", "D: Cigarettes?", "P: No.") == [
        'Asked "Do you smoke? Cigarettes?" P: "No."'
    ]
