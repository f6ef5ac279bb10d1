"""The parts of sentences from which statements are made, and how each is quoted."""

import tomllib
from bisect import bisect_right
from functools import cache
from operator import mul
from pathlib import Path

import numpy as np

from talkturn.dialogue import Dialogue, Phrases, Place, stem
from talkturn.summary.quoting import Quoter, closed

# A sentence is parted at "and I" if both sides have this many words.
SHORTEST_PART = 7
# A part with a greeting or a signpost is nothing else if it is shorter than this.
LONGEST_CHAT = 16
_DATA = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
WORDS = {name: frozenset(words.split()) for name, words in _DATA["words"].items()}
IDLE_STEMS = frozenset(map(stem, WORDS["idle"]))


@cache
def _phrases() -> Phrases:
    return Phrases(_DATA["phrases"], stems=False)


def _cut(dialogue: Dialogue) -> np.ndarray:
    """Sentences and utterances, and within long ones each "and I..." that can stand alone."""
    words, sentences = dialogue.words, dialogue.sentences
    starts = np.zeros(len(words), dtype=bool)
    starts[sentences.firsts] = starts[dialogue.utterances.firsts] = True
    last = 0
    for at in np.flatnonzero(words.equal("and") & words.are("personal", at=1)).tolist():
        index = sentences.of_word(at)
        span = sentences.words(index)
        if min(at - max(last, span.start), span.stop - at) < SHORTEST_PART:
            continue
        is_framed = not WORDS["frames"].isdisjoint(words.norms[span.start : at])
        if not (is_framed or sentences.is_question[index] or words.is_noise[at + 1]):
            starts[last := at] = True
    return np.flatnonzero(starts)


class Parts:
    """Parallel lists. A part's `opening` is its first word after any "okay" or "no", or empty."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.words = words = dialogue.words
        firsts = _cut(dialogue)
        self.firsts: list[int] = firsts.tolist()
        self.spans = list(map(range, self.firsts, [*self.firsts[1:], len(words)]))
        self.turns: list[int] = words.turns[firsts].tolist()
        found = _phrases().find(words, overlapping=True)
        self.quoter = Quoter(words, firsts, found)
        is_answer = words.equal("no") & words.are("pause", "stop", "pronoun", "yes_or_no", at=1)
        quoted = self.quoter.kept & words.is_word & ~is_answer
        opens = np.minimum.reduceat(np.where(quoted, np.arange(len(words)), len(words)), firsts)
        norms, opens = [*words.norms, ""], opens.tolist()
        self.openings = [norms[at] for at in opens]
        content = quoted & words.is_content & ~words.among(("correct", "true"))
        self.has_content: list[int] = np.add.reduceat(content, firsts, dtype=int).tolist()
        self.cues: list[set[str]] = [set() for _ in self.spans]
        for cue in found:
            part = self.of_word(cue.first_word)
            if cue.label != "correction" or cue.first_word <= opens[part]:
                self.cues[part].add(cue.label)
        utterances = np.searchsorted(dialogue.utterances.firsts, firsts, "right") - 1
        self.utterances: list[int] = utterances.tolist()
        clauses = np.searchsorted(dialogue.clauses.firsts, firsts, "right") - 1
        self.asks: list[bool] = np.array(dialogue.clauses.is_question)[clauses].tolist()
        self._stems = list(map(mul, words.stems, words.is_content.tolist()))
        self._quoted: dict[tuple[object, ...], str] = {}
        self.lengths = self.quoter.lengths(firsts)
        self.answer_lengths = self.quoter.lengths(firsts, answers=True)

    def of_word(self, word: int) -> int:
        return bisect_right(self.firsts, word) - 1

    def covering(self, span: range) -> range:
        return range(self.of_word(span.start), self.of_word(span[-1]) + 1) if span else span

    def at(self, place: Place) -> range:
        return self.covering(self.words.between(*place))

    def norms(self, part: int) -> list[str]:
        return self.words.norms[self.spans[part].start : self.spans[part].stop]

    def runs_on(self, part: int, later: int) -> bool:
        """Whether its sentence is unfinished. A transcriber who uses capitals shows it by none."""
        words, last, turn = self.words, self.spans[part][-1], self.turns[part]
        text, following = words.texts[turn], words.texts[self.turns[later]]
        ending = text[words.ends[last] - 1]
        is_cut = self.turns[later] > turn and ending.isalpha() and following[0].islower()
        return (
            ending == "-"
            or words.norms[last] in WORDS["dangling"]
            or (is_cut and "." in text and not text.islower())
        )

    def topic(self, parts: list[int]) -> set[str]:
        """The stems of their content words."""
        return {
            root
            for part in parts
            for root in self._stems[self.firsts[part] : self.spans[part].stop]
        } - {""}

    def as_question(self, parts: list[int]) -> list[int]:
        """Without signposts. "Have you had any?" gains the sentence before it."""
        parts = [part for part in parts if self.openings[part]]
        if not parts:
            return parts
        before = parts[0] - 1
        is_empty = not any(self.has_content[part] for part in parts)
        if is_empty and before >= 0 and self.turns[before] == self.turns[parts[0]]:
            parts = [before, *parts]
        return [p for p in parts[:-1] if self.has_content[p] and not self._is_chat(p)] + parts[-1:]

    def is_idle(self, part: int) -> bool:
        """Whether it is no more than a signpost, or the patient's name and address."""
        if self.cues[part] == {"identity"}:
            return self.has_content[part] < 8 and not self.asks[part]
        return (
            self.cues[part] == {"signpost"} and self.has_content[part] <= 2 and not self.asks[part]
        )

    def _is_chat(self, part: int) -> bool:
        is_cued = "signpost" in self.cues[part] or "courtesy" in self.cues[part]
        return is_cued and len(self.spans[part]) < LONGEST_CHAT

    def length(self, parts: list[int], *, answers: bool = False) -> int:
        """In words as a reader counts them. A hum that is all of an answer is quoted as said."""
        total = sum(self.lengths[part] for part in parts[answers:])
        if answers:
            first = parts[0]
            total += self.answer_lengths[first] or len(
                self.quoter.verbatim(self.spans[first]).split()
            )
        return total

    def quote(self, parts: list[int], *, answers: bool = False, asks: bool = False) -> str:
        if (key := (answers, asks, *parts)) not in self._quoted:
            self._quoted[key] = self._quote(parts, answers, asks)
        return self._quoted[key]

    def _quote(self, parts: list[int], answers: bool, asks: bool) -> str:
        texts: list[str] = []
        continues = False
        for before, part, after in zip([parts[0], *parts], parts, [*parts[1:], None], strict=False):
            span, is_answer = self.spans[part], answers and part == parts[0]
            if is_answer and not self.answer_lengths[part]:
                text = self.quoter.verbatim(span)
            elif not (text := self.quoter.text(span, answers=is_answer, continues=continues)):
                continue
            text = "…" * (not asks and any(self.openings[before + 1 : part])) + text
            continues = after is not None and self.runs_on(part, after)
            texts.append(
                text.rstrip("-— ") if continues else closed(text, asks=asks and self.asks[part])
            )
        return " ".join(texts)
