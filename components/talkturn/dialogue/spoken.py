"""Utterances as the patterns of replies.toml read them."""

import re
from itertools import compress

from talkturn.dialogue.polarity import Question, opening_sign, read_question
from talkturn.dialogue.segments import Segments
from talkturn.dialogue.words import MARK, Words

# Only this many words of an utterance are read.
OPENING = 60
_HUMS = re.compile(
    r"\b(?:(?P<no>mm (?:- )?mm|n?uh - uh|nuh uh|huh - uh|^uh uh)(?= [,.!]|$)"
    r"|(?:mm|m|um) (?:- )?hmm|uh (?:- )?huh)\b"
)
_HESITATION = re.compile(r"\b(?:um|uh|erm?) (?:, )*|(?:\.\.\.|…) (?=not\b)")
_HESITATIONS = frozenset(["um", "uh", "er", "erm", "...", "…"])
_STUTTER = re.compile(r"\b(?!no |yes )([a-z]+(?: [a-z]+)?) (?:, )*(?=\1\b)")
_GESTURES = {"shak": "no ,", "nod": "yes ,", "shrug": "not sure ,"}


class Spoken(dict[int, str]):
    """By utterance, its normal spellings without hesitations. Hums and gestures become words."""

    def __init__(self, words: Words, utterances: Segments) -> None:
        self.words, self.utterances = words, utterances
        self._has_marks = bool(words.in_mark.any())

    def __missing__(self, index: int) -> str:
        span = self._span(index)
        said = self.words.norms[span]
        if self._has_marks and self.words.in_mark[span].any():
            said = list(compress(said, ~self.words.in_mark[span]))
            said = said if opening_sign(" ".join(said))[0] else self._gesture(index) + said
        text = " ".join(said)
        if "mm" in text or "uh" in text:
            text = _HUMS.sub(lambda hum: "no" if hum["no"] else "mhm", text)
        if not _HESITATIONS.isdisjoint(said):
            text = _HESITATION.sub("", text)
        self[index] = _STUTTER.sub("", text) if len(set(said)) < len(said) else text
        return self[index]

    def _span(self, index: int) -> slice:
        first = self.utterances.first_words[index]
        return slice(first, min(self.utterances.end_words[index], first + OPENING))

    def _gesture(self, index: int) -> list[str]:
        marks = " ".join(MARK.findall(self.utterances.texts[index])).lower()
        signs = [sign for gesture, sign in _GESTURES.items() if gesture in marks]
        return signs if len(signs) == 1 and ("shak" not in marks or "head" in marks) else []

    def sign(self, index: int) -> str | None:
        return opening_sign(self[index])[0]

    def question(self, index: int) -> Question:
        return read_question(self[index], asks=self.utterances.is_question[index])

    def topic(self, index: int) -> set[str]:
        """The stems of its content words."""
        span = self._span(index)
        return set(compress(self.words.stems[span], self.words.is_content[span].tolist()))
