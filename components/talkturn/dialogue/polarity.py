"""Whether a reply says yes, no, maybe or nothing."""

import re
from typing import NamedTuple

from talkturn.dialogue.words import read_data

YES, NO, MAYBE, NOTHING = POLARITIES = ("yes", "no", "maybe", "nothing")
YES_NO, OPEN, CHOICE, STATEMENT = "yes_no", "open", "choice", "statement"

PATTERNS = {
    name: re.compile(f"(?:{pattern.strip()})(?![a-z])".replace("\n", ""))
    for name, pattern in read_data("replies.toml").items()
}
_SIGNS = ("unsure", "partly", "no", "agrees", "insists", "yes", "hedge")


class Question(NamedTuple):
    """`text` has normal spellings with a space between each two."""

    text: str
    kind: str
    is_negative: bool


def without(name: str, text: str) -> str:
    """The text without its opening run of a pattern."""
    while found := PATTERNS[name].match(text):
        text = text[found.end() + 1 :]
    return text


def read_question(text: str, *, asks: bool = True) -> Question:
    text = without("question_lead", text)
    is_negative = PATTERNS["negative_question"].search(text) is not None
    if not asks:
        return Question(text, STATEMENT, is_negative)
    closed = [found.start() for found in PATTERNS["closed_question"].finditer(text)]
    opened = [found.start() for found in PATTERNS["open_question"].finditer(text)]
    if opened and opened[-1] >= max(closed, default=0):
        return Question(text, OPEN, False)
    return Question(text, CHOICE if PATTERNS["choice"].search(text) else YES_NO, is_negative)


def opening_sign(reply: str) -> tuple[str | None, str]:
    """The kind of answering phrase that opens a reply, and what follows it."""
    while True:
        for sign in _SIGNS:
            if found := PATTERNS[sign].match(reply):
                return sign, reply[found.end() + 1 :]
        if not (found := PATTERNS["aside"].match(reply)):
            return None, reply
        reply = reply[found.end() + 1 :]


def is_plain(reply: str) -> bool:
    """Whether a reply is nothing but answering phrases that agree: "No, no, nothing like that"."""
    signs = set()
    while reply:
        sign, reply = opening_sign(reply)
        if sign is None and reply:
            return False
        signs.add(sign)
    signs.discard(None)
    return signs == {"no"} or (bool(signs) and signs <= {"yes", "agrees", "insists"})


def polarity_of(question: Question, reply: str) -> tuple[str, float]:
    """Yes means that the thing asked about is so, also after "No fever?"."""
    sign, rest = opening_sign(reply)
    if sign == "unsure":
        return MAYBE, 0.9
    if question.kind in (OPEN, CHOICE):
        return (NO if PATTERNS["none"].match(without("aside", reply)) else NOTHING), 0.9
    if sign in ("yes", "agrees"):
        return (NO if question.is_negative or opening_sign(rest)[0] == "no" else YES), 0.9
    if sign == "no" and opening_sign(rest)[0] in ("insists", "partly"):
        return YES, 0.9
    if sign:
        return {"no": NO, "hedge": MAYBE}.get(sign, YES), 0.9
    if not rest:
        return NOTHING, 0.9
    return (NO if PATTERNS["denies"].search(rest[:40]) else YES), 0.6
