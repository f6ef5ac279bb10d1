import pytest

from talkturn.transcript import get_column

ASKED = "D: Are you on warfarin?\n"


def statuses(nlp, text):
    return [each["status"] for turn in get_column(nlp(text), "medications") for each in turn]


@pytest.mark.parametrize(
    ("replies", "status"),
    [
        *[(f"P: {no}", "denied") for no in ("Uh-uh.", "Mm-mm.", "[shakes head]", "(pause) No.")],
        *[(f"P: {yes}", "taking") for yes in ("[nods]", "No, wait, yes.", "Not every day.")],
        ("P: Yeah, no, I'm not.", "denied"),
        ("P: No, I am not.", "denied"),
        ("P: No, I do... not think so.", "denied"),
        ("P: uh uh yes", "taking"),
        ("Mother: No.\nP: Yes I am.", "taking"),
        ("P: No.\nWife: Yes he is.", "taking"),
        ("P: No.\nP: Yeah.", "denied"),
        ("P: No.\nD: Are you tired?\nP: Yes I am.", "denied"),
        ("P: No.\nMother: Are you tired?\nP: Yes I am.", "denied"),
    ],
)
def test_answers(nlp, replies, status):
    assert statuses(nlp, ASKED + replies) == [status]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "D: Do you take lithium or Seroquel?\nP: Not lithium. The Seroquel I take sometimes.",
            "denied taking denied taking",
        ),
        ("D: Do you take Advil or Tylenol?\nP: Just the Tylenol.", "denied taking taking"),
        ("D: Do you take Advil or Tylenol?\nP: Both.", "taking taking"),
        ("D: You're not taking aspirin?\nP: No, I am.", "taking"),
        ("D: You're not on insulin?\nP: Yeah, that's right.", "denied"),
        ("D: No allergy to penicillin?\nP: Yes I do, I get hives.", "allergy"),
        ("P: I can't take ibuprofen without food.", "taking"),
        ("P: I don't take Xanax unless I'm flying.", "taking"),
        ("P: I don't take more than two Tylenol a day.", "taking"),
        ("P: I have no allergies except penicillin.", "allergy"),
        ("P: I tried to stop the Effexor but couldn't.", "taking"),
        ("P: When I was nineteen. I took an overdose of Tylenol.", "stopped"),
        ("P: I took an overdose of Tylenol this morning.", "taking"),
    ],
)
def test_what_a_negation_covers(nlp, text, expected):
    assert statuses(nlp, text) == expected.split()


@pytest.mark.parametrize("strength", ["0,5 mg", "2,5mg", "1,000 mg", "50 000 units", "7½ mg"])
def test_a_strength_is_never_cut(finder, strength):
    assert finder.medications(f"Synthroid {strength}")[0]["strength"] == strength
