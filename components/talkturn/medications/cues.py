"""Reducing a passage to the kinds of word that bear on a drug's status."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from talkturn.dialogue import CUES, Dialogue, Phrases, Place
from talkturn.medications.rules import sections, split_items
from talkturn.medications.spans import Drug, Span

OTHER_DRUG = "@"
# A comma after one of these is a hesitation: "I've been on, uh, sertraline".
_NO_COMMA_AFTER = (",", "ON", "TAKE", "TAKING", "TOOK", "START", "TRIED", "CAUSE", "OWN", "TO")
_MARKS = {",": ",", "?": "?", ".": ".", "!": ".", ";": "."}


class Cue(NamedTuple):
    kind: str
    start: int
    end: int


@cache
def _phrases() -> Phrases:
    acts = {kind: split_items(lines) for kind, lines in sections("cues").items()}
    acts["NOT"] += [phrase for phrase in CUES["not"] if phrase != "without"]
    acts["KIN"] += CUES["other"]
    return Phrases(acts, stems=False)


class CueReader:
    """Matches the phrases of data/cues.txt once, in all the passages of a conversation."""

    def __init__(self, dialogue: Dialogue, passages: Sequence[Place]) -> None:
        self.dialogue, self.words = dialogue, dialogue.words
        within = np.zeros(len(self.words), dtype=bool)
        for passage in passages:
            span = self.words.between(*passage)
            within[span.start : span.stop] = True
        self._matches = _phrases().find(self.words, within=within)
        self._firsts = [match.first_word for match in self._matches]

    def read(self, passage: Place, drugs: Sequence[Drug], spans: Sequence[Span]) -> list[Cue]:
        """Drugs are `@`, and attributes are left out. Offsets count within the passage."""
        words, sentences = self.words, self.dialogue.sentences
        span = words.between(*passage)
        starts = (words.starts[span.start : span.stop] - passage.start).tolist()
        ends = (words.ends[span.start : span.stop] - passage.start).tolist()
        norms = words.norms[span.start : span.stop]
        kinds = [_MARKS.get(word, "x" if word[0].isalpha() else "") for word in norms]
        for at in np.flatnonzero(words.is_noise[span.start : span.stop]).tolist():
            kinds[at] = "," if kinds[at] == "," else ""
        first, end = (bisect_left(self._firsts, at) for at in (span.start, span.stop))
        for match in reversed(self._matches[first:end]):
            at, stop = match.first_word - span.start, min(match.end_word - span.start, len(kinds))
            kinds[at:stop] = [match.label] + [""] * (stop - at - 1)
            ends[at] = ends[stop - 1]
        for start, end, label in (*spans, *(drug[:3] for drug in drugs)):
            at, stop = bisect_left(starts, start), bisect_left(starts, end)
            # "Not taken it for months" and "a refill" are cues as well as attributes.
            if label == "DRT" and kinds[at : at + 1] in (["FOR"], ["SINCE"]):
                at += 1
            if label != "REFL" or norms[at] == "no":
                kinds[at:stop] = [""] * (stop - at)
        for drug in drugs:
            at = min(bisect_left(starts, drug.start + 1), len(starts)) - 1
            kinds[at], starts[at], ends[at] = OTHER_DRUG, drug.start, drug.end
        cues = [Cue(".", 0, 0)]
        index = sentences.of_word(span.start)
        for at, kind in enumerate(kinds):
            if kind not in ("", "SKIP") and not (kind == "," and cues[-1].kind in _NO_COMMA_AFTER):
                cues.append(Cue(kind, starts[at], ends[at]))
            if span.start + at + 1 == sentences.end_words[index]:
                if cues[-1].kind not in ".?":  # Speech without punctuation.
                    mark = "?" if sentences.is_question[index] else "."
                    cues.append(Cue(mark, ends[at], ends[at]))
                index += 1
        size = passage.end - passage.start
        return [*cues, Cue(".", size, size)]


def spell_out(cues: Sequence[Cue]) -> str:
    """The form that the patterns read."""
    return " " + " ".join([cue.kind for cue in cues]) + " "
