"""Guards on a denial of suicidal thoughts, where a wrong "denied" does the most harm."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from talkturn.phq9.detector import Detector
from talkturn.phq9.evidence import Evidence, Place, whole_passage
from talkturn.phq9.gestures import gesture, opens_with_no, spoken
from talkturn.phq9.items import DENIED, PRESENT, SUICIDE, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.phq9.wording import is_only_no, is_plain
from talkturn.transcript import PATIENT

# A clause beside a denial overturns it at the first chance, and casts doubt on it at the second.
OVERTURNS, CASTS_DOUBT = 0.5, 0.15
_QUALIFIERS = frozenset(["but", "though", "although", "except", "just", "only"])
_CONTRASTS = _QUALIFIERS | {"well"}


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
    qualifies = not _QUALIFIERS.isdisjoint(words[1:]) and ("i" in words or "but" in words)
    return qualifies and np.delete(relevance, SUICIDE).max() < OVERTURNS


def checked(
    detector: Detector,
    passages: Passages,
    row: int,
    relevance: np.ndarray,
    found: Evidence,
    *,
    yes_denies: bool,
) -> list[Evidence]:
    """For a patient's passage that was not read as affirming suicidal thoughts."""
    present, clause = max(_clauses(detector, passages, row), default=(0.0, found.cue))
    if present >= OVERTURNS:
        return [found, Evidence(SUICIDE, PRESENT, present, clause, found.question)]
    words = spoken(passages, row)
    names_it = found.question is None or passages.best_kind(row, SUICIDE) in ("symptom", "well")
    is_sure = (
        gesture(passages, row) is not None
        or is_only_no(words)
        or (
            present < CASTS_DOUBT
            and is_plain(
                words,
                names_it=names_it,
                yes_denies=yes_denies,
                set_apart=opens_with_no(passages, row),
            )
        )
    )
    if found.status != DENIED or (is_sure and not _is_qualified(words, relevance)):
        return [found]
    return [replace(found, status=UNCLEAR)]
