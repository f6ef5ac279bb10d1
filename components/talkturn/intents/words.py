"""Words, n-grams, and tables of which message holds which."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_WORD = re.compile(r"\[drug\]|[^\W_]+(?:[/'][^\W_]+)*|[^\w\s\x00-\x7f]")


def split_words(text: str) -> list[str]:
    """`can't`, `120/80`, the drug mask and an emoji are a word each."""
    return _WORD.findall(text)


def ngrams(words: Sequence[str], longest: int, *, joiner: str = " ") -> Iterator[str]:
    for size in range(1, longest + 1):
        for start in range(len(words) - size + 1):
            yield joiner.join(words[start : start + size])


def count_terms(
    messages: Iterable[Iterable[str]], *, min_messages: int = 1
) -> tuple["csr_matrix", list[str]]:
    """Counts, messages by terms, and the terms in alphabetical order."""
    from scipy.sparse import csr_matrix

    numbers: dict[str, int] = {}
    columns, ends = array("i"), [0]
    for terms in messages:
        columns.extend([numbers.setdefault(term, len(numbers)) for term in terms])
        ends.append(len(columns))
    shape = (len(ends) - 1, len(numbers))
    counts = csr_matrix((np.ones(len(columns), np.float32), columns, ends), shape)
    counts.sum_duplicates()
    common = (np.bincount(counts.indices, minlength=len(numbers)) >= min_messages).tolist()
    kept = sorted(term for term, number in numbers.items() if common[number])
    return counts[:, [numbers[term] for term in kept]], kept
