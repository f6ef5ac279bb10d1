"""A Doc's tokens as arrays, with each look-up made once for each distinct word, or type."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string
from spacy.tokens import Doc

from talkturn.features.ngrams import KeyRows, token_ranges
from talkturn.features.sources import FeatureSources
from talkturn.transcript import get_column
from talkturn.transcript.roles import personal_names

NUMBER, NAME = np.uint64(hash_string("-NUMBER-")), np.uint64(hash_string("-NAME-"))
# Word processors curl the apostrophe in these tokens.
CURLY = {
    hash_string(ending.replace("'", "’")): hash_string(ending)
    for ending in ("n't", "'s", "'m", "'re", "'ve", "'ll", "'d")
}


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-8)


class Words:
    """It keeps no reference to the Doc."""

    def __init__(self, doc: Doc, sources: FeatureSources) -> None:
        self.sources, self.vocab = sources, doc.vocab
        self._speakers = set(get_column(doc, "speaker")) - {None}
        tokens = doc.to_array(["LOWER", "IS_SPACE", "LIKE_NUM", "IDX"]).reshape(-1, 4)
        self._is_word, self._is_number = tokens[:, 1] == 0, tokens[:, 2] == 1
        self.token_starts = tokens[:, 3].astype(np.int64)
        types, self.token_types = np.unique(tokens[:, 0], return_inverse=True)
        self._type_keys = keys = types.tolist()
        self.types = np.fromiter(map(CURLY.get, keys, keys), np.uint64, len(keys))

    def tokens_in(self, firsts: Sequence[int], ends: Sequence[int]) -> KeyRows:
        """The tokens, less white space, of any ranges of the Doc, such as sentences."""
        tokens = token_ranges(firsts, ends)
        return tokens.where(self._is_word[tokens.keys])

    def words_of(self, tokens: KeyRows, *, mask_names: bool = True) -> KeyRows:
        """spaCy's hashes of the lower-case words, with numbers and speakers' names masked."""
        words = self.types[self.token_types[tokens.keys]]
        words[self._is_number[tokens.keys]] = NUMBER
        if mask_names and self.names:
            words[np.isin(words, np.array(self.names, dtype=np.uint64))] = NAME
        return KeyRows(words, tokens.rows, tokens.count)

    def vectors_of(self, tokens: KeyRows) -> np.ndarray:
        """The sum of the words' static vectors, at unit length."""
        return unit_length(tokens.sum(self.type_vectors.take(self.token_types[tokens.keys], 0)))

    def categories_of(self, tokens: KeyRows) -> np.ndarray:
        """How many words fall in each of the lexicon's categories."""
        return tokens.sum(self._type_categories.take(self.token_types[tokens.keys], 0))

    @cached_property
    def names(self) -> list[int]:
        names = {name for speaker in self._speakers for name in personal_names(speaker)}
        return [hash_string(name) for name in names - STOP_WORDS]

    @cached_property
    def type_texts(self) -> list[str]:
        strings = self.vocab.strings
        return [strings[key].replace("’", "'") for key in self._type_keys]

    @cached_property
    def type_vectors(self) -> np.ndarray:
        table = self.sources.vectors
        found = np.zeros((len(self.types), table.shape[1]), dtype=np.float32)
        rows = np.fromiter(map(table.key2row.get, self.types.tolist(), repeat(-1)), int)
        known = (rows >= 0) & (rows < self.sources.vector_rows)
        found[known] = table.data.take(rows[known], 0)
        return found

    @cached_property
    def _type_categories(self) -> np.ndarray:
        return self.sources.lexicon.membership(self.type_texts).astype(np.float32)
