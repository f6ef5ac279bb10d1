"""spaCy's English tokenizer, with a cache that works on long texts."""

from collections.abc import Callable
from functools import partial
from string import ascii_letters
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

CACHED_CHUNKS = 100_000


def _after_letters(search: Callable[[str, int], Any], chunk: str) -> Any:
    """No suffix or infix begins among a chunk's opening letters, and trying each one is slow."""
    return search(chunk, len(chunk) - len(chunk.lstrip(ascii_letters)))


def _make_tokenizer(nlp: Language) -> Any:
    english: Any = nlp.Defaults
    return Tokenizer(
        nlp.vocab,
        rules=english.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(english.prefixes).search,
        suffix_search=partial(_after_letters, compile_suffix_regex(english.suffixes).search),
        infix_finditer=partial(_after_letters, compile_infix_regex(english.infixes).finditer),
        token_match=english.token_match,
        url_match=english.url_match,
    )


class WordTokenizer:
    """spaCy caches how it split each chunk, but only up to a text's first special case.

    In a transcript that is the first contraction or line break. So each new chunk is first shown
    to it apart from any special case. The tokens are the same, and come several times as fast.
    """

    def __init__(self, nlp: Language) -> None:
        self.vocab: Any = nlp.vocab  # spaCy's type stubs lack `in_memory_zone`.
        self._tokenizer = _make_tokenizer(nlp)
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
