"""Whether a reply says yes, no, maybe or nothing."""

import json
import re
from functools import cache, lru_cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from talkturn.dialogue.implied import by_implication, by_later_clause
from talkturn.dialogue.patterns import MAYBE, NO, NOTHING, PATTERNS, POLARITIES, WORD, YES

# A tag asks only for assent: "I'll order an X-ray, okay?".
YES_NO, OPEN, CHOICE, STATEMENT, TAG = "yes_no", "open", "choice", "statement", "tag"
WEIGHTS = Path(__file__).with_name("polarity.json")
PLAIN_CONFIDENCE, IMPLIED_CONFIDENCE, REVERSES = 0.98, 0.85, 0.9

_SIGNS = ("unsure", "partly", "no", "agrees", "insists", "yes", "hedge")
_OPENING = re.compile("|".join(f"(?P<{sign}>{PATTERNS[sign].pattern})" for sign in _SIGNS))
_ANYWHERE = (
    "late_no",
    "late_yes",
    "unsure",
    "hedge",
    "partly",
    "only",
    "ended",
    "normal",
    "affirms",
    "suggests",
)


class Question(NamedTuple):
    """`text` has normal spellings with a space between each two."""

    text: str
    kind: str
    is_negative: bool

    @property
    def takes_assent(self) -> bool:
        """Whether "Okay" or "Fine" is a yes to it."""
        return self.kind == TAG or PATTERNS["proposes"].search(self.text) is not None


def without(name: str, text: str) -> str:
    """The text without its opening run of a pattern."""
    while found := PATTERNS[name].match(text):
        text = text[found.end() + 1 :]
    return text


@lru_cache(maxsize=2048)
def read_question(text: str, *, asks: bool = True) -> Question:
    text = without("question_lead", text)
    is_negative = PATTERNS["negative_question"].search(text) is not None
    if not asks:
        return Question(text, STATEMENT, is_negative)
    if PATTERNS["tag"].search(text):
        return Question(text, TAG, False)
    closed = [found.start() for found in PATTERNS["closed_question"].finditer(text)]
    opened = [found.start() for found in PATTERNS["open_question"].finditer(text)]
    if PATTERNS["repair"].match(text) or (opened and opened[-1] >= max(closed, default=0)):
        return Question(text, OPEN, False)
    is_choice = PATTERNS["choice"].search(text) and not PATTERNS["any"].search(text)
    return Question(text, CHOICE if is_choice else YES_NO, is_negative)


@lru_cache(maxsize=2048)
def opening_sign(reply: str) -> tuple[str | None, str]:
    """The kind of answering phrase that opens a reply, and what follows it."""
    while True:
        if found := _OPENING.match(reply):
            return found.lastgroup, reply[found.end() + 1 :]
        if not (found := PATTERNS["aside"].match(reply)):
            return None, reply
        reply = reply[found.end() + 1 :]


@lru_cache(maxsize=2048)
def signs_of(reply: str) -> tuple[str | None, ...]:
    """The answering phrases that open a reply, and then None if it says more."""
    signs: list[str | None] = []
    while reply and None not in signs:
        sign, reply = opening_sign(reply)
        if sign or reply:
            signs.append(sign)
    return tuple(signs)


def is_plain(reply: str) -> bool:
    """Whether a reply is nothing but answering phrases that agree: "No, no, nothing like that"."""
    signs = set(signs_of(reply))
    return (signs == {"no"} and not PATTERNS["limited"].search(reply)) or (
        bool(signs) and signs <= {"yes", "agrees", "insists"}
    )


@lru_cache(maxsize=16)
def by_rule(question: Question, reply: str) -> str:
    """Yes means that the thing asked about is so, also after "No fever?"."""
    sign, rest = opening_sign(reply)
    if sign and (retracts := PATTERNS["retracts"].search(rest[:24])):
        # "No, wait, yes."
        revised = opening_sign(rest[retracts.end() + 1 :])
        sign, rest = revised if revised[0] in ("yes", "no", "insists", "partly") else (sign, rest)
    second, after = opening_sign(rest)
    while second == sign and second:
        second, after = opening_sign(after)
    if sign == "unsure" or (second == "unsure" and sign != "no"):
        return MAYBE
    if question.kind == YES_NO and sign != "yes" and _affirms(question, reply):
        return YES
    if question.kind in (OPEN, CHOICE):
        if PATTERNS["confirms"].match(reply):  # It was a check, whatever its words.
            return NO if PATTERNS["negative_question"].search(question.text) else YES
        return NO if PATTERNS["none"].match(without("aside", reply)) else NOTHING
    if sign in ("yes", "agrees"):
        agrees_with_no = question.is_negative and second not in ("insists", "partly")
        takes_back = second == "no" and PATTERNS["bare_no"].match(without("aside", rest))
        return NO if agrees_with_no or takes_back else YES
    if sign == "no" and question.takes_assent and PATTERNS["no_objection"].match(reply):
        return YES
    if sign == "no":
        return YES if second == "partly" or (second == "insists" and after[:1] in ".!") else NO
    if sign:
        return MAYBE if sign == "hedge" and second != "yes" else YES
    if question.takes_assent and PATTERNS["assents"].search(reply[:20]) and "not" not in rest[:30]:
        return YES
    if question.kind == TAG:
        return NOTHING
    if PATTERNS["invites"].search(question.text) and "?" in rest:
        return YES
    if not rest:
        return NOTHING
    clause = _first_clause(rest)
    # "Any pain?" "Everything is fine."
    is_well = PATTERNS["any"].search(question.text) and PATTERNS["all_well"].search(clause)
    return NO if is_well or PATTERNS["denies"].search(clause) else YES


