"""The word semantic score: how near a word is to the lexicon (Gaur et al. 2021, equation 2)."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from spacy.strings import hash_string
from spacy.tokens import Doc
from spacy.vectors import Vectors

from talkturn.errors import TalkturnError
from talkturn.features.turn_features import unit_length
from talkturn.phq9.retrofitting import retrofit


class SemanticScorer:
    """Works on a copy of the lexicon's vectors, so the table that others read is unchanged."""

    def __init__(self, terms: dict[str, list[str]], vectors: Vectors) -> None:
        self._terms, self.vectors = terms, vectors

    def _look_up(self, words: list[str]) -> np.ndarray:
        """Unit vectors, and zeros for words that have none."""
        if self.vectors.mode == "floret":
            return unit_length(self.vectors.get_batch(words))
        rows = np.array([self.vectors.key2row.get(hash_string(word), -1) for word in words], int)
        found = np.zeros((len(words), self.vectors.shape[1]), dtype=np.float32)
        found[rows >= 0] = self.vectors.data[rows[rows >= 0]]
        return unit_length(found)

    @cached_property
    def retrofitted(self) -> tuple[dict[str, int], np.ndarray]:
        """The row of each term, and unit vectors. An item's terms are each other's neighbours."""
        by_item = self._terms
        terms = sorted({term for terms in by_item.values() for term in terms})
        rows = {term: row for row, term in enumerate(terms)}
        vectors = self._look_up(terms)
        known = np.linalg.norm(vectors, axis=1) > 0
        groups = [[rows[term] for term in terms if known[rows[term]]] for terms in by_item.values()]
        return rows, unit_length(retrofit(vectors, groups))

    def __call__(self, words: list[str]) -> np.ndarray:
        """Each lower-case word's greatest cosine with a term: 1 for a term, and never below 0."""
        rows, terms = self.retrofitted
        cosines = self._look_up(words) @ terms[terms.any(axis=1)].T
        scores = cosines.max(axis=1, initial=0).clip(max=1)
        scores[[word in rows for word in words]] = 1
        return scores


scorers: WeakKeyDictionary[Doc, SemanticScorer] = WeakKeyDictionary()


def word_semantic_scores(doc: Doc) -> np.ndarray:
    """A score for each token of a Doc that `talkturn_phq9` has read."""
    if doc not in scorers:
        raise TalkturnError("This needs word semantic scores. Put 'talkturn_phq9' before it.")
    keys, types = np.unique(doc.to_array("LOWER"), return_inverse=True)
    return scorers[doc]([doc.vocab.strings[key] for key in keys.tolist()])[types]


Doc.set_extension("word_semantic_scores", getter=word_semantic_scores, force=True)
