"""Replies that are not words: nods, "mm-mm", a transcriber's marks, and asking back."""

import re

from talkturn.phq9.items import DENIED, PRESENT, UNCLEAR
from talkturn.phq9.passages import Passages

YES, NO, NO_ANSWER = "yes", "no", "no answer"
# What each means after each frame of question. Anything else is unclear.
_MEANINGS = {
    (YES, "asks_symptom"): PRESENT,
    (YES, "asks_well"): DENIED,
    (NO, "asks_symptom"): DENIED,
    (NO, "asks_open"): DENIED,
    (NO, "asks_list"): DENIED,
    (NO, "asks_well"): PRESENT,
}
_MARK = r"\[[^\]]{0,40}\]|<[^>]{0,40}>|\*[^*]{0,40}\*|\(+[^)]{0,24}\)+"
_HUMS = {NO: r"\W*(?:h?m+[- ]m+|n?uh[- ]uh)\W*", YES: r"\W*(?:m+[- ]?hm+|uh[- ]huh)\W*"}
_HESITATIONS = frozenset(["well", "so", "hmm", "hm", "oh", "okay", "and", "let", "me", "see"])
_PUZZLED = frozenset(["pardon", "sorry", "huh", "eh", "what", "excuse", "come", "again", "me", "i"])
_ASKS = "what why who how pardon sorry can could will would do does is are should"


def _text(passages: Passages, row: int) -> str:
    return passages.features.texts[passages.turns[row]][slice(*passages.span(row))].lower()


def spoken(passages: Passages, row: int) -> list[str]:
    """The words of a passage, without marks such as "[laughs]"."""
    start = passages.doc[passages.sentences.first_tokens[passages.ranges[row].start]].idx
    words = passages.spellings(row)
    for mark in list(re.finditer(_MARK, _text(passages, row))):
        for at, token in enumerate(passages.word_tokens(row).tolist()):
            if mark.start() <= passages.doc[token].idx - start < mark.end():
                words[at] = ""
    return list(filter(None, words))


def opens_with_no(passages: Passages, row: int) -> bool:
    """Whether punctuation sets a "no" apart, as it does not in "No worse"."""
    return bool(re.match(r"\W*(?:\w+\W+){0,2}?(?:no|nope|nah)\s*[,.;!]", _text(passages, row)[:40]))


def gesture(passages: Passages, row: int) -> str | None:
    """None if the passage answers in words."""
    text, words = _text(passages, row), spoken(passages, row)
    for sign, hum in _HUMS.items():
        if re.fullmatch(hum, re.sub(_MARK, "", text)):
            return sign
    if _HESITATIONS.issuperset(words) and words != ["okay"]:
        nods, shakes = "nod" in text, "shak" in text and "head" in text
        return NO_ANSWER if nods == shakes else YES if nods else NO
    only_asks = all(passages.sentences.is_question[index] for index in passages.ranges[row])
    opening = next((word for word in words if word not in _HESITATIONS), "")
    asks_back = only_asks and opening in _ASKS.split() and "not" not in words[-1:]
    echoes = only_asks and row > 0 and {*passages.spellings(row - 1), "me"}.issuperset(words)
    return NO_ANSWER if asks_back or echoes or _PUZZLED.issuperset(words) else None


def meaning(sign: str, frames: dict[str, float]) -> dict[str, float]:
    """The chance of each status, given that of each frame."""
    chances: dict[str, float] = {}
    for frame, weight in frames.items():
        status = _MEANINGS.get((sign, frame), UNCLEAR)
        chances[status] = chances.get(status, 0) + weight
    return chances
