"""Regression tests of replies. Speakers take turns, unless a line names one."""

from pathlib import Path

import pytest

import talkturn
from talkturn import Conversation, Turn
from talkturn.dialogue import read, read_turns


def dialogue(script):
    lines = [line.strip() for line in script.split("/")]
    named = [
        line.split(": ", 1) if ": " in line else ("DP"[n % 2], line) for n, line in enumerate(lines)
    ]
    return read_turns(named)


def pairs(found):
    texts = found.utterances.texts
    return [(texts[e.question], [texts[i] for i in e.answer], e.polarity) for e in found.exchanges]


@pytest.mark.parametrize(
    ("script", "polarity"),
    [
        ("Do you smoke? / Mm-hm.", "yes"),
        ("Do you smoke? / Uh-uh.", "no"),
        ("Do you smoke? / Mm-mm.", "no"),
        ("Do you smoke? / Naw.", "no"),
        ("Do you smoke? / [nods]", "yes"),
        ("Do you smoke? / (shakes head)", "no"),
        ("Do you smoke? / [shrugs]", "maybe"),
        ("Do you smoke? / [inaudible]", "nothing"),
        ("Do you smoke? / Um.", "nothing"),
        ("Do you smoke? / Ten a day.", "yes"),
        ("Do you smoke? / I've never smoked.", "no"),
        ("Do you smoke? / Yeah, no.", "no"),
        ("Do you smoke? / I have never stopped.", "yes"),
        ("Do you smoke? / I wish I could say no.", "maybe"),
        ("Do you smoke? / No, not today. Yesterday, yes.", "yes"),
        ("Do you smoke? / I don't know.", "maybe"),
        ("Do you smoke? / No, wait, yes.", "yes"),
        ("Do you smoke? / No, I do... not think so.", "no"),
        ("Do you smoke? / No. Well, once or twice.", "yes"),
        ("do you smoke / no not really i mean once in a while", "yes"),
        ("Do you smoke? / Yeah. / P: Uh, no, I gave up.", "no"),
        ("Do you smoke? / No. / P: Yeah.", "no"),
        ("Do you smoke? / No. / Wife: Yes he does.", "yes"),
        ("Do you smoke? / No. / Never? / Maybe once.", "maybe"),
        ("Do you smoke? / No. / Are you sure? / Yes, I am sure.", "no"),
        ("Do you smoke? / No. / Are you sure? / Positive.", "no"),
        ("Do you smoke? / No. / Are you sure? / No.", "maybe"),
        ("Do you smoke? / No. / Be honest with me. / Yes, I do.", "yes"),
        ("Do you smoke? / Sorry? / Do you smoke? / No.", "no"),
        ("Do you smoke? / You mean tobacco? / Yes. / No.", "no"),
        ("any drugs / you mean like meth / yes / no", "no"),
        ("You don't smoke, do you? / No.", "no"),
        ("You don't smoke, do you? / That's right.", "no"),
        ("You don't smoke, do you? / Yes, I do.", "yes"),
        ("You're not taking aspirin? / No, I am.", "yes"),
        ("No fever. / Right.", "no"),
        ("There's no earache? / No it's, it seems to be OK.", "no"),
        ("Any headache? / The headache? No.", "no"),
        ("Any chance you could be pregnant? / I really doubt it.", "no"),
        ("What are you allergic to? / Nothing.", "no"),
        ("How is your appetite? / Um, not the best, no.", "nothing"),
        ("Have you ever smoked? / I gave up in 2010.", "yes"),
        ("Any wheeze? / I haven't heard any.", "no"),
        ("Any changes to your bowels? / They've been normal.", "no"),
        ("Any pain? / It's fine until I stand up.", "yes"),
        ("Any blood? / I can't see any.", "no"),
        ("Any pain? / No problem.", "no"),
        ("Is it the left or the right? / Right.", "nothing"),
        ("I'll order an X-ray, okay? / Okay.", "yes"),
    ],
)
def test_polarity(script, polarity):
    assert dialogue(script).exchanges[0].polarity == polarity


