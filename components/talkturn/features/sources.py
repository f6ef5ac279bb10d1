"""What features are made from: the vectors, the lexicon and the encoder, with their digests."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from spacy.vectors import Vectors
from spacy.vocab import Vocab

from talkturn.errors import TalkturnError
from talkturn.features.categories import DEFAULT_LEXICON, Lexicon
from talkturn.features.encoder import Encoder
from talkturn.features.fingerprint import vectors_digest

# Raise it whenever a feature changes its values.
FEATURE_SET = "talkturn.features.v2"


@dataclass
class FeatureSources:
    """`pinned_vectors` is NAME@DIGEST."""

    vocab: Vocab
    encoder: Encoder | None = None
    pinned_vectors: str | None = None
    known_rows: int = 0
    _digested: tuple[Any, int, str] | None = field(default=None, init=False, repr=False)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.read(DEFAULT_LEXICON)

    @property
    def vectors(self) -> Vectors:
        if self.pinned_vectors and not self.pinned_vectors.endswith(f"@{self.digest('vectors')}"):
            raise TalkturnError(
                f"This pipeline was trained with the word vectors {self.pinned_vectors}, but its "
                "vocabulary holds others, or damaged ones. Restore its folder 'vocab'."
            )
        return self.vocab.vectors

    def digest(self, part: str) -> str:
        """Of "vectors", "categories", "encoder" or "feature_set"."""
        if part == "vectors":
            return self._vectors_digest()
        if part == "encoder":
            return self.encoder.digest if self.encoder else "none"
        return {"categories": self.lexicon.digest, "feature_set": FEATURE_SET}[part]

    @property
    def vector_rows(self) -> int:
        """spaCy adds a row for each token that it merges. Those rows are no features."""
        if not self.known_rows:
            self.known_rows = 1 + max(self.vocab.vectors.key2row.values(), default=-1)
        return self.known_rows

    def _vectors_digest(self) -> str:
        table, known = self.vocab.vectors, self._digested
        if known is None or known[0] is not table.data or known[1] > len(table.key2row):
            found = vectors_digest(table, self.vector_rows)
            self._digested = known = (table.data, len(table.key2row), found)
        return known[2]
