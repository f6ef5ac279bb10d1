"""The phrases that set a cluster apart, and a name made of them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from talkturn.intents.masking import DRUG
from talkturn.intents.words import count_terms, ngrams, split_words

TERMS, CANDIDATES, NAME_TERMS, NAME_LENGTH = 8, 80, 3, 40
# A phrase that starts or ends with one of these reads as though it were cut off.
_LOOSE_ENDS = frozenset(split_words("a an the my your our their i i'm i've and or but so that"))
_FILLER = _LOOSE_ENDS | frozenset(
    split_words(
        f"{DRUG} me you it it's its we this these them there is am are was were be been do does "
        "did has have had to of in on at as if for can could will would just please"
    )
)
_CASED_WORD = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_TITLED = re.compile(r"\b(?:dr|doctor|mrs?|ms|miss|nurse|dear)\b\.? ([^\W\d_]+)", re.I)


def chi_square(present: csr_matrix, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's statistic for each term, and how many of the messages inside hold it.

    The statistic is 0 for a term that is no commoner inside than outside.
    """
    total, size = float(len(inside)), float(inside.sum())
    within = present.T @ inside.astype(float)
    overall = present.T @ np.ones(len(inside))
    excess = np.maximum(within * total - overall * size, 0)
    spread = overall * (total - overall) * size * (total - size)
    return total * excess**2 / np.maximum(spread, 1), within


def cluster_phrases(texts: Sequence[str], labels: np.ndarray, count: int) -> list[list[str]]:
    """For each cluster, phrases of one to three words, the best first."""
    present, phrases = count_terms(map(_phrases, texts), min_messages=2)
    bonus = np.array([_appeal(phrase) for phrase in phrases])
    found = []
    for cluster in range(count):
        statistic, within = chi_square(present, labels == cluster)
        # Chi-square alone favours a rare phrase that few of the cluster's messages hold.
        scores = (statistic if count > 1 else 1) * np.sqrt(within) * bonus * (within > 1)
        best = np.argsort(-scores, kind="stable")[:CANDIDATES]
        found.append([phrases[index] for index in best if scores[index] > 0])
    return found


def name_from(phrases: Sequence[str], public: frozenset[str]) -> str:
    """A name is saved with the pipeline, so it takes only `public` words."""
    usable = (phrase for phrase in phrases if public.issuperset(phrase.split()))
    chosen = without_overlap(usable)[:NAME_TERMS]
    while len(", ".join(chosen)) > NAME_LENGTH and len(chosen) > 1:
        chosen.pop()
    return ", ".join(chosen)


def proper_nouns(texts: Iterable[str]) -> set[str]:
    """In lower case: words after a title, and words mostly capitalised inside a sentence."""
    capitals: Counter[str] = Counter()
    titled: set[str] = set()
    for text in texts:
        titled.update(word.lower() for word in _TITLED.findall(text))
        for word in _CASED_WORD.findall(text):
            capitals[word.lower()] += 1 if word.istitle() else -1
    return (titled | {word for word, lead in capitals.items() if lead > 0}) - _FILLER


def _phrases(text: str) -> set[str]:
    words = split_words(text)
    return {
        re.sub(r"\b10\b", "#", phrase) if "10" in phrase else phrase
        for phrase in ngrams(words, 3)
        if _reads_well(phrase.split())
    }


def _reads_well(words: list[str]) -> bool:
    is_whole = words[0] not in _LOOSE_ENDS and words[-1] not in _LOOSE_ENDS
    return is_whole and not _FILLER.issuperset(words)


def _appeal(phrase: str) -> float:
    """`side effects` says more than `side`, but `side of` does not."""
    words = phrase.split()
    return math.prod(1.15 if word == DRUG else 0.85 if word in _FILLER else 1.5 for word in words)


def without_overlap(phrases: Iterable[str]) -> list[str]:
    """The first phrases that share no word."""
    kept: list[str] = []
    used: set[str] = set()
    for phrase in phrases:
        if used.isdisjoint(words := set(phrase.split()) - _FILLER):
            kept.append(phrase)
            used |= words
    return kept[:TERMS]
