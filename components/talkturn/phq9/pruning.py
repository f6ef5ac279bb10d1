"""Keeping the exchanges that bear on mental health (the pruned conversation of Gaur et al.)."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from talkturn.dialogue import Dialogue
from talkturn.phq9.evidence import Evidence
from talkturn.phq9.lexicon import KINDS, TOPIC
from talkturn.phq9.passages import Passages

# A long answer is kept this far on each side of the turn that matters.
LONGEST_ANSWER = 6
# Far below what it takes to be evidence, as pruning favours recall.
RELEVANT = 0.15
# Mental health beyond the nine items. A word counts if it begins with one of these.
_WIDER = """anxi panic stress worri worry nervous phobi trauma ptsd flashback nightmare psychiat
psycholo psychotherap psychos psychot counsel therapist mental bipolar manic mania schizo hallucinat
paranoi ocd obsess adhd depressi mood antidepress ssri sertraline zoloft fluoxetine prozac
citalopram escitalopram lexapro venlafaxine bupropion wellbutrin mirtazapine lithium lonel isolat
grief griev bereave abus overwhelm irritab angry anger upset cope coping emotion cbt"""
WIDER_STEMS = tuple(_WIDER.split())


@lru_cache(maxsize=20_000)
def _is_wider(word: str) -> bool:
    return word.startswith(WIDER_STEMS)


def relevant_turns(
    passages: Passages, relevance: np.ndarray, evidence: Iterable[Evidence]
) -> set[int]:
    words = passages.features.words
    is_wider = np.array(list(map(_is_wider, words.type_texts)))
    types = words.token_types[passages.words.tokens[passages.spoken.keys]]
    is_named = np.delete(passages.match_flags, KINDS.index(TOPIC), axis=2).any(axis=(1, 2))
    rows = passages.spoken.rows[is_wider[types]].tolist()
    rows += np.flatnonzero(is_named | (relevance.max(axis=1) >= RELEVANT)).tolist()
    cited = {place.turn for found in evidence for place in (found.cue, found.question) if place}
    return cited.union(passages.turns[row] for row in rows)


def prune(dialogue: Dialogue, relevant: Iterable[int], *, context: int = 1) -> list[int]:
    """The relevant turns, the rest of their exchanges, and `context` turns on each side."""
    relevant = set(relevant)
    kept = {near for turn in relevant for near in range(turn - context, turn + context + 1)}
    turn_of = dialogue.utterances.turns
    for exchange in dialogue.exchanges if relevant else ():
        turns = sorted({turn_of[index] for index in exchange.questions + exchange.answer})
        for position, turn in enumerate(turns):
            if turn in relevant:
                kept.add(turns[0])
                kept.update(
                    turns[max(position - LONGEST_ANSWER, 0) : position + LONGEST_ANSWER + 1]
                )
    return sorted(kept.intersection(range(len(dialogue.speakers))))
