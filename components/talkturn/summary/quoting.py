"""Speech as it is quoted: fillers, stutters and false starts are left out, and nothing else."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from talkturn.dialogue import Match, Words
from talkturn.dialogue.arrays import changes, owners
from talkturn.dialogue.forms import CLASSES

LONGEST_STUTTER = 4
# These open a sentence idly. The loose ones may mean something: "right knee", "now I take".
_OPENERS = "okay", "alright", "so", "and", "oh", "anyway", "mm", "hmm", "mhm", "huh", "hey"
_LOOSE_OPENERS = "well", "right", "great", "good", "perfect", "now", "like", "sure", "fine", "cool"
_SLIGHT = (
    CLASSES["determiner"]
    | CLASSES["auxiliary"]
    | {"at", "in", "of", "to", "just", "like", "been", "got"}
)
_STRESSED = "have", "appreciate", "see", "want", "feel", "hear", "notice", "note", "need", "think"
_LETTERED = "vitamin", "hepatitis", "hep", "type", "influenza", "strep", "stage", "grade"
_LOWER_I = re.compile(r"i(?<![\w'’.-]i)(?=[ ,?!]|['’]|\.(?!\w)|$)")
# The look-ahead spares trying each alternative at each letter.
_STRAY_MARKS = re.compile(
    r"(?=\W)(?:^[ ,;:.…—–-]+(?!\d)|(?<=[,.?!]) ?,+|,+(?=[.?!])|(?<=-),|(?<=\w\.)\.(?!\.))"
)
# "It's-it's".
_RESTART = re.compile(r"\b(i|it|that|my|and|we|he|she|they|you|what|\w+'\w+)-+ ?(?=\1\b)", re.I)
# "[laughs]", and the comma of "my, father".
_SLIPS = re.compile(
    r"\[(?:laugh|chuckl|crosstalk)\w*\] ?"
    r"|,(?:(?<=\bthe,)|(?<=\bmy,)|(?<=\byour,)|(?<=\bif,)|(?<=\bor,))",
    re.IGNORECASE,
)
_OPEN_ENDS = frozenset(["the", "a", "an", "my", "your", "and", "or", "but", "if", "because", "i"])


def _stutters(words: Words, kept: np.ndarray, sentence_of: np.ndarray) -> np.ndarray:
    """Words that are said again at once, with the punctuation between."""
    said = np.flatnonzero(kept & words.is_word)
    keys = np.where(words.are("number")[said], said.astype(np.uint64), words.norm_keys[said])
    is_content, sentences = words.is_content[said], sentence_of[said]
    edges = np.zeros(len(words) + 1, dtype=int)
    for size in range(1, min(LONGEST_STUTTER, len(said) // 2) + 1):
        same = (keys[size:] == keys[:-size]) & (sentences[size:] == sentences[:-size])
        if np.count_nonzero(same) < size:
            continue
        at = np.flatnonzero(np.convolve(same, np.ones(size), "valid") == size)
        if size == 2:  # "It hurts when I walk, I walk a lot" is no stutter.
            at = at[~is_content[at + 1]]
        if size == 1:  # Nor are "so-so" and "vitamin A a day".
            at = at[~(words.equal("so") | words.among(_LETTERED, at=-1))[said[at]]]
        edges[said[at]] += 1
        edges[said[at + size]] -= 1
    # "I work at a, I work at an office": a start that is given up after a pause, and made again.
    pauses = np.flatnonzero(words.are("pause", at=-1)[said] | words.shift(words.is_noise, -1)[said])
    listed = keys.tolist()
    for first, again in pairwise(
        sorted({*pauses.tolist(), *np.flatnonzero(changes(sentences)).tolist()})
    ):
        first = next(
            (at for at in range(first, again) if words.norms[said[at]] not in _OPENERS), again
        )
        if (
            1 < again - first <= LONGEST_STUTTER + 1
            and listed[first : first + 2] == listed[again : again + 2]
        ):
            given_up = [words.norms[at] for at in said[first + 2 : again]]
            if sentences[first] == sentences[again] and _SLIGHT.issuperset(given_up):
                edges[said[first]] += 1
                edges[said[again]] -= 1
    return np.cumsum(edges)[:-1] > 0


def _noise(words: Words) -> np.ndarray:
    """Hesitations. One comma stays where it parts something: "No, um, chest pain"."""
    if not words.is_noise.any():
        return words.is_noise
    corrects = words.equal("mean") & (words.are("number", at=1) | words.are("number", at=2))
    noise = words.is_noise & ~words.in_mark & ~corrects & ~words.shift(corrects, 1)
    places = np.arange(len(words))
    before = np.maximum.accumulate(np.where(noise, 0, places))
    after = np.minimum.accumulate(np.where(noise, len(words) - 1, places)[::-1])[::-1]
    answers = words.are("yes_or_no") & ~words.are("auxiliary", at=-1)
    parts = (answers | words.are("number"))[before] | (words.is_content | words.equal("not"))[
        before
    ] & words.are("pronoun", "joiner", "contrast", "subordinator")[after]
    listed = words.shift(words.equal(","), 1) & words.is_content
    parts |= words.is_content[before] & (
        listed[after] | words.is_content[after] & words.among(("know",), at=-1)
    )
    return noise & ~(parts & words.equal(","))


def _padding(words: Words) -> np.ndarray:
    """Words that are idle in some company. Elsewhere they hedge or limit: "I kind of want to"."""
    idle, said = np.zeros(len(words), dtype=bool), set(words.norms)
    if not said.isdisjoint(("just", "actually", "kinda", "kind", "sort")):
        after_subject = words.are("pronoun", at=-2) & words.are("auxiliary", at=-1)
        after_subject |= words.are("pronoun", at=-1)
        after_to = words.among(("to", "will"), at=-1) | words.among(("let",), at=-2)
        leads_on = words.among(("want", "wanted", "going", "kind", "kinda"), at=1)
        idle |= words.equal("just") & (after_to | after_subject & leads_on)
        idle |= words.equal("actually") & after_subject & ~words.among(("no", "not"), at=1)
        kind_of = words.among(("kind", "sort")) & words.among(("of",), at=1) & after_to
        idle |= words.equal("kinda") & after_to | kind_of | words.shift(kind_of, -1)
    if "do" in said:
        idle |= words.equal("do") & words.are("pronoun", at=-1) & words.among(_STRESSED, at=1)
    if "bit" in said:
        idle |= words.equal("bit") & words.among(("little",), at=-1) & ~words.among(("of",), at=1)
    # Set off by commas, or closing a sentence as ", okay?" does.
    aside = words.among(("like", "well", "okay", "alright")) & words.among((",",), at=-1)
    if aside.any():
        aside &= words.are("pause", "stop", at=1) & ~words.are("yes_or_no", at=-2)
        aside &= ~words.shift(words.is_noise, -1)
        idle |= aside | words.shift(aside, -1) & words.are("pause", "question_mark")
        idle |= words.shift(aside, 1) & words.among(("okay", "alright", "like"), at=1)
    return idle


class Quoter:
    """Quotes ranges of words. An answer keeps the "Yeah" or "Okay" that it opens with."""

    def __init__(self, words: Words, firsts: np.ndarray, cues: Iterable[Match]) -> None:
        self.words = words
        sentence_of = owners(firsts, len(words))
        kept = ~_noise(words) & ~_padding(words)
        for cue in cues:
            if cue.label == "padding":
                kept[cue.first_word : cue.end_word] = False
        kept &= ~_stutters(words, kept, sentence_of)
        stands_apart = words.are("pause", "stop", "pronoun", "lead", at=1)
        loose = words.among(_LOOSE_OPENERS) & stands_apart
        loose &= ~(words.equal("now") & words.are("pronoun", at=1))
        loose |= words.equal("all") & words.shift(words.equal("right"), 1)
        opener = words.among(_OPENERS) & ~words.shift(words.among(("far", "much")), 1)
        opener |= loose | ~kept | words.are("pause", "stop") & ~words.are("number", at=1)
        opener |= words.equal("yes")
        others = np.cumsum(~opener)
        leading = others == (others - ~opener)[firsts][sentence_of]
        self.kept = kept & ~leading
        signs = np.cumsum(words.are("yes_or_no") & leading)
        self.kept_in_answer = kept & (
            ~leading | (signs > (signs - words.are("yes_or_no"))[firsts][sentence_of])
        )
        is_glued = (words.starts == words.shift(words.ends, -1)) & ~words.opens_turn
        closes = words.are("stop") | words.among((",", ";", ":"))
        # Some recognisers write "do n't" and "gon na".
        for at in np.flatnonzero(words.among(("not", "to")) & ~is_glued).tolist():
            text = words.texts[words.turns[at]][words.starts[at] : words.ends[at]]
            closes[at] = text in ("n't", "n’t", "na")
        self._spaced = ~closes & ~(is_glued & words.shift(kept, -1))
        self._turns, self._starts = words.turns.tolist(), words.starts.tolist()
        self._ends = words.ends.tolist()

    def lengths(self, firsts: np.ndarray, *, answers: bool = False) -> list[int]:
        """Of the ranges that begin at `firsts`, in words as a reader counts them."""
        kept = self.kept_in_answer if answers else self.kept
        has_word = np.logical_or.reduceat(kept & self.words.is_word, firsts)
        return (np.add.reduceat(kept & self._spaced, firsts, dtype=int) * has_word).tolist()

    def text(self, span: range, *, answers: bool = False, continues: bool = False) -> str:
        """`continues` keeps the "and" with which a sentence goes on."""
        kept = (self.kept_in_answer if answers else self.kept)[span.start : span.stop].tolist()
        spaced, texts = self._spaced[span.start : span.stop].tolist(), self.words.texts
        parts = [
            " " * space + texts[self._turns[at]][self._starts[at] : self._ends[at]]
            for at, keep, space in zip(span, kept, spaced, strict=True)
            if keep
        ]
        text = _STRAY_MARKS.sub("", "".join(parts).replace('"', "'")).strip()
        text = _RESTART.sub("", text) if "-" in text else text
        text = _LOWER_I.sub("I", _SLIPS.sub("", text))
        return text if continues else capitalized(text)

    def verbatim(self, span: range) -> str:
        turn = self._turns[span.start]
        said = self.words.texts[turn][self._starts[span.start] : self._ends[span[-1]]]
        return capitalized(re.sub(r" (?=[,.?!])", "", " ".join(said.split())).replace('"', "'"))


def capitalized(text: str) -> str:
    """Only a word in lower case: "mL" and "pH" stay as they are."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text


def closed(text: str, *, asks: bool) -> str:
    """With an ending. `…` shows that speech broke off."""
    bare = text.rstrip(".…,;:-—– ")
    if not asks and bare.rpartition(" ")[2].lower() in _OPEN_ENDS:
        return f"{bare}…"
    if text.rstrip("'”)]")[-1:] in ".?!…":
        return text
    return bare + ("?" if asks else ".")
