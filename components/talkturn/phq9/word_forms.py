"""One spelling for each word, so that speech, typing and writing look alike."""

import struct
from difflib import get_close_matches
from functools import lru_cache

import numpy as np
from spacy.strings import hash_string

_FULL_FORMS = {
    "not": "n't nt",
    "am": "'m m",
    "is": "'s s",
    "are": "'re",
    "have": "'ve ve",
    "will": "'ll wo",
    "would": "'d",
    "can": "ca",
    "going": "gon",
    "want": "wan wanna",
    "to": "na",
    "you": "u",
    "your": "ur",
    "okay": "ok",
    "because": "cause 'cause cos cuz coz",
    "about": "bout abt",
    "really": "rly realy",
    "very": "v",
    "night": "nite",
    "hours": "hrs",
    "yes": "yeah yep yup yea",
    "no": "nope nah",
}
_SPELLINGS = {short: full for full, shorts in _FULL_FORMS.items() for short in shorts.split()}
_HESITATIONS = frozenset(["um", "uh", "umm", "uhm", "er", "erm", "ah"])
# A phrase matches across these.
_PADDING = "a an the to really very so just quite even ever bit pretty actually kinda too that"
_IGNORED = frozenset(_PADDING.split())
_SENTENCE_ENDS = frozenset(".?!;")
_OFTEN_MISSPELT = """tired tiredness exhausted fatigue fatigued lethargic energy depressed
depression hopeless miserable crying sleep sleeping asleep insomnia appetite hungry eating
worthless useless failure guilty burden concentrate concentrating concentration focus focusing
distracted restless fidgety agitated suicide suicidal myself overdose interest interested enjoy
anything anymore friend thoughts"""
_CORRECTIONS = _OFTEN_MISSPELT.split()

FORM = np.dtype([("word", "<u8"), ("stem", "<u8"), ("is_word", "?"), ("in_phrases", "?")])


def spelling(token: str) -> str:
    return _SPELLINGS.get(token, token)


@lru_cache(maxsize=10_000)
def corrected(unknown: str) -> str:
    """For a word that has no vector, which may be a slip such as "tierd"."""
    alike = [w for w in _CORRECTIONS if w[0] == unknown[0] and abs(len(w) - len(unknown)) <= 1]
    found = get_close_matches(unknown, alike, 1, 0.8) if alike and len(unknown) > 4 else []
    return found[0] if found else unknown


def stem(word: str) -> str:
    """Crude, but the same for a lexicon and a transcript."""
    if word == "has":
        return "is"  # "'s" is either.
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word[: -len(ending)]
            break
    return word.removesuffix("e") if len(word) > 4 else word


@lru_cache(maxsize=50_000)
def _packed_form(token: str) -> bytes:
    word = spelling(token)
    is_word = word not in _HESITATIONS and any(map(str.isalnum, word))
    in_phrases = word in _SENTENCE_ENDS or (is_word and word not in _IGNORED)
    return struct.pack("<QQ??", hash_string(word), hash_string(stem(word)), is_word, in_phrases)


def word_forms(tokens: list[str]) -> np.ndarray:
    """A `FORM` record for each lower-case token."""
    return np.frombuffer(b"".join(map(_packed_form, tokens)), dtype=FORM)
