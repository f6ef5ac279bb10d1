"""Features of the words around a mention: who, when, and whether it is negated or asked.

A clue that begins with `+` is about classes of words. It carries over to wording that training
never saw, so it weighs more than one about the words themselves.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from talkturn.phq9.lexicon import KINDS
from talkturn.phq9.passages import Passages

_CLASSES = {
    "not": "not no never nothing none nobody without denies deny hardly barely neither nor",
    "self": "i me myself im",
    "you": "you your yourself",
    "them": "he she his her him himself herself they their themselves someone somebody people "
    "person anyone anybody wife husband partner boyfriend girlfriend son daughter mother father "
    "mum mom dad brother sister friend neighbour neighbor colleague coworker roommate uncle aunt "
    "cousin grandad grandpa grandma granny gran nan grandmother grandfather grandson lad toddler "
    "granddaughter niece nephew baby boy girl dog cat mate flatmate classmate fiance bf gf",
    "was": "was were used did felt",
    "then": "ago teenager teens child kid younger twenties college university once",
    "year": "year years decade decades",
    "over": "passed cleared sorted resolved behind recovered history settled lifted fixed grew",
    "eased": "gone away stopped better eased improved free",
    "now": "now lately recently still again these currently week weeks since keep always every",
    "if": "if suppose supposing hypothetically case whether should",
    "may": "would might may will",
    "cause": "cause causes side effect effects leaflet label sign signs common risk warning",
    "but": "but though although except however",
    "good": "fine good okay well normal great alright",
    "bad": "bad terrible awful poor worse low rubbish horrible dreadful struggle hard",
    "trouble": "trouble problem problems difficulty issue issues change changes bother complain",
    "yes": "yes definitely absolutely",
    "some": "sometimes bit little often times twice occasionally lot most days nights",
    "ask": "any how what",
    "told": "mentioned said told reports endorse endorses sounds recap",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_PEOPLE = ("self", "you", "them")
# After these, "no" answers a question, and "not" affirms: "No, I'm tired", "can't stop crying".
_UNDOES = {
    "no": frozenset(["i", "it", "just", "but", "no", "my", "not", "only", "well", "the", "that"]),
    "not": frozenset(["stop", "help", "shake", "lie", "know", "only", "sure", "told", "deny"]),
    "never": frozenset(["stop"]),
}
_CLAUSE_OPENERS = frozenset(["but", "because", "just", "and", "though"])
NEAR, FAR = 4, 10
MOST_MENTIONS = 6  # So that an endless sentence takes linear time.


def _pairs(words: list[str], tag: str) -> Iterator[str]:
    return (f"{tag} {a} {b}" for a, b in pairwise(["^", *words, "$"]))


def _classes(words: list[str]) -> list[str]:
    return [_CLASS_OF[word] for word in words if word in _CLASS_OF]


def _without_repeats(words: list[str]) -> list[str]:
    """A stammered "I'm not, I'm not eating" holds one negation."""
    kept: list[str] = []
    for word in words:
        kept.append(word)
        for length in (1, 2, 3, 4):
            if kept[-length:] == kept[-2 * length : -length]:
                del kept[-length:]
                break
    return kept


def _negations(words: list[str]) -> int:
    return sum(
        _CLASS_OF.get(word) == "not" and after not in _UNDOES.get(word, ())
        for word, after in pairwise([*_without_repeats(words), ""])
    )


def reply_clues(words: list[str]) -> Iterator[str]:
    """A reply is mostly decided by how it opens, and by what follows a "but" or a "well"."""
    while len(words) > 1 and words[0] in ("oh", "well", "so", "honestly", "hmm", "actually", "god"):
        words = words[1:]
    classes = _classes(words)
    yield from words
    yield from _pairs(words, "pair")
    yield from _pairs(classes[:NEAR], "+classes")
    yield from (f"+opens {words[:length]}" for length in (1, 2, 3))
    yield from (f"+first {_classes(words[:1])} {name}" for name in ["", *_classes(words[1:])])
    yield f"+early no {'not' in _classes(words[:3])}"
    turns = [at for at, word in enumerate(words) if at and word in ("but", "well", "actually")]
    yield from (f"after but {word}" for at in turns[-1:] for word in words[at:])


def mention_clues(passages: Passages, row: int, item: int, token: int) -> Iterator[str]:
    """`token` stands for the mention if the lexicon finds none."""
    words, tokens = passages.spellings(row), passages.word_tokens(row).tolist()
    found = passages.sentences
    classes = _classes(words)
    people = [name for name in classes if name in _PEOPLE]
    yield from words
    yield from _pairs(words, "pair")
    yield from _pairs(classes, "classes")
    yield from (f"has {a} {b}" for a in set(classes) for b in set(classes) if a < b)
    yield from (f"+has {name}" for name in classes)
    yield f"+item {item}"
    yield f"+people {people[:1]} {people[-1:]}"
    long_ago = not {"then", "year", "over"}.isdisjoint(classes)
    yield f"+when {'was' in classes} {'now' in classes} {long_ago}"
    matches = passages.matches.get((row, item), [])
    telling = [match for match in matches if KINDS[match.kind] != "topic"] or matches
    mentions = [(match.start, match.end, KINDS[match.kind]) for match in telling]
    for first, last, kind in mentions[-MOST_MENTIONS:] or [(token, token + 1, "guess")]:
        start, end = bisect_left(tokens, first), bisect_left(tokens, last)
        sentence = bisect_right(found.first_tokens, first) - 1
        opening = bisect_left(tokens, found.first_tokens[sentence])
        closing = bisect_left(tokens, found.end_tokens[sentence])
        asks = found.is_question[sentence]
        asks_after = any(found.is_question[sentence + 1 : passages.ranges[row].stop])
        yield f"+{kind} asks {asks}"
        yield f"+asks {asks} then {asks_after}"
        yield f"+asks {asks} length {min((closing - opening) // 4, 4)}"
        yield f"+phrase {words[start:end]}"
        subjects = [name for name in _classes(words[:end]) if name in _PEOPLE]
        yield f"+subject {subjects[-1:]}"
        yield from (f"+later {name}" for name in _classes(words[end:]))
        before = words[max(opening, start - FAR) : start]
        yield from _in_clause(before, words[end : min(closing, end + NEAR)], kind)


def _in_clause(before: list[str], after: list[str], kind: str) -> Iterator[str]:
    yield from (f"+before {name}" for name in _classes(before))
    opens = [at for at, word in enumerate(before) if word in _CLAUSE_OPENERS]
    clause = before[opens[-1] :] if opens else before
    negated = _negations(clause) % 2 == 1
    if kind in ("symptom", "well"):
        yield f"+affirms {(kind == 'symptom') != negated}"
    else:
        tones = {"good", "bad", "trouble"}.intersection(_classes(clause[-NEAR:] + after))
        yield from (f"+tone {tone} {negated or _negations(after) > 0}" for tone in tones)
    yield f"+{kind} negated {negated}"
    yield f"+{kind} negated nearby {_negations(clause[-3:]) > 0}"
    yield from (f"+{kind} then {name}" for name in _classes(after))
    yield from (f"left {word}" for word in clause)
    yield from (f"right {word}" for word in after)
    yield from (f"{kind} left {clause[-length:]}" for length in (1, 2, 3))
    yield from (f"{kind} right {after[:length]}" for length in (1, 2))
    yield from (f"{kind} opens {clause[:length]}" for length in (1, 2))
