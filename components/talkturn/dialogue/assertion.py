"""Whether a span is negated, past, supposed, hedged, asked about, or about someone else.

Cues and their scopes follow ConText (Harkema et al. 2009), with clauses in place of its
terminating words.
"""

import itertools
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from talkturn.dialogue.forms import CLASSES, read_data
from talkturn.dialogue.phrases import Match, Phrases
from talkturn.dialogue.segments import Place, Segments
from talkturn.dialogue.words import Words

CUES: dict[str, list[str]] = read_data("cues.toml")
# Words, with punctuation. A list may run on for longer.
NEGATION_REACH = 12
# How many words back "she" looks for the relative that it stands for.
PRONOUN_REACH = 40
_SELF = frozenset(["i", "me", "myself", "we", "you"])
_THIRD = frozenset(["he", "she", "his", "her", "they"])
_BESIDE = frozenset(["with", "to", "for", "from", "after", "like", "at", "about", "by", "see"])
_LEADS_ON = _BESIDE | {*CLASSES["hesitation"], "in", "of", "on", "my", "the", "had", "have"}
_NEW_PREDICATE = frozenset(
    ["am", "is", "are", "was", "have", "has", "had", "get", "got", "feel", "still", "just", "now"]
)


class Assertion(NamedTuple):
    """Each field is the cue that fired, or None."""

    negated: Place | None = None
    past: Place | None = None
    supposed: Place | None = None
    hedged: Place | None = None
    asked: Place | None = None
    other: Place | None = None

    @property
    def is_affirmed(self) -> bool:
        """Said to be so, now, and of nobody else. It may be hedged."""
        return not (self.negated or self.past or self.supposed or self.asked or self.other)


@cache
def _phrases() -> Phrases:
    return Phrases(CUES, stems=False)


def _last(cues: Iterable[Match], *labels: str) -> Match | None:
    found = None
    for cue in cues:
        if cue.label in labels:
            found = cue
    return found


def _has_new_subject(between: list[str]) -> bool:
    """As in "Not good, the cough wakes me". After "in" or "um" a comma is only a pause."""
    return any(
        comma == "," and word in ("my", "the") and last not in _LEADS_ON
        for last, comma, word in zip(between, between[1:], between[2:], strict=False)
    )


