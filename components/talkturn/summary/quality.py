"""Linguistic quality from CMUSphinx's trigram model (Gaur et al. 2021, equations 4 and 5)."""

from collections.abc import Mapping
from functools import cache
from math import log2
from typing import Any

# CMUSphinx counts in logarithms of this base.
BITS = log2(1.0001)
# What an unknown word costs: about as much as the rarest known one.
UNKNOWN_BITS = -24.0


@cache
def _model() -> Any:
    import pocketsphinx

    return pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))


def log_probabilities(keys: list[str]) -> list[float]:
    """The base-2 log-probability of each word, given the two before it."""
    probability = _model().prob
    # C strings cannot hold every character, and the model knows none but these.
    words = ["<s>", *(key if key.isascii() and key.isprintable() else "?" for key in keys)]
    return [
        max(probability(words[max(index - 2, 0) : index + 1][::-1]) * BITS, UNKNOWN_BITS)
        for index in range(1, len(words))
    ]


def linguistic_quality(keys: list[str], semantic_scores: Mapping[str, float]) -> float:
    """Q = 1 / (1 - LL), where LL is the mean log-probability of the words.

    A word's semantic score, from 0 to 1, takes that share off its cost, so that a word of the
    PHQ-9 lexicon never makes a sentence look less likely.
    """
    costs = zip(keys, log_probabilities(keys), strict=True)
    total = sum(bits * (1 - semantic_scores.get(key, 0)) for key, bits in costs)
    return 1 / (1 - total / max(len(keys), 1))