def _affirms(question: Question, reply: str) -> bool:
    """As "I have never stopped" and "Not today. Yesterday, yes." do."""
    is_plain_question = not question.is_negative and "stop" not in question.text
    return is_plain_question and PATTERNS["affirming"].search(reply[:80]) is not None


def implied(question: Question, reply: str) -> str | None:
    """The verdict of the rules for replies that leave something to be inferred."""
    if question.kind != YES_NO or question.is_negative:
        return None
    sign, rest = opening_sign(reply)
    if sign not in (None, "no", "insists", "partly"):
        return None
    reply = without("aside", reply)
    # In "No fever" and "Nothing except", the no is not the whole answer.
    is_whole = sign and (
        sign == "partly" or not rest[:1].isalpha() or PATTERNS["whole_no"].match(reply)
    )
    verdict = None if is_whole else by_implication(question.text, reply)
    return verdict or by_later_clause(question.text, reply)


def _first_clause(text: str) -> str:
    found = PATTERNS["clause_end"].search(text, 12)
    return text[: found.start() if found else 80]


def features(question: Question, reply: str) -> list[str]:
    """The rule's verdict, and what may overturn it."""
    sign, rest = opening_sign(reply)
    rest = without("aside", rest)
    said, asked = WORD.findall(rest)[:12] or ["-"], WORD.findall(question.text) or ["-"]
    frame = question.kind + "-not" * question.is_negative
    opening = f"{sign or 'words'} {question.kind == CHOICE}"
    clause = _first_clause(rest)
    denies = PATTERNS["denies"].search(clause) is not None
    topic = {word[:5] for word in asked if len(word) > 3 and word not in STOP_WORDS}
    echoes = any(word[:5] in topic for word in WORD.findall(clause))
    asks_any, asks_well = (bool(PATTERNS[name].search(question.text)) for name in ("any", "normal"))
    rule = by_rule(question, reply)
    return [
        f"rule {rule}",
        f"rule {rule} {frame}",
        f"rule {rule} {opening}",
        f"{frame} {sign} then {opening_sign(rest)[0]}",
        f"{opening} denies {denies} echoes {echoes}",
        f"{opening} alternative {bool(PATTERNS['alternative'].search(question.text))}",
        f"{opening} length {min(len(said), 9) // 3}",
        f"{opening} asks {rest.endswith('?')}",
        f"{opening} opens {said[0]}",
        f"{opening} opens {' '.join(said[:2])} .",
        f"{opening} closes {reply.rstrip(' .,!').rpartition(' ')[2]}",
        f"{bool(sign)} question {asked[0]}",
        f"{bool(sign)} question {' '.join(asked[:2])} .",
        f"{bool(sign)} or {'or' in asked} any {asks_any} {asked[0] in ('is', 'was')}",
        f"{rule} {bool(sign)} well {asks_well} {bool(PATTERNS['normal'].search(clause))}",
        *(f"{opening} says {word}" for word in dict.fromkeys(said) if word in STOP_WORDS),
        *(f"{opening} has {name}" for name in _ANYWHERE if PATTERNS[name].search(rest[:120])),
    ]


class PolarityModel(NamedTuple):
    """A logistic regression, with a weight for each feature and polarity."""

    weights: dict[str, list[float]]

    def save(self, path: Path) -> None:
        lines = (f"{json.dumps(name)}: {row}" for name, row in self.weights.items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    def predict(self, question: Question, reply: str) -> tuple[str, float]:
        """The polarity and its probability. What is beyond doubt is left to the rule."""
        if (
            question.kind in (OPEN, TAG)
            or None not in signs_of(reply)[:2]
            or _affirms(question, reply)
            or PATTERNS["no_objection"].match(reply)
        ):
            return by_rule(question, reply), PLAIN_CONFIDENCE
        if verdict := implied(question, reply):
            return verdict, IMPLIED_CONFIDENCE
        rows = filter(None, map(self.weights.get, features(question, reply)))
        scores = [exp(sum(column)) for column in zip([0.0] * len(POLARITIES), *rows, strict=True)]
        probs = {name: score / sum(scores) for name, score in zip(POLARITIES, scores, strict=True)}
        best, ruled = max(POLARITIES, key=probs.__getitem__), by_rule(question, reply)
        # Turning a no into a yes, or the reverse, is the worst error.
        if {best, ruled} == {YES, NO} and probs[best] < REVERSES:
            best = ruled
        return best, round(probs[best], 3)


@cache
def bundled_polarity() -> PolarityModel:
    return PolarityModel(json.loads(WEIGHTS.read_text(encoding="utf-8")))
