"""spaCy's English tokenizer, with a cache that works on long texts."""

import re
from collections.abc import Iterator
from pathlib import Path
from string import ascii_letters
from typing import Any, Self

import srsly
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

CACHED_CHUNKS = 100_000
# In English, but for a run of dots.
LONGEST_SUFFIX = 8
ENGLISH: Any = English.Defaults
# Each setting that holds a pattern, and the pattern's method that it takes.
PATTERN_METHODS = {
    "prefix_search": "search",
    "suffix_search": "search",
    "infix_finditer": "finditer",
    "token_match": "match",
    "url_match": "match",
}
# What other keyboards give for an apostrophe. spaCy would not find the `not` in such a `don't`.
ODD_APOSTROPHES = "\u00b4`\u2018\u02bc\u2032"
_ODD_APOSTROPHE = re.compile(rf"(?i)(?<=[a-z])[{ODD_APOSTROPHES}](?=(?:[tmsd]|ll|re|ve)\b)")
# Nor would it in `DON'T`, and captions are often written in capitals.
_CAPITAL_CONTRACTION = re.compile(
    r"[A-Z]{1,9}['’](?:[TMSD]|LL|RE|VE)\b"
    r"|\b(?:CANNOT|(?:DO|DOES|DID|CA|WO|IS|ARE|WAS|WERE|HAS|HAVE|HAD|[CW]OULD|SHOULD)NT)\b"
)
_ITS_ENDING = re.compile(r"['’][A-Z]|N[OT]")  # Far quicker to look for.


def _as_spacy_expects(text: str) -> str:
    """A text of the same length, whose contractions and hyphens spaCy's rules know."""
    plain = plain_apostrophes(text).replace("\u2010", "-").replace("\u2011", "-")
    if not _ITS_ENDING.search(plain):
        return plain
    return _CAPITAL_CONTRACTION.sub(lambda found: found[0].capitalize(), plain)


def plain_apostrophes(text: str) -> str:
    return _ODD_APOSTROPHE.sub("'", text) if any(c in text for c in ODD_APOSTROPHES) else text


class _AfterLetters:
    """No suffix or infix begins among a chunk's opening letters, and trying each one is slow."""

    def __init__(self, regex: re.Pattern[str]) -> None:
        self.regex, self.pattern = regex, regex.pattern

    def search(self, chunk: str) -> re.Match[str] | None:
        letters = len(chunk) - len(chunk.lstrip(ascii_letters))
        return self.regex.search(chunk, max(letters, len(chunk.rstrip(".")) - LONGEST_SUFFIX))

    def finditer(self, chunk: str) -> Iterator[re.Match[str]]:
        return self.regex.finditer(chunk, len(chunk) - len(chunk.lstrip(ascii_letters)))


def _english_patterns() -> dict[str, Any]:
    return {
        "prefix_search": compile_prefix_regex(ENGLISH.prefixes).search,
        "suffix_search": _AfterLetters(compile_suffix_regex(ENGLISH.suffixes)).search,
        "infix_finditer": _AfterLetters(compile_infix_regex(ENGLISH.infixes)).finditer,
        "token_match": ENGLISH.token_match,
        "url_match": ENGLISH.url_match,
    }


def _pattern(method: Any) -> str | None:
    return None if method is None else method.__self__.pattern


class WordTokenizer(Tokenizer):
    """spaCy caches how it split each chunk, but only up to a text's first special case.

    In a transcript that is the first contraction or line break. So each new chunk is first shown
    to it apart from any special case. The tokens are the same, and come several times as fast.

    It saves only what differs from English, which is much quicker to load than every rule.
    """

    rules: dict[str, Any]

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        self._shown: set[str] = set()
        self._special: set[str] = set()
        super().__init__(*arguments, **settings)
        self.max_cache_size = CACHED_CHUNKS

    @classmethod
    def for_english(cls, nlp: Language) -> Self:
        return cls(nlp.vocab, ENGLISH.tokenizer_exceptions, **_english_patterns())

    def add_special_case(self, string: str, substrings: Any) -> None:
        super().add_special_case(string, substrings)
        self._special.add(string.rstrip("."))
        self._shown.clear()  # spaCy has emptied its cache.

    def __call__(self, text: str) -> Doc:
        return self.words(text)

    def words(self, text: str) -> Doc:
        """The tokens alone."""
        if (plain := _as_spacy_expects(text)) != text:
            cut = self.words(plain)
            words = [text[token.idx : token.idx + len(token)] for token in cut]
            doc = Doc(self.vocab, words, [bool(token.whitespace_) for token in cut])
            norms: Any = cut.to_array(["NORM"])
            return doc.from_array(["NORM"], norms)
        # In a memory zone, spaCy caches nothing.
        if len(self._shown) < CACHED_CHUNKS and not self.vocab.in_memory_zone:
            self._show(set(text.split()) - self._shown)
        return Tokenizer.__call__(self, text)

    def _show(self, chunks: set[str]) -> None:
        plain = []
        for chunk in chunks:
            word = chunk.rstrip(".,?:")
            if word.isalpha() and word not in self._special:
                plain.append(chunk)
            elif word not in self._special:
                Tokenizer.__call__(self, chunk)
        Tokenizer.__call__(self, " ".join(plain))
        self._shown |= chunks

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        rules, english = self.rules, ENGLISH.tokenizer_exceptions
        changes = {
            "rules": {chunk: rule for chunk, rule in rules.items() if english.get(chunk) != rule},
            "removed": sorted(english.keys() - rules.keys()),
            "patterns": {
                name: _pattern(getattr(self, name))
                for name, method in _english_patterns().items()
                if _pattern(getattr(self, name)) != _pattern(method)
            },
        }
        return srsly.msgpack_dumps(changes)

    def from_bytes(self, data: bytes, *, exclude: Any = ()) -> Self:
        if not data:  # Early pipelines saved nothing.
            return self
        changes = srsly.msgpack_loads(data)
        for name, method in _english_patterns().items():
            pattern = changes["patterns"].get(name, _pattern(method))
            if pattern != _pattern(getattr(self, name)):
                setattr(self, name, pattern and getattr(re.compile(pattern), PATTERN_METHODS[name]))
        rules = ENGLISH.tokenizer_exceptions | changes["rules"]
        for chunk in changes["removed"]:
            rules.pop(chunk, None)
        if rules != self.rules:
            self.rules = rules
        return self

    def from_disk(self, path: str | Path, *, exclude: Any = ()) -> Self:
        return self.from_bytes(Path(path).read_bytes()) if Path(path).exists() else self
