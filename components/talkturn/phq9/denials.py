"""Guards on a denial of suicidal thoughts, where a wrong "denied" does the most harm."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from talkturn.phq9.detector import Detector
from talkturn.phq9.evidence import Evidence, Place, whole_passage
from talkturn.phq9.items import DENIED, PRESENT, SUICIDE, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.transcript import PATIENT

# A clause beside a denial overturns it at the first chance, and casts doubt on it at the second.
OVERTURNS, CASTS_DOUBT = 0.5, 0.15
_QUALIFIERS = frozenset(["but", "though", "although", "except", "just", "only"])
_CONTRASTS = _QUALIFIERS | {"well"}
_LEADS = frozenset(["oh", "well", "god", "gosh", "goodness", "heavens", "lord", "honestly", "hmm"])
# A reply denies only if it opens in one of these ways. "Yes" answers "Can you keep safe?"
_PLAIN = """no|never|none|yes|neither|not really|not at all|not ever|not once|not anymore|not me|
not any more|not in the slightest|not that i|nothing like|nothing of|absolutely|definitely|
certainly|of course|i do|i am|i can|i have not|i have never|i would never|i could never|mm"""
# These deny less than the thoughts themselves: a plan, an act, a time, or that anyone was told.
_HEDGES = """until|unless|yet|sometimes|often|seriously|occasionally|today|right now|only when|
more than|far from|not sure|rule out|told anyone|stop|stops|guts|courage|nerve|brave|
act on|handle"""


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in listing.split("|"))


_PLAIN_OPENINGS, _HEDGE_PHRASES = _phrases(_PLAIN), _phrases(_HEDGES)


def is_plain(words: list[str], *, is_reply: bool) -> bool:
    while len(words) > 1 and words[0] in _LEADS:
        words = words[1:]
    text = f" {' '.join(words)} "
    is_hedged = any(hedge in text for hedge in _HEDGE_PHRASES)
    is_hedged |= " no plan" in text and " thought" not in text and " think " not in text
    return not is_hedged and (not is_reply or text.startswith(_PLAIN_OPENINGS))


def _clauses(detector: Detector, passages: Passages, row: int) -> Iterator[tuple[float, Place]]:
    """The chance of suicidal thoughts in what stands before and after each turn of thought."""
    openings = {passages.sentences.first_tokens[index] for index in passages.ranges[row]}
    tokens, words = passages.word_tokens(row).tolist(), passages.spellings(row)
    cuts = [
        at for at in range(1, len(words) - 2) if words[at] in _CONTRASTS or tokens[at] in openings
    ]
    for cut in cuts[:3]:
        is_contrast = words[cut] in ("but", "though", "although")
        for side in (tokens[cut:], tokens[:cut]) if is_contrast and cut > 3 else (tokens[cut:],):
            clause = passages.part(row, side[0], side[-1] + 1)
            about = float(detector.relevance(clause)[0, SUICIDE])
            claim = detector.claims(PATIENT, clause, [(0, SUICIDE)])[0]
            yield about * claim.get(PRESENT, 0), whole_passage(clause, 0)


def _is_qualified(words: list[str], relevance: np.ndarray) -> bool:
    """A "but" or a "just" that is not about another item may be about this one."""
    qualifies = not _QUALIFIERS.isdisjoint(words[1:]) or "more like" in " ".join(words)
    return qualifies and "i" in words and np.delete(relevance, SUICIDE).max() < OVERTURNS


def checked(
    detector: Detector, passages: Passages, row: int, relevance: np.ndarray, found: Evidence
) -> list[Evidence]:
    """For a patient's passage that was not read as affirming suicidal thoughts."""
    present, clause = max(_clauses(detector, passages, row), default=(0.0, found.cue))
    if present >= OVERTURNS:
        return [found, Evidence(SUICIDE, PRESENT, present, clause, found.question)]
    words = passages.spellings(row)
    is_bare_reply = found.question is not None and passages.best_kind(row, SUICIDE) is None
    is_sure = present < CASTS_DOUBT and is_plain(words, is_reply=is_bare_reply)
    if found.status != DENIED or (is_sure and not _is_qualified(words, relevance)):
        return [found]
    return [replace(found, status=UNCLEAR)]