class Assertions:
    def __init__(self, words: Words, sentences: Segments, clauses: Segments) -> None:
        self.words, self.sentences, self.clauses = words, sentences, clauses
        self._cues = _phrases().find(words)
        self._firsts = [cue.first_word for cue in self._cues]
        self._found: dict[range, Assertion] = {}

    def _between(self, first: int, end: int) -> list[Match]:
        return self._cues[bisect_left(self._firsts, first) : bisect_left(self._firsts, end)]

    def of(self, span: range) -> Assertion:
        """`span` counts `Words`. Cues inside it are part of its name, and do not fire."""
        if span not in self._found:
            self._found[span] = self._read(span) if span else Assertion()
        return self._found[span]

    def _read(self, span: range) -> Assertion:
        index = self.clauses.of_word(span.start)
        clause = range(
            self.clauses.first_words[index], self.clauses.end_words[self.clauses.of_word(span[-1])]
        )
        before = self._between(clause.start, span.start)
        if index and (cut := self._between(self.clauses.first_words[index - 1], clause.start)):
            before = [cue for cue in cut[-1:] if cue.end_word > clause.start] + before
        after = self._between(span.stop, clause.stop)
        own_answer = self._own_answer(span, clause)
        cues = (
            own_answer or self._negation(span, before, after),
            self._past(span, clause, before, after),
            _last(before, "supposed", "condition") or self._condition(clause),
            _last(before + after[:1], "hedged"),
            None,
            self._other(span, clause, before, after),
        )
        found = Assertion(*(cue and Place(cue.turn, cue.start, cue.end) for cue in cues))
        if self.clauses.is_question[index] and not own_answer:
            asked = self.sentences.place(self.sentences.of_word(span.start))
            return found._replace(asked=asked)
        return found

    def _negation(self, span: range, before: list[Match], after: list[Match]) -> Match | None:
        norms = self.words.norms
        if after and after[0].label == "not_before":
            reach = 1 if norms[after[0].first_word] == "free" else 2
            if after[0].first_word - span.stop <= reach:
                return after[0]
        cue = _last(before, "not", "known", "nothing", "hedged")
        if not cue or cue.label != "not":
            return None
        word, between = norms[cue.first_word], norms[cue.end_word : span.start]
        earlier = _last((other for other in before if other is not cue), "not")
        # "No, the pain is worse" answers a question, and "I can't walk without pain" affirms.
        if word == "no" and self._stands_alone(cue):
            return earlier if earlier and norms[earlier.first_word] != "no" else None
        if word == "without" and earlier and norms[earlier.first_word] != "no":
            return None
        if word == "never" and (_last(after, "so_bad") or between[-1:] in (["this"], ["such"])):
            return None
        if (
            any(
                first in ("and", ",") and second in _NEW_PREDICATE
                for first, second in itertools.pairwise(between)
            )
            and between[0] != ","
        ):
            return None
        is_listed = "or" in between or norms[span.stop : span.stop + 1] in (["or"], [","], ["?"])
        if not is_listed and _has_new_subject(between):
            return None
        is_list = "or" in between or between.count(",") > 1
        return cue if len(between) <= NEGATION_REACH * (1 + is_list) else None

    def _stands_alone(self, no: Match) -> bool:
        following = self.words.norms[no.end_word : no.end_word + 4]
        following = [word for word in following if word != "no"] or ["."]
        if following[0] == "," and following[1:2] and following[1] in CLASSES["hesitation"]:
            return no.first_word == self.words.turn_starts[no.turn]
        return following[0] in (",", "-", "just", "only", "the", "my", "a", *CLASSES["pronoun"])

    def _own_answer(self, span: range, clause: range) -> Match | None:
        """The speaker's own "no", as in "Fever? No." and "Chest pain, no."."""
        norms, stop = self.words.norms, span.stop
        if len(clause) - len(span) > 5 or norms[stop : stop + 1] not in (["?"], [","], ["-"]):
            return None
        for cue in self._between(stop + 1, stop + 2):
            turn_end = self.words.turn_starts[cue.turn + 1]
            ends = cue.end_word == turn_end or norms[cue.end_word] in (".", "!", ";")
            if cue.label == "not" and cue.turn == self.words.turns[span.start] and ends:
                return cue
        return None

    def _past(
        self, span: range, clause: range, before: list[Match], after: list[Match]
    ) -> Match | None:
        cues = before + after
        # "When I was a child" is a clause of its own.
        sentence = self.sentences.words(self.sentences.of_word(span.start))
        for cue in self._between(max(sentence.start, clause.start - 8), clause.stop + 1):
            if cue.label == "past" and self.words.norms[cue.first_word] == "when":
                cues.append(cue)
        ended = _last(before[-1:], "ended_after") or _last(after[:1], "ended_before")
        ended = None if _last(before, "supposed", "condition") else ended
        if ended and max(span.start - ended.end_word, ended.first_word - span.stop) <= 3:
            return ended
        if _last(cues, "began"):
            return _last(before, "past")
        return _last(cues, "past", "long_ago")

    def _condition(self, clause: range) -> Match | None:
        """An earlier "if" of the sentence. "If I climb stairs I get pain" reports a fact."""
        sentence = self.sentences.words(self.sentences.of_word(clause.start))
        cue = _last(
            self._between(max(sentence.start, clause.start - 60), clause.start), "condition"
        )
        if not cue:
            return None
        since = self.words.norms[cue.end_word : clause.start + 2]
        reports = since[:1] == ["i"] or since[-2:] in (["i", "get"], ["i", "feel"])
        return None if reports or "but" in since else cue

    def _other(
        self, span: range, clause: range, before: list[Match], after: list[Match]
    ) -> Match | None:
        norms = self.words.norms
        if cue := _last(before, "other", "reports"):
            lead = norms[max(cue.first_word - 2, clause.start) : cue.first_word]
            is_subject = _BESIDE.isdisjoint(lead) or norms[cue.first_word] == "family"
            since = norms[cue.end_word : span.start]
            if (
                cue.label == "other"
                and is_subject
                and _SELF.isdisjoint(since)
                and "my" not in since
            ):
                return cue
            return None
        if cue := _last(after[:1], "other"):
            # "Diabetes runs in my family", "on my dad's side".
            link = norms[span.stop : cue.first_word]
            is_linked = "in" in link[-3:] or "side" in norms[cue.end_word : cue.end_word + 2]
            if is_linked and _SELF.isdisjoint(link) and "and" not in link[-3:]:
                return cue
        if (
            "there" in norms[clause.start : min(clause.start + 4, span.start)]
        ):  # "In my family there is migraine."
            first = self.sentences.first_words[self.sentences.of_word(clause.start)]
            return _last(self._between(max(clause.start - 4, first), clause.start), "other")
        subjects = [word for word in norms[clause.start : span.start] if word in _SELF | _THIRD]
        if subjects and subjects[-1] in _THIRD:
            turn_start = self.words.turn_starts[self.words.turns[span.start]]
            first = max(turn_start, clause.start - PRONOUN_REACH)
            return _last(self._between(first, clause.start), "other")
        return None
