"""Variations on the written PHQ-9 passages: negated, of others, of the past, and amid real talk."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus.prepare.phq9_written import reply
from talkturn.phq9.cases import Case
from talkturn.phq9.items import DENIED, OTHER, PRESENT, THEY_HAVE, THEY_LACK
from talkturn.transcript import CLINICIAN, PATIENT

YES = "Yes.|Yeah,|Yeah.|Oh yes,|Yep,|Um, yeah,|I do.|I am,|Definitely."
NO = "No.|No,|No,|Not really.|Nope.|Not at all,|Uh, no,|Nah,|God, no."
FILLERS = "you know,|like,|I mean,|um,|uh,|kind of|just|I guess,"
PEOPLE = {
    "she": "sister|wife|daughter|mum|mother|friend|girlfriend|niece|aunt|neighbour|grandma",
    "he": "brother|husband|son|dad|father|mate|boyfriend|nephew|uncle|colleague|grandson|partner",
}
LONG_AGO = "Years ago|Back in my twenties|When I was at college|After my divorce|In 2014"
OVER_NOW = (
    "but that's long gone|but I got over it|but I've been fine for years|and then it passed|"
    "but that all cleared up|though that's behind me now"
)
# fmt: off
THIRD_PERSON = {
    "i'm": "{}'s", "im": "{}'s", "i've": "{}'s", "i'd": "{}'d", "i'll": "{}'ll", "i am": "{} is",
    "i have": "{} has", "i don't": "{} doesn't", "i haven't": "{} hasn't", "i": "{}",
}
NEGATED = {
    "I'm": "I'm not", "I've": "I haven't", "I feel": "I don't feel", "I think": "I don't think",
    "I want": "I don't want", "I wish": "I don't wish", "I keep": "I don't keep",
    "I get": "I don't get",
}
PAST = {
    "I'm": "I was", "I feel": "I felt", "I can't": "I couldn't", "I don't": "I didn't",
    "I keep": "I kept", "I have": "I had", "I've been": "I was",
}
# fmt: on
NOT_TO_NEGATE = r"n't|\b(not?|never|nothing|and|but|so|still|only|barely|hardly)\b|, |\. "
NOT_FOR_THE_PAST = r"late|now|more|these|still|\. "


def as_speech(text: str) -> str:
    return " ".join(re.sub(r"[.,?!]", " ", text.lower()).split())


def reworded(text: str, openings: dict[str, str], unsafe: str, longest: int) -> str | None:
    """Only a short, plain sentence is sure to change its meaning with its opening."""
    opening = next((start for start in openings if text.startswith(f"{start} ")), None)
    if opening is None or len(text.split()) > longest or re.search(unsafe, text):
        return None
    return openings[opening] + text[len(opening) :]


def relabel(case: Case, text: str, labels: dict[str | None, str]) -> Case:
    """A label that `labels` lacks becomes no evidence."""
    return Case(text, case.role, {item: labels.get(old, OTHER) for item, old in case.items.items()})


class Variations:
    def __init__(self, cases: Sequence[Case], real: Sequence[Case]) -> None:
        self.rng = random.Random(0)
        plain = [
            case
            for case in real
            if not case.marks and not case.replies and 2 < len(case.text.split()) < 20
        ]
        said = {role: [c.text for c in plain if c.role == role] for role in (PATIENT, CLINICIAN)}
        self.talk = {
            role: [text for text in said[role] if re.fullmatch(r"[^.?]+\.", text)] for role in said
        }
        self.stories = [
            case.text
            for case in real
            if case.role == PATIENT and not (case.marks or case.replies)
            if 15 < len(case.text.split()) < 45 and case.text[-1] == "."
        ]
        self.asides = [
            Case(sentence)
            for case in real
            if case.role == PATIENT and not (case.marks or case.replies or case.in_reply)
            for sentence in re.findall(r"[A-Z][^.?!]{20,}[.?]", case.text)
        ]
        self.troubles = [case for case in cases if case.role == PATIENT and case.items]
        self.short = [
            case
            for case in cases
            if case.role == PATIENT and len(case.text) < 40
            if not {PRESENT, DENIED}.isdisjoint(case.items.values())
        ]

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick(self, choices: str) -> str:
        return self.rng.choice(choices.split("|"))

    def of(self, case: Case) -> Iterator[Case]:
        yield case
        if (case.items or case.group) and self.chance(0.5 if case.group else 0.2):
            yield replace(case, text=self._haltingly(case))
        if not case.items and not case.replies and case.role == PATIENT and self.chance(0.25):
            yield self._in_a_long_turn(case)
        if case.role == PATIENT and not case.replies and self.chance(0.15):
            yield self._in_a_post(case)
        if case.items and case.role == PATIENT:
            yield from self._in_company(case)
            yield from self._with_other_meanings(case)
            yield from self._as_replies(case)
        elif case.items:
            yield from self._of_clinician(case)
        elif case.replies.get("asks_well") in (DENIED, PRESENT) and len(case.text) < 10:
            yield replace(case, text=f"{case.text} {self.rng.choice(self.talk[PATIENT])}")
        elif not case.replies and case.role == PATIENT and self.chance(0.2):
            yield reply(case.text, OTHER, OTHER, OTHER)

    def _haltingly(self, case: Case) -> str:
        """With a repeat and fillers, and run on from other talk, as people really speak."""
        words = case.text.split()
        at = self.rng.randrange(len(words))
        words[at:at] = words[at : min(at + self.rng.randint(1, 2), len(words) - 1)]
        words.insert(self.rng.randrange(len(words)), self.pick(FILLERS))
        lead = self.rng.choice(self.talk[case.role]).rstrip(".") if self.chance(0.6) else "Um"
        return f"{lead}, {self.pick('and|and|but|so')} {self.pick(FILLERS)} {' '.join(words)}"

    def _in_company(self, case: Case) -> Iterator[Case]:
        if self.chance(0.2):
            parts = self.rng.sample([self.rng.choice(self.talk[PATIENT]), case.text], 2)
            yield replace(case, text=" ".join(parts))
        if self.chance(0.3):
            yield self._in_a_long_turn(case)
        other = self.rng.choice(self.short)
        if len(case.text) < 50 and set(case.items).isdisjoint(other.items) and self.chance(0.3):
            joined = [f"{case.text} {other.text}", f"{other.text.rstrip('.')}, but {case.text}"]
            yield Case(self.rng.choice(joined), PATIENT, {**case.items, **other.items})

    def _in_a_long_turn(self, case: Case) -> Case:
        """The encoder reads a sentence with its neighbours, which must not change its label."""
        before, after = (self.rng.choice(self.stories) for _ in range(2))
        start = len(before) + 1
        marks = [(start, start + len(case.text), *pair) for pair in case.items.items()]
        return Case(f"{before} {case.text} {after}", marks=marks, in_reply=True)

    def _in_a_post(self, case: Case) -> Case:
        """Among other troubles, as in a message to a therapist."""
        others = [self.rng.choice(self.asides) for _ in range(3)]
        others += [self.rng.choice(self.asides if self.chance(0.5) else self.troubles)]
        text, marks = "", []
        for each in self.rng.sample([case, *others], 5):
            marks += [(len(text), len(text) + len(each.text), *pair) for pair in each.items.items()]
            text += each.text + (" " if each.text[-1] in ".?" else ". ")
        return Case(text.strip(), marks=marks)

    def _with_other_meanings(self, case: Case) -> Iterator[Case]:
        labels, text = set(case.items.values()), case.text
        is_own = re.match(r"(?i)i\b", text) and not re.search(r"my (wife|husband|kids|\w+er)", text)
        if (
            is_own
            and labels <= {PRESENT, DENIED}
            and self.chance(0.2 if PRESENT in labels else 0.5)
        ):
            theirs = self._of_someone_else(text)
            yield relabel(case, theirs, {PRESENT: THEY_HAVE, DENIED: THEY_LACK})
        if labels != {PRESENT}:
            return
        if (past := reworded(text, PAST, NOT_FOR_THE_PAST, 11)) and self.chance(0.5):
            yield relabel(case, f"{self.pick(LONG_AGO)} {past[:-1]}, {self.pick(OVER_NOW)}.", {})
        if (opposite := reworded(text, NEGATED, NOT_TO_NEGATE, 8)) and self.chance(0.7):
            yield relabel(case, opposite, {PRESENT: DENIED})

    def _of_someone_else(self, text: str) -> str:
        pronoun = self.rng.choice(list(PEOPLE))
        person = f"my {self.pick(PEOPLE[pronoun])}"
        his, him = ("her", "her") if pronoun == "she" else ("his", "him")
        objects = {"my": his, "me": him, "myself": f"{him}self"}
        text = re.sub(r"\b(myself|my|me)\b", lambda word: objects[word[0]], text.lower())
        text = re.sub(r"\bi (feel|keep|get|want|think|sleep|wake|eat|lie)\b", r"i \1s", text)
        subject = re.compile(rf"\b({'|'.join(THIRD_PERSON)})\b")
        if self.chance(0.4):
            text = f"{person} {self.pick('says|told me|keeps saying')} {text}"
        elif self.chance(0.75):
            text = subject.sub(lambda word: THIRD_PERSON[word[0]].format(person), text, count=1)
        return subject.sub(lambda word: THIRD_PERSON[word[0]].format(pronoun), text).capitalize()

    def _as_replies(self, case: Case) -> Iterator[Case]:
        labels = set(case.items.values())
        after_yes, after_no = f"{self.pick(YES)} {case.text}", f"{self.pick(NO)} {case.text}"
        if labels == {PRESENT} and self.chance(0.2):
            yield reply(case.text, PRESENT, PRESENT, PRESENT)
            if self.chance(0.5):
                yield reply(after_yes, PRESENT, None, PRESENT)
            else:
                yield reply(after_no, None, PRESENT, PRESENT)
        elif labels == {DENIED}:
            yield reply(case.text, DENIED, DENIED, DENIED)
            yield reply(after_yes, None, DENIED, DENIED)
            yield reply(after_no, DENIED, None, DENIED)
            if self.chance(0.4):
                yield replace(case, text=after_no)

    def _of_clinician(self, case: Case) -> Iterator[Case]:
        if len(case.text) < 70 and self.chance(0.5):
            lead = self.rng.choice(self.talk[CLINICIAN]).rstrip(".")
            yield replace(case, text=f"{lead}, and {case.text[0].lower()}{case.text[1:]}")


def with_variations(cases: Sequence[Case], real: Sequence[Case]) -> Iterator[Case]:
    """The same on every run. Some lose their case and punctuation, as in a speech transcript."""
    variations = Variations(cases, real)
    for case in cases:
        # So that a new case leaves most variations of the others as they were.
        variations.rng.seed(case.text)
        for each in variations.of(case):
            is_speech = variations.chance(0.3) and not each.marks
            text = as_speech(each.text) if is_speech else each.text
            yield replace(each, text=text or each.text, group=case.group or case.text)
