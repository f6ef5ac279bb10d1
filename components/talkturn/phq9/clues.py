"""Features of the words around a mention: who, when, and whether it is negated or asked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

import numpy as np
from spacy.strings import hash_string

from talkturn.features.ngrams import Bags
from talkturn.phq9.lexicon import KINDS
from talkturn.phq9.passages import Passages

_CLASSES = {
    "not": "not no never nothing none nobody without denies deny hardly barely neither nor",
    "self": "i me myself im",
    "you": "you your yourself",
    "them": "he she his her him himself herself they their themselves someone somebody people "
    "person anyone anybody wife husband partner boyfriend girlfriend son daughter mother father "
    "mum mom dad brother sister friend neighbour neighbor colleague coworker roommate uncle aunt "
    "cousin grandad grandpa grandma granny gran nan grandmother grandfather grandson "
    "granddaughter niece nephew baby boy girl teenager dog cat mate flatmate fiance",
    "past": "was were used had did ago back then teenager child kid younger twenties college",
    "time": "year years decade decades",
    "over": "passed cleared sorted resolved behind recovered history past settled lifted fixed",
    "now": "now lately recently still again these currently week weeks since keep always every",
    "if": "if would might may could should suppose supposing hypothetically case whether will",
    "cause": "cause causes side effect effects leaflet label sign signs common risk",
    "but": "but though although except however",
    "good": "fine good okay well normal great alright better",
    "bad": "bad terrible awful poor worse trouble problem problems difficulty issues hard",
    "ask": "any how what do does are is can have",
    "told": "mentioned said told reports endorse endorses sounds recap sorry",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
NEAR, FAR = 4, 10


def bags_of(rows: Iterable[Iterable[str]]) -> Bags:
    keys = [sorted({hash_string(clue) >> 32 for clue in row}) for row in rows]
    flat = np.array([key for row in keys for key in row], dtype=np.uint32)
    return Bags(flat, np.repeat(np.arange(len(keys)), [len(row) for row in keys]), len(keys))


def _pairs(words: list[str], tag: str) -> Iterator[str]:
    return (f"{tag} {a} {b}" for a, b in zip(["^", *words], [*words, "$"], strict=True))


def _classes(words: list[str]) -> list[str]:
    return [_CLASS_OF[word] for word in words if word in _CLASS_OF]


def reply_clues(words: list[str]) -> Iterator[str]:
    """A reply is mostly decided by how it opens, and by what follows a "but" or a "well"."""
    lead = 0
    while lead < len(words) - 1 and words[lead] in ("oh", "well", "so", "honestly", "hmm"):
        lead += 1
    words = words[lead:]
    yield from words
    yield from _pairs(words, "pair")
    yield from _pairs(_classes(words), "classes")
    yield from (f"opens {' '.join(words[:length])}" for length in (1, 2, 3))
    yield from (f"first {words[:1]} {name}" for name in ["", "!", *_classes(words[1:])])
    yield from (f"early {word}" for word in words[:NEAR])
    turn = max(
        (i for i, word in enumerate(words) if word in ("but", "well", "actually")), default=0
    )
    yield from (f"after but {word}" for word in words[turn:] if turn)


def mention_clues(passages: Passages, row: int, item: int, token: int) -> Iterator[str]:
    """`token` stands for the mention if the lexicon finds none."""
    words, tokens = passages.spellings(row), passages.word_tokens(row).tolist()
    found = passages.sentences
    yield f"item {item}"
    yield from words
    yield from _pairs(words, "pair")
    classes = _classes(words)
    yield from _pairs(classes, "classes")
    yield from (f"has {a} {b}" for a in set(classes) for b in set(classes) if a <= b)
    people = [name for name in classes if name in ("self", "you", "them")]
    yield f"people {people[:1]} {people[-1:]}"
    yield f"asks {passages.asks(row)}"
    matches = passages.matches.get((row, item), [])
    mentions = [(match.start, match.end, KINDS[match.kind]) for match in matches]
    for first, last, kind in mentions or [(token, token + 1, "guess")]:
        start, end = bisect_left(tokens, first), bisect_left(tokens, last)
        sentence = bisect_right(found.first_tokens, first) - 1
        opening = bisect_left(tokens, found.first_tokens[sentence])
        closing = bisect_left(tokens, found.end_tokens[sentence])
        asks = found.is_question[sentence]
        asks_after = any(found.is_question[sentence + 1 : passages.ranges[row].stop])
        yield f"{kind} asks {asks}"
        yield f"{kind} asks {asks} then {asks_after}"
        yield f"asks {asks} length {min((closing - opening) // 4, 4)}"
        yield f"phrase {' '.join(words[start:end])}"
        yield from _around(words[:start], words[start:end], words[end:], start - opening, kind)


def _around(
    before: list[str], phrase: list[str], after: list[str], in_sentence: int, kind: str
) -> Iterator[str]:
    clause = before[len(before) - min(in_sentence, FAR) :]
    if "but" in clause:
        clause = clause[len(clause) - clause[::-1].index("but") :]
    left, right = _classes(clause[-NEAR - 2 :]), _classes(after[:NEAR])
    negated = "not" in left
    yield from (f"{kind} negated {negated} {name}" for name in ["", "!", "!!", *left])
    yield from (f"{kind} negated {negated} then {name}" for name in right)
    people = [name for name in _classes(before + phrase) if name in ("self", "you", "them")]
    yield from (f"subject {people[-1:]} {extra}" for extra in ("", kind, negated))
    yield from (f"clause {name}" for name in _classes(clause))
    yield from (f"after {name}" for name in _classes(after))
    yield from (f"left {word}" for word in clause)
    yield from (f"right {word}" for word in after[:NEAR])
    yield from (f"{kind} left {' '.join(clause[-length:])}" for length in (1, 2, 3))
    yield from (f"{kind} right {' '.join(after[:length])}" for length in (1, 2))
    yield f"{kind} opens {' '.join(clause[:2])}"
