"""Replies that answer a yes-or-no question without a yes or a no, or that say more than one."""

import re
from functools import cache

from spacy.lang.en.stop_words import STOP_WORDS

from talkturn.dialogue.forms import read_data
from talkturn.dialogue.patterns import GENERAL, NO, PATTERNS, WORD, YES, compile_pattern

# Only this many characters of a reply are read.
OPENING = 200
# Words that begin with the same letters are taken for one.
PREFIX = 4
_SENTENCE = re.compile(r"[^.?!]*[.?!]?")
_CLAUSE_END = re.compile(r" (?:[.;?!]|but|though|although|, (?=i |it |my |more |just )|and(?= i ))")


@cache
def _rules() -> list[tuple[re.Pattern[str], re.Pattern[str], str]]:
    data = read_data("implied.toml")

    def expand(pattern: str) -> re.Pattern[str]:
        return compile_pattern(re.sub(r"{([a-z]+)}", lambda name: data["parts"][name[1]], pattern))

    return [
        (expand(rule.get("question", "[a-z]+")), expand(rule["reply"]), rule["polarity"])
        for rule in data["rules"]
    ]


def by_implication(question: str, reply: str) -> str | None:
    """As "I sleep fine" is a no to "Any trouble sleeping?", and "I can't sleep" a yes."""
    sentence = _SENTENCE.findall(reply[:OPENING])[0]
    for asked, said, polarity in _rules():
        if said.search(sentence) and asked.search(question):
            return polarity
    return None


def _topic(text: str) -> set[str]:
    words = set(WORD.findall(text)) - STOP_WORDS - GENERAL
    return {word[:PREFIX] for word in words if len(word) >= PREFIX}


def by_later_clause(question: str, reply: str) -> str | None:
    """Where a reply both denies and affirms, what it says of the thing asked about, and of now."""
    reply = reply[:OPENING]
    if not PATTERNS["denies"].search(reply):
        return None
    clauses = [clause for clause in _CLAUSE_END.split(reply) if clause.strip()]
    denials = [PATTERNS["denies"].search(clause) is not None for clause in clauses]
    if all(denials):
        return None
    if denials[0] and PATTERNS["now_so"].search(reply):
        return YES
    if not denials[0] and PATTERNS["now_not"].search(reply):
        return NO if PATTERNS["asks_of_now"].match(question) else None
    asked = _topic(question)
    denied, affirmed = set[str](), set[str]()
    for clause, denies in zip(clauses, denials, strict=True):
        is_well = PATTERNS["normal"].search(clause)
        (denied if denies or is_well else affirmed).update(_topic(clause) & asked)
    if " or " in question and affirmed - denied and (denied or denials[0]):
        return YES
    # "Any other illness?" is answered by whatever the reply names.
    is_all_denied = asked and denied == asked and " other " not in question
    return NO if is_all_denied and not (affirmed or denials[0]) else None
