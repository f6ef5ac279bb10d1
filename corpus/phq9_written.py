"""The model-written PHQ-9 training passages, and variations on them.

In corpus/phq9/train, a line `## ROLE ITEM=LABEL...` or `## reply KIND` labels the lines below it.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from talkturn.phq9.items import DENIED, FRAMES, OTHER, PRESENT, THEY_HAVE, THEY_LACK, UNCLEAR
from talkturn.phq9.training import Case
from talkturn.transcript import CLINICIAN, PATIENT

FOLDER = Path(__file__).parent / "phq9" / "train"
# What each kind of reply means after each of the frames. None: it would not be said there.
REPLIES = {
    "yes": (PRESENT, DENIED, OTHER, UNCLEAR),
    "no": (DENIED, PRESENT, DENIED, DENIED),
    "absent": (DENIED, None, DENIED, DENIED),
    "admits": (PRESENT, None, None, OTHER),
    "partly": (PRESENT, PRESENT, PRESENT, OTHER),
    "good": (DENIED, DENIED, DENIED, DENIED),
    "bad": (PRESENT, PRESENT, PRESENT, OTHER),
    "unsure": (UNCLEAR, UNCLEAR, UNCLEAR, OTHER),
    "aside": (OTHER, OTHER, OTHER, OTHER),
}
YES = ["Yes.", "Yeah,", "Yeah.", "Oh yes,", "Yep,", "Um, yeah,", "I do.", "I am,", "Definitely."]
NO = ["No.", "No,", "No,", "Not really.", "Nope.", "Not at all,", "Uh, no,", "Nah,", "God, no."]
PEOPLE = {
    "she": "sister wife daughter mum mother friend girlfriend niece aunt neighbour grandma",
    "he": "brother husband son dad father mate boyfriend nephew uncle colleague grandson partner",
}
THIRD_PERSON = {
    "i'm": "{}'s", "im": "{}'s", "i've": "{}'s", "i'd": "{}'d", "i'll": "{}'ll", "i am": "{} is",
    "i have": "{} has", "i don't": "{} doesn't", "i haven't": "{} hasn't", "i": "{}",
}  # fmt: skip
NEGATIONS = {
    "I'm": "I'm not", "I've": "I haven't", "I feel": "I don't feel", "I think": "I don't think",
    "I want": "I don't want", "I wish": "I don't wish", "I keep": "I don't keep", "I get": "I don't get",
}  # fmt: skip
LONG_AGO = [
    "Years ago",
    "Back in my twenties",
    "When I was at college",
    "After my divorce",
    "In 2014",
]
OVER_NOW = [
    "but that's long gone",
    "but I got over it",
    "but I've been fine for years",
    "and then it passed",
    "but that all cleared up",
    "though that's behind me now",
]


def written() -> Iterator[Case]:
    for path in sorted(FOLDER.glob("*.txt")):
        for section in path.read_text(encoding="utf-8").split("## ")[1:]:
            header, *lines = section.splitlines()
            role, *labels = header.split()
            for line in lines:
                if role == "reply":
                    yield reply(line, *REPLIES[labels[0]])
                else:
                    yield Case(line, role, dict(label.split("=") for label in labels))


def reply(text: str, *statuses: str | None) -> Case:
    meanings = zip(FRAMES, statuses, strict=True)
    return Case(text, replies={frame: status for frame, status in meanings if status})


def as_speech(text: str) -> str:
    return " ".join(re.sub(r"[.,?!]", " ", text.lower()).split())


def about_someone_else(text: str, rng: random.Random) -> str:
    pronoun = rng.choice(list(PEOPLE))
    person = f"my {rng.choice(PEOPLE[pronoun].split())}"
    his, him = ("her", "her") if pronoun == "she" else ("his", "him")
    objects = {"my": his, "me": him, "myself": f"{him}self"}
    text = re.sub(r"\b(myself|my|me)\b", lambda word: objects[word[0]], text.lower())
    text = re.sub(r"\bi (feel|keep|get|want|think|wish|sleep|wake|eat|lie)\b", r"i \1s", text)
    subject = rf"\b({'|'.join(THIRD_PERSON)})\b"
    if rng.random() < 0.4:
        text = f"{person} {rng.choice(['says', 'told me', 'keeps saying'])} {text}"
    elif rng.random() < 0.75:
        text = re.sub(subject, lambda word: THIRD_PERSON[word[0]].format(person), text, count=1)
    return re.sub(subject, lambda word: THIRD_PERSON[word[0]].format(pronoun), text).capitalize()


def long_ago(text: str, rng: random.Random) -> str | None:
    past = {
        "I'm": "I was",
        "I feel": "I felt",
        "I can't": "I couldn't",
        "I don't": "I didn't",
        "I keep": "I kept",
        "I have": "I had",
        "I've been": "I was",
    }
    opening = next((start for start in past if text.startswith(f"{start} ")), None)
    if (
        opening is None
        or len(text.split()) > 11
        or re.search(r"late|now|more|these|still|\. ", text)
    ):
        return None
    return (
        f"{rng.choice(LONG_AGO)} {past[opening]}{text[len(opening) : -1]}, {rng.choice(OVER_NOW)}."
    )


def negated(text: str) -> str | None:
    """Only a short, plain sentence is sure to turn into its opposite."""
    opening = next((start for start in NEGATIONS if text.startswith(f"{start} ")), None)
    unsafe = r"n't|\b(not?|never|nothing|and|but|so|still|only|barely|hardly)\b|, |\. "
    if opening is None or len(text.split()) > 8 or re.search(unsafe, text):
        return None
    return NEGATIONS[opening] + text[len(opening) :]


def relabel(case: Case, text: str, labels: dict[str | None, str]) -> Case:
    items = {item: labels.get(label, OTHER) for item, label in case.items.items()}
    return Case(text, case.role, {**items})


def _statement_variations(
    case: Case, talk: Sequence[str], short: Sequence[Case], rng: random.Random
) -> Iterator[Case]:
    labels, text = set(case.items.values()), case.text
    if rng.random() < 0.2:
        parts = [rng.choice(talk), text] if rng.random() < 0.6 else [text, rng.choice(talk)]
        yield replace(case, text=" ".join(parts))
    is_own = re.match(r"(?i)i\b", text) and not re.search(r"\bmy (wife|husband|kids|\w+er)\b", text)
    if (
        is_own
        and labels <= {PRESENT, DENIED}
        and rng.random() < (0.2 if PRESENT in labels else 0.5)
    ):
        yield relabel(case, about_someone_else(text, rng), {PRESENT: THEY_HAVE, DENIED: THEY_LACK})
    if labels == {PRESENT} and rng.random() < 0.5 and (past := long_ago(text, rng)):
        yield relabel(case, past, {})
    if labels == {PRESENT} and (opposite := negated(text)) and rng.random() < 0.7:
        yield relabel(case, opposite, {PRESENT: DENIED})
    other = rng.choice(short)
    if len(text) < 50 and not case.items.keys() & other.items.keys() and rng.random() < 0.3:
        joined = rng.choice([f"{text} {other.text}", f"{other.text.rstrip('.')}, but {text}"])
        yield Case(joined, PATIENT, case.items | other.items)
    if labels == {PRESENT} and rng.random() < 0.2:
        yield reply(text, PRESENT, PRESENT, PRESENT, OTHER)
        yield rng.choice(
            [
                reply(f"{rng.choice(YES)} {text}", PRESENT, None, PRESENT, OTHER),
                reply(f"{rng.choice(NO)} {text}", None, PRESENT, PRESENT, None),
            ]
        )
    if labels == {DENIED}:
        yield reply(text, DENIED, DENIED, DENIED, None)
        yield reply(f"{rng.choice(YES)} {text}", None, DENIED, DENIED, None)
        yield (denial := reply(f"{rng.choice(NO)} {text}", DENIED, None, DENIED, DENIED))
        if rng.random() < 0.4:
            yield replace(case, text=denial.text)


def _question_variations(
    case: Case, talk: Sequence[str], questions: Sequence[str], rng: random.Random
) -> Iterator[Case]:
    if rng.random() < 0.6:
        yield replace(case, text=f"{rng.choice(talk)} {case.text}")
    if set(case.items.values()) <= set(FRAMES) and rng.random() < 0.25:
        listed: dict[str | None, str] = {"asks_symptom": "asks_list", "asks_list": "asks_list"}
        yield relabel(case, f"{case.text} {rng.choice(questions)}", listed)
    elif set(case.items.values()) <= {PRESENT, DENIED, OTHER} and rng.random() < 0.5:
        yield replace(case, text=f"{case.text} {rng.choice(questions)}")


def with_variations(cases: Sequence[Case], real: Sequence[Case]) -> Iterator[Case]:
    """Each case, and some with other subjects, as replies, or amid talk from `real`."""
    rng = random.Random(0)
    plain = [case for case in real if not case.items and 2 < len(case.text.split()) < 20]
    talk = {
        role: [case.text for case in plain if case.role == role and case.text.endswith(".")]
        for role in (PATIENT, CLINICIAN)
    }
    questions = [
        c.text
        for c in plain
        if c.role == CLINICIAN and re.match(r"(?i)(any|do you|have you|are you).*\?$", c.text)
    ]
    short = [
        c
        for c in cases
        if c.role == PATIENT and len(c.text) < 40 and {PRESENT, DENIED} & {*c.items.values()}
    ]
    for case in cases:
        varied = [case]
        if case.items and case.role == PATIENT:
            varied += _statement_variations(case, talk[PATIENT], short, rng)
        elif case.items:
            varied += _question_variations(case, talk[CLINICIAN], questions, rng)
        elif case.replies.get("asks_list") in (DENIED, UNCLEAR) and len(case.text) < 22:
            varied += [replace(case, text=f"{case.text} {rng.choice(talk[PATIENT])}")]
        elif not case.replies and case.role == PATIENT and rng.random() < 0.2:
            varied += [reply(case.text, OTHER, OTHER, OTHER, OTHER)]
        for each in varied:
            yield replace(each, text=as_speech(each.text)) if rng.random() < 0.3 else each
