"""The features of one conversation's turns. Each is computed when it is first asked for."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string
from spacy.tokens import Doc

from talkturn.features.categories import Lexicon
from talkturn.features.encoder import Encoder
from talkturn.features.ngrams import KeyRows, hash_ngrams, token_ranges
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


class TurnFeatures:
    """Arrays with a row for each turn. It keeps no reference to the Doc.

    A row depends on its own turn alone, but for the speakers' names that `ngrams` masks.
    """

    def __init__(self, doc: Doc, lexicon: Lexicon, encoder: Encoder | None) -> None:
        self.vocab, self.lexicon, self.encoder = doc.vocab, lexicon, encoder
        # What components make of these features, and can share.
        self.derived: dict[Hashable, np.ndarray] = {}
        self.texts: list[str] = get_column(doc, "text")
        self._speakers = set(get_column(doc, "speaker")) - {None}
        tokens = doc.to_array(["LOWER", "IS_SPACE", "LIKE_NUM"]).reshape(-1, 3)
        self._is_word, self._is_number = tokens[:, 1] == 0, tokens[:, 2] == 1
        # Look-ups are made once for each distinct word, or type.
        types, self.token_types = np.unique(tokens[:, 0], return_inverse=True)
        self._type_keys = keys = types.tolist()
        self.types = np.fromiter(map(CURLY.get, keys, keys), np.uint64, len(keys))
        self.tokens = self.tokens_in(get_column(doc, "first_token"), get_column(doc, "end_token"))

    def __len__(self) -> int:
        return len(self.texts)

    def tokens_in(self, firsts: Sequence[int], ends: Sequence[int]) -> KeyRows:
        """The tokens, less white space, of any ranges of the Doc, such as sentences."""
        tokens = token_ranges(firsts, ends)
        return tokens.where(self._is_word[tokens.keys])

    def words_of(self, tokens: KeyRows, *, mask_names: bool = True) -> KeyRows:
        """spaCy's hashes of the lower-case words, with numbers and speakers' names masked."""
        words = self.types[self.token_types[tokens.keys]]
        words[self._is_number[tokens.keys]] = NUMBER
        if mask_names and self._names:
            words[np.isin(words, np.array(self._names, dtype=np.uint64))] = NAME
        return KeyRows(words, tokens.rows, tokens.count)

    def vectors_of(self, tokens: KeyRows) -> np.ndarray:
        """The sum of the words' static vectors, at unit length."""
        return unit_length(tokens.sum(self.type_vectors.take(self.token_types[tokens.keys], 0)))

    def categories_of(self, tokens: KeyRows) -> np.ndarray:
        """How many words fall in each of the lexicon's categories."""
        return tokens.sum(self._type_categories.take(self.token_types[tokens.keys], 0))

    @cached_property
    def _names(self) -> list[int]:
        names = {name for speaker in self._speakers for name in personal_names(speaker)}
        return [hash_string(name) for name in names - STOP_WORDS]

    @cached_property
    def type_texts(self) -> list[str]:
        strings = self.vocab.strings
        return [strings[key].replace("’", "'") for key in self._type_keys]

    @cached_property
    def type_vectors(self) -> np.ndarray:
        table = self.vocab.vectors
        found = np.zeros((len(self.types), table.shape[1]), dtype=np.float32)
        rows = np.fromiter(map(table.key2row.get, self.types.tolist(), repeat(-1)), int)
        found[rows >= 0] = table.data.take(rows[rows >= 0], 0)
        return found

    @cached_property
    def _type_categories(self) -> np.ndarray:
        return self.lexicon.membership(self.type_texts).astype(np.float32)

    @cached_property
    def ngrams(self) -> KeyRows:
        return hash_ngrams(self.words_of(self.tokens))

    @property
    def unmasked_ngrams(self) -> KeyRows:
        """`ngrams` with the speakers' names left in."""
        if not self._names:
            return self.ngrams
        return hash_ngrams(self.words_of(self.tokens, mask_names=False))

    @cached_property
    def categories(self) -> np.ndarray:
        return self.categories_of(self.tokens)

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.vectors_of(self.tokens)

    @cached_property
    def embeddings(self) -> np.ndarray:
        """The best unit vectors at hand: the encoder's if there is one, or else `vectors`."""
        return self.encoder.encode(self.texts) if self.encoder else self.vectors
