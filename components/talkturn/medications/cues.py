"""Reducing a passage to the kinds of word that bear on a drug's status."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from talkturn.medications.attachment import SENTENCE_END
from talkturn.medications.attributes import DRUG_MARK, TAKEN_MARK, overwrite
from talkturn.medications.rules import sections, split_items
from talkturn.medications.spans import Drug, Span

OTHER_DRUG = "@"
TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|§+|[,;?]|" + SENTENCE_END.pattern)
ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
IRREGULAR = {"ca": "can", "wo": "will", "ai": "am", "": "do"}
NEGATED = "do|does|did|have|has|had|is|are|was|were|could|would|should|ca|wo|ai"
NO_APOSTROPHE = {"im": "i'm", "ive": "i've", "hes": "he's", "shes": "she's", "youre": "you're"}


class Cue(NamedTuple):
    kind: str
    start: int
    end: int


@cache
def _phrases() -> tuple[dict[str, str], set[str]]:
    """The kind of each phrase, and every run of words that a longer phrase begins with."""
    kinds = {item: kind for kind, lines in sections("cues").items() for item in split_items(lines)}
    return kinds, {phrase[: gap.start()] for phrase in kinds for gap in re.finditer(" ", phrase)}


@lru_cache(maxsize=4096)
def _opened(word: str) -> list[str]:
    """The words of a contraction, even one typed without its apostrophe."""
    word = NO_APOSTROPHE.get(word, word)
    if word.endswith(("n't", "nt")) and (verb := re.fullmatch(rf"({NEGATED}|)n'?t", word)):
        return [IRREGULAR.get(verb[1], verb[1]), "not"] if verb[1] else ["not"]
    stem, _, ending = word.partition("'")
    return [stem, ENDINGS.get(ending, ending)] if ending else [word]


def read_cues(folded: str, drugs: Sequence[Drug] = (), spans: Sequence[Span] = ()) -> list[Cue]:
    """Drugs are `@`, and attributes are left out. The list begins and ends with a full stop."""
    # A duration keeps its first word, as "not taken it for months" differs from "not taken it".
    spans = [_after_first_word(folded, span) if span.label == "DRT" else span for span in spans]
    # Asking for a refill is a cue, but "no refills" is none.
    spans = [span for span in spans if span.label != "REFL" or folded.startswith("no", span.start)]
    text = overwrite(overwrite(folded.replace(DRUG_MARK, "*"), spans, TAKEN_MARK), drugs, DRUG_MARK)
    tokens = [(word, token) for token in TOKEN.finditer(text) for word in _opened(token[0])]
    words = [word for word, _ in tokens]
    kinds, openings = _phrases()
    cues, index = [Cue(".", 0, 0)], 0
    while index < len(words):
        phrase, size = words[index], 1
        kind = kinds.get(phrase) or _unlisted(phrase)
        end = index + 1
        while phrase in openings and end < len(words):
            phrase, end = f"{phrase} {words[end]}", end + 1
            if phrase in kinds:
                kind, size = kinds[phrase], end - index
        if kind != "SKIP" and not kind == cues[-1].kind == ",":
            cues.append(Cue(kind, tokens[index][1].start(), tokens[index + size - 1][1].end()))
        index += size
    return [*cues, Cue(".", len(text), len(text))]


def _after_first_word(folded: str, span: Span) -> Span:
    word = re.match("for|since|", folded[span.start : span.end])
    return span._replace(start=span.start + (word.end() if word else 0))


def _unlisted(word: str) -> str:
    if word[0] == DRUG_MARK:
        return OTHER_DRUG
    return word if word in ",?" else "." if word in ".;!\n" else "x"


def spell_out(cues: Sequence[Cue]) -> str:
    """The form that the patterns read."""
    return " " + " ".join([cue.kind for cue in cues]) + " "
