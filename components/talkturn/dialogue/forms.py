"""The one way to normalise and stem a word."""

import re
import threading
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string
from spacy.tokens import Doc

CACHED_WORDS = 100_000
# As in "s- slightly".
_BROKEN_OFF = re.compile(r"(?!no-|co-)[a-z]{1,2}-+")
_PLAIN_QUOTES = str.maketrans("’‘`´ʼ′\u2010\u2011İ", "''''''--i")
_IRREGULAR = {
    "swollen": "swell", "slept": "sleep", "threw": "throw", "thrown": "throw", "bled": "bleed",
    "lost": "lose", "took": "take", "taken": "take", "drank": "drink", "ate": "eat",
    "eaten": "eat", "felt": "feel", "woke": "wake", "woken": "wake", "fell": "fall",
    "fallen": "fall", "feet": "foot", "teeth": "tooth", "calves": "calf", "has": "is",
    # Snowball would make "over", "tear", "hope" and "forget" of these.
    "overeat": "overeat", "overeating": "overeat", "tearful": "tearful", "hopeful": "hopeful",
    "forgetful": "forgetful",
}  # fmt: skip


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


_DATA = read_data("words.toml")
CLASSES = {name: frozenset(words.split()) for name, words in _DATA["classes"].items()}
_SPELLINGS = {way: word for word, ways in _DATA["spellings"].items() for way in ways.split()}
# `im` and `hes` are cut into two tokens, and the second means nothing alone.
CLITICS = {"m": "am", "s": "is", "re": "are", "d": "would"}
BITS = {name: 1 << bit for bit, name in enumerate([*CLASSES, "word", "content", "clitic"])}
_local = threading.local()


def fold(text: str) -> str:
    """Lower case and straight apostrophes, with every character where it was."""
    return (text.replace("`", "'") if text.isascii() else text.translate(_PLAIN_QUOTES)).lower()


def normalize(token: str) -> str:
    """One spelling for speech, typing and writing: `n't` is `not`, and `Yeah` is `yes`."""
    word = fold(token)
    if word[-1:] == "-" and len(bare := word.rstrip("-")) > 2:
        word = bare
    return _SPELLINGS.get(word, word)


def stem(token: str) -> str:
    """The Snowball stem of the normal spelling. `has` is `is`, since `'s` may be either."""
    if not hasattr(_local, "stemmer"):  # A stemmer may not be shared between threads.
        from Stemmer import Stemmer

        _local.stemmer = Stemmer("english")
    word = normalize(token)
    return _IRREGULAR.get(word) or _local.stemmer.stemWord(word)


class Form(NamedTuple):
    norm: str
    stem: str
    # The hashes of both, and the bits of the word's classes, as three 64-bit numbers.
    packed: bytes


def form_of(token: str) -> Form:
    norm, root = normalize(token), stem(token)
    bits = sum(BITS[name] for name, words in CLASSES.items() if norm in words)
    if any(map(str.isalnum, norm)):
        is_content = norm not in STOP_WORDS and not bits & (BITS["filler"] | BITS["lead"])
        bits |= BITS["word"] | BITS["content"] * is_content | BITS["clitic"] * (norm in CLITICS)
    if _BROKEN_OFF.fullmatch(norm):
        bits |= BITS["hesitation"] | BITS["filler"]
    if norm[:1].isdigit():
        bits |= BITS["number"]
    numbers = np.array([hash_string(norm), hash_string(root), bits], dtype=np.uint64)
    return Form(norm, root, numbers.tobytes())


_forms: dict[int, Form] = {}


def forms_of(doc: Doc, keys: list[int]) -> list[Form]:
    global _forms
    known = _forms = _forms if len(_forms) < CACHED_WORDS else {}
    for key in set(keys).difference(known):
        known[key] = form_of(doc.vocab.strings[key])
    return list(map(known.__getitem__, keys))


@cache
def mask(classes: tuple[str, ...]) -> np.ndarray:
    return np.array(sum(BITS[name] for name in set(classes)), dtype=np.int64)
