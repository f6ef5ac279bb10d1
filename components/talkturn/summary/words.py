"""Words as a reader counts them, and the classes of words.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

CACHED_WORDS = 20_000
MARKS = ',.?!;:…"“”()—–-'
# Some recognisers write "do n't", "gon na" and "pain ." with spaces.
WORD = re.compile(
    r"\S+(?: (?:n['’]t\b|(?<=[gw][oa]n )na\b|\d\d:\d\d:\d\d\]\S*))?(?: [,.?!…;:]+(?!\S))*"
)
# Where there is none of these, the matches of WORD are what stands between spaces.
JOINING_SPACE = re.compile(r" (?:[,.?!…;:]|n['’]t\b|na\b|\d\d:)")
# A dash that resumes speech, the first half of "the-the", and the time in "[inaudible 00:01:04]".
SCRAPS = re.compile(
    r"(?m)^(?:-+(?=[^\W\d])|(?!(?i:so|mm|uh|no|fifty|twenty|one|two)-)([A-Za-z']+)-(?=(?i:\1)\b))+"
    r"|(?<=[a-z])\d\d:\d\d:\d\d(?=\])"
)


def _sets(lists: dict[str, str]) -> dict[str, frozenset[str]]:
    return {
        name: frozenset(entry.replace("_", " ") for entry in entries.split())
        for name, entries in lists.items()
    }


_listed = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
CLASSES = _sets(_listed["classes"])
CHATTER = CLASSES["assent"] | CLASSES["asides"] | {"gonna", "wanna", "know", ""}
PADDING = [_sets(rule) for rule in _listed["padding"]]


def split_words(text: str) -> list[str]:
    """Each word keeps its punctuation."""
    if JOINING_SPACE.search(text):
        return tidy(WORD.findall(text))
    return tidy(text.split()) if "-" in text or "]" in text else text.split()


def tidy(matches: list[str]) -> list[str]:
    """A word for each match of WORD."""
    words = "\n".join(matches).replace(" ", "")
    return (SCRAPS.sub("", words) if "-" in words or "]" in words else words).split()


def keys_of(words: list[str]) -> list[str]:
    """The words in lower case, without punctuation around them."""
    return [word.strip(MARKS) for word in " ".join(words).lower().replace("’", "'").split()]


@lru_cache(CACHED_WORDS)
def is_number(key: str) -> bool:
    return key[:1].isdigit() or key.partition("-")[0] in CLASSES["numbers"]


@lru_cache(CACHED_WORDS)
def is_content(key: str) -> bool:
    return (key not in STOP_WORDS and "'" not in key and key not in CHATTER) or key in CLASSES[
        "numbers"
    ]


def opening(keys: list[str], start: int, phrases: frozenset[str]) -> int:
    """The length of the phrase, of one or two words, that stands at `start`; 0 if none does."""
    if start + 1 < len(keys) and f"{keys[start]} {keys[start + 1]}" in phrases:
        return 2
    return int(keys[start] in phrases)
