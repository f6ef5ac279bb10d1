import pytest

from talkturn import Conversation, Turn, make_doc
from talkturn.summary.summarize import read_statements
from talkturn.summary.wording import write_line


@pytest.fixture
def read(sm):
    """Each statement that could be chosen, as a line of its own."""
    punctuator = sm.get_pipe("talkturn_summarizer").models.punctuator

    def lines(*turns):
        turns = [Turn(*turn.split(": ", 1)) if isinstance(turn, str) else turn for turn in turns]
        statements = read_statements(make_doc(sm, Conversation("test", turns)), punctuator)
        return [write_line([[s]], turns[s.turn].speaker) for s in statements if not s.is_question]

    return lines


def test_an_answer_holds_its_own_question(read):
    assert read("D: Do you smoke?", "P: No.", "D: Okay. Do you drink?", "P: Mm-hmm.") == [
        'Asked "Do you smoke?" P says: "No."',
        'Asked "Do you drink?" P says: "Mm-hmm."',
    ]


def test_several_questions_are_all_quoted(read):
    assert read("D: Do you smoke? Do you drink?", "P: Yes, ten a day.") == [
        'Asked "Do you smoke? Do you drink?" P says: "Yes, ten a day."'
    ]


def test_a_question_outlasts_an_aside_and_a_hesitation(read):
    assert read("D: Any falls? I ask everyone.", "P: Um.", "P: No.") == [
        'Asked "Any falls? I ask everyone." P says: "No."'
    ]


def test_a_new_question_is_no_answer(read):
    assert read("P: Is it serious?", "D: Do you smoke?", "P: Ten a day?", "D: Okay.") == [
        'Asked "Do you smoke?" P says: "Ten a day?"'
    ]


def test_a_disputed_statement_is_never_alone(read):
    assert read("D: You take metformin daily.", "P: No, I stopped it.") == [
        'Told "You take metformin daily." P says: "No, I stopped it."'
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
def test_a_sentence_keeps_what_changes_its_meaning(read, text):
    assert read(f"P: {text}") == [f'P: "{text}"']


def test_a_sentence_goes_on_after_a_backchannel(read):
    assert read(
        "D: There is no pain but-",
        "P: Mm-hmm.",
        "D: some swelling on the-",
        "P: Okay.",
        "D: right.",
    ) == ['D: "There is no pain but some swelling on the right."']


def test_a_title_ends_no_sentence(read):
    assert read("D: we will refer you to dr . flores .") == ['D: "We will refer you to dr flores."']


def test_a_question_that_was_talked_over_gets_no_later_answer(read):
    lines = read(
        Turn("D", "Get some Dioralyte. It is a drink.", 0, 17),
        Turn("P", "What is the name of that?", 8, 10),
        Turn("D", "You can take paracetamol.", 17, 21),
    )
    assert lines[-1] == 'D: "You can take paracetamol."'


def test_a_word_said_before_the_question_does_not_answer_it(read):
    lines = read(
        Turn(
            "D", "Any cough? That is good to hear, and it makes things simple. Do you smoke?", 0, 12
        ),
        Turn("P", "No.", 1, 2),
        Turn("P", "Ten a day.", 12, 13),
    )
    assert lines[-1] == 'Asked "Do you smoke?" P says: "Ten a day."'


def test_unpunctuated_speech_is_cut_but_not_inside_a_negation_or_a_dose(read):
    lines = read(
        "D: your lungs are clear i do n't hear any wheezes rales or crackles i want you to take "
        "lisinopril twenty milligrams once a day okay do you have any questions",
        "P: no",
    )
    assert len(lines) >= 3
    assert any("don't hear any wheezes rales or crackles" in line for line in lines)
    assert any("lisinopril twenty milligrams once a day" in line for line in lines)
    assert lines[-1] == 'Asked "Any questions?" P says: "No."'


@pytest.mark.parametrize("no", ["Uh-uh.", "Uh uh.", "Mm-mm."])
def test_a_spoken_no_is_an_answer(read, no):
    assert read("D: Do you drink?", f"P: {no}", "D: Any chest pain?", "P: Yes.") == [
        f'Asked "Do you drink?" P says: "{no}"',
        'Asked "Any chest pain?" P says: "Yes."',
    ]


def test_a_question_that_opens_with_no_disputes_nothing(read):
    assert read("P: I take Ambien.", "D: No fevers?", "P: No.", "D: No rash?", "P: Right.") == [
        'P: "I take Ambien."',
        'Asked "No fevers?" P says: "No."',
        'Asked "No rash?" P says: "Right."',
    ]


def test_what_happened_long_ago_keeps_its_time(read):
    answer = "Once, when I was nineteen. I took an overdose of Tylenol."
    assert read("D: Ever tried before?", f"P: {answer}") == [
        f'Asked "Ever tried before?" P says: "{answer}"'
    ]
