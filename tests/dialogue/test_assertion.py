"""Regression tests of assertion. Each case stars its span, and gives the cues that fire."""

import pytest

from talkturn.dialogue import read_text

CASES = {
    "I don't have a *fever*.": {"negated": "n't"},
    "i dont think i have any *fever*": {"negated": "nt"},
    "No nausea, vomiting or *diarrhea*.": {"negated": "No"},
    "There's no, uh, *fracture*.": {"negated": "no"},
    "The screen was negative for *depression*.": {"negated": "was negative for"},
    "Warfarin: yes. *Trouble sleeping*: none.": {"negated": ": none"},
    "*Fever*? No.": {"negated": "No"},
    "I can't recall a *fever*.": {"negated": "n't recall a"},
    "No fever but a bad *cough*.": {},
    "No fever, just a *cough*.": {},
    "No, the *pain* is worse.": {},
    "I can't stop *coughing*.": {},
    "I took nothing for the *headache*.": {},
    "I can't walk without *pain*.": {},
    "I've never had a *headache* this bad.": {},
    "I don't know I mean it's pretty standard *diarrhoea*.": {},
    "I have been *not sleeping*.": {},
    "I have never had this *pain*.": {},
    "So for now why don't we start the *pain* medicine.": {},
    "Antibiotics are usually used to fight *infections*.": {},
    "Use it until the *rash* is gone.": {"supposed": "until"},
    "Not really, like I feel my *asthma* is part of it.": {},
    "My dad is well. There is a *rash* on my arm.": {},
    "I used to *smoke*.": {"past": "used to"},
    "I had *asthma* as a child.": {"past": "as a child"},
    "The *rash* has cleared.": {"past": "has cleared"},
    "The *cough* started two years ago.": {},
    "I am used to the *pain*.": {},
    "If you get a *fever*, ring us.": {"supposed": "If"},
    "If it gets worse, we can start *insulin*.": {"supposed": "If"},
    "It can cause *nausea*.": {"supposed": "can cause"},
    "If I climb stairs I get *chest pain*.": {},
    "It is probably *arthritis*.": {"hedged": "probably"},
    "Any *fever*?": {"asked": "Any fever?"},
    "I'll start *metformin*, okay?": {},
    "My mother had *diabetes*.": {"other": "mother"},
    "*Diabetes* runs in my family.": {"other": "family"},
    "My dad died young. He had *cancer*.": {"other": "dad"},
    "I have *asthma*, and in my family there's migraine.": {},
    "I have asthma, and in my family there's *migraine*.": {"other": "family"},
    "My wife says I *snore*.": {},
    "My wife noticed the *rash*.": {},
}


@pytest.mark.parametrize("case", CASES)
def test_cues(case):
    text = case.replace("*", "")
    found = read_text(text).assertion(0, case.index("*"), case.rindex("*") - 1)
    cues = {name: text[cue.start : cue.end] for name, cue in found._asdict().items() if cue}
    assert cues == CASES[case]
    assert found.is_affirmed == (set(cues) <= {"hedged"})


@pytest.mark.parametrize(
    "text", ["Come back in 3 weeks about your asthma", "The cat scan shows asthma"]
)
def test_words_that_only_look_like_cues(text):
    said = read_text(text).assertion(0, text.index("asthma"), len(text))
    assert (said.past, said.other) == (None, None)