def implied_replies():
    text = Path(__file__).with_name("implied_replies.txt").read_text(encoding="utf-8")
    for block in text.strip().split("\n\n[")[1:]:
        polarity, lines = block.split("]\n")
        yield from ((line.replace("|", "/"), polarity) for line in lines.splitlines())


@pytest.mark.parametrize(("script", "polarity"), list(implied_replies()))
def test_implied_polarity(script, polarity):
    assert dialogue(script).exchanges[0].polarity == polarity


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("Any fever, chills or sweats? / Just the sweats.", {"fever": "no", "sweats": "yes"}),
        ("Any fever, chills or sweats? / No.", {"fever": "no", "sweats": "no"}),
        ("Any fever, chills or sweats? / Yes.", {"fever": "maybe", "sweats": "maybe"}),
        ("Any fever or chills? / Yes, some chills.", {"fever": "nothing", "chills": "yes"}),
        ("Any nausea or vomiting? / Nausea, but no vomiting.", {"nausea": "yes", "vomiting": "no"}),
        ("Have you had any wheezing? / Haven't noticed.", {"wheezing": "no"}),
        ("Have you had any wheezing? / I don't think I have.", {"wheezing": "no"}),
        ("Have you had any wheezing? / All good there.", {"wheezing": "no"}),
        ("Any weakness? Numbness? / No.", {"weakness": "no", "Numbness": "no"}),
        ("Do you take aspirin? Do you smoke? / No.", {"aspirin": "maybe", "smoke": "no"}),
        ("Is the light a problem? / Light doesn't bother me.", {"light": "no"}),
        (
            "Any swelling? / No. / And the calf? / Actually no, the leg has been swollen.",
            {"swelling": "yes"},
        ),
    ],
)
def test_what_an_answer_says_of_each_thing(script, expected):
    found = dialogue(script)
    starts = {name: script.index(name) for name in expected}
    assert {
        name: found.answer(0, at, at + len(name)).polarity for name, at in starts.items()
    } == expected


def test_a_correction_cites_what_it_took_back():
    answer = dialogue(
        "Any swelling? / No. / And the calf? / Actually, it has been swollen."
    ).answer(0, 4, 12)
    assert (answer.corrected.turn, answer.place.turn) == (1, 3)


def test_an_answer_runs_across_back_channels_and_no_further():
    found = dialogue("Any pain? / Yes. / Mm-hmm. / In my knee. / I will look at it. / Thanks.")
    assert pairs(found) == [("Any pain?", ["Yes.", "In my knee."], "yes")]


def test_a_question_back_opens_an_exchange():
    assert pairs(dialogue("Do you smoke? / No. Is it my lungs? / I doubt it.")) == [
        ("Do you smoke?", ["No."], "no"),
        ("Is it my lungs?", ["I doubt it."], "no"),
    ]


def test_a_no_answers_the_question_that_can_take_one():
    found = dialogue("Do you drink? How much? / No, never.")
    assert pairs(found) == [("Do you drink?", ["No, never."], "no")]


def test_a_word_said_before_the_question_does_not_answer_it():
    turns = [
        Turn("D", "That is good to hear, and it makes things simple. Do you smoke?", 0, 12),
        Turn("P", "No.", 1, 2),
        Turn("P", "Ten a day.", 12, 13),
    ]
    doc = talkturn.make_doc(talkturn.blank(), Conversation("", turns))
    assert pairs(read(doc)) == [("Do you smoke?", ["Ten a day."], "yes")]


@pytest.mark.parametrize(
    ("reply", "is_plain"),
    [("No, never.", True), ("No, not today.", False), ("No, just once.", False)],
)
def test_a_plain_no_leaves_nothing_open(reply, is_plain):
    assert dialogue(f"Any falls? / {reply}").exchanges[0].is_plain == is_plain
