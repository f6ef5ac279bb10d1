"""Telling counselling from a medical visit: a logistic regression on the words' stems.

It reads no codes or topics, so it holds for poor counselling, and for any codebook.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
import srsly

from talkturn.dialogue import Dialogue
from talkturn.learning.linear import sigmoid

WEIGHTS = Path(__file__).with_name("counselling.json")
# Under a half, since a session that is missed loses its feedback.
THRESHOLD = 0.4


@dataclass(frozen=True)
class CounsellingModel:
    # Each stem's inverse document frequency and its weight.
    stems: dict[str, Sequence[float]]
    bias: float

    def prob(self, stems: Iterable[str]) -> float:
        counts = Counter(stems)
        known = [(count, *self.stems[stem]) for stem, count in counts.items() if stem in self.stems]
        if not known:
            return 0.0
        frequencies, idf, weights = np.transpose(known)
        tfidf = (1 + np.log(frequencies)) * idf
        return float(sigmoid(tfidf @ weights / np.linalg.norm(tfidf) + self.bias))


def spoken_stems(dialogue: Dialogue) -> list[str]:
    """Less punctuation and hesitations, which tell only who typed the transcript."""
    words = dialogue.words
    return list(compress(words.stems, (words.is_word & ~words.is_noise).tolist()))


def is_counselling(dialogue: Dialogue) -> bool:
    return _bundled_model().prob(spoken_stems(dialogue)) >= THRESHOLD


@cache
def _bundled_model() -> CounsellingModel:
    return CounsellingModel(**srsly.read_json(WEIGHTS))
