"""spaCy's English tokenizer, with a cache that works on long texts."""

from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

CACHED_CHUNKS = 100_000


class WordTokenizer:
    """spaCy caches how it split each chunk, but only up to a text's first special case.

    In a transcript that is the first contraction or line break. So each new chunk is first shown
    to it apart from any special case. The tokens are the same, and come several times as fast.
    """

    def __init__(self, nlp: Language) -> None:
        self.vocab: Any = nlp.vocab  # spaCy's type stubs lack `in_memory_zone`.
        self._tokenizer = spacy.registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        self._tokenizer.max_cache_size = CACHED_CHUNKS
        self._special = {case.rstrip(".") for case in self._tokenizer.rules}
        self._shown: set[str] = set()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_shown": set()}  # spaCy's cache is not pickled either.

    def __call__(self, text: str) -> Doc:
        # In a memory zone, spaCy caches nothing.
        if len(self._shown) < CACHED_CHUNKS and not self.vocab.in_memory_zone:  # type: ignore[attr-defined]
            self._show(set(text.split()) - self._shown)
        return self._tokenizer(text)

    def _show(self, chunks: set[str]) -> None:
        plain = []
        for chunk in chunks:
            word = chunk.rstrip(".,?:")
            if word.isalpha() and word not in self._special:
                plain.append(chunk)
            elif word not in self._special:
                self._tokenizer(chunk)
        self._tokenizer(" ".join(plain))
        self._shown |= chunks
