"""The sentences of a Doc as words to quote. Run-on speech is cut by the punctuator."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from spacy.tokens import Doc

from talkturn.summary.punctuation import Punctuator
from talkturn.summary.words import CLASSES, WORD, keys_of, opening, split_words, tidy
from talkturn.transcript import get_column
from talkturn.transcript.exchanges import sentences

STOP = re.compile(r"(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)[.?!…](?!\w)", re.IGNORECASE)
JOINT = re.compile(r" and (?:then )?(?:[Ii]|we|you(?= (?:do|have|are|can))|you're|there's)\b")
SHORTEST_PART = 6
# A sentence with more characters than this is taken for several.
LONGEST_SENTENCE = 400


@dataclass(slots=True)
class Clause:
    """Characters `start` to `end` of a turn. It is `restored` if the punctuator found it."""

    turn: int
    start: int
    end: int
    words: list[str]
    is_question: bool
    restored: bool = False


def find_clauses(doc: Doc, punctuator: Punctuator) -> list[list[Clause]]:
    """The clauses of each turn."""
    texts = get_column(doc, "text")
    shared = sentences(doc)
    punctuated = [STOP.search(text) is not None for text in texts]
    run_ons = [(turn, 0, len(text)) for turn, text in enumerate(texts) if not punctuated[turn]]
    found, doubtful = [], []
    columns = shared.turns, shared.starts, shared.ends, shared.texts, shared.is_question
    for turn, start, end, text, is_question in zip(*columns, strict=True):
        if punctuated[turn] and len(text) > LONGEST_SENTENCE:
            run_ons.append((turn, start, end))
        elif punctuated[turn]:
            found.append(Clause(turn, start, end, split_words(text), "?" in text))
            if is_question and "?" not in text:
                doubtful.append(found[-1])
    restored = _restore(texts, run_ons, punctuator)
    _mark_questions(doubtful + restored, punctuator)
    clauses: list[list[Clause]] = [[] for _ in texts]
    for clause in sorted(found + restored, key=attrgetter("start")):
        clauses[clause.turn] += _parts(clause, texts[clause.turn][clause.start : clause.end])
    return clauses


def _mark_questions(clauses: list[Clause], punctuator: Punctuator) -> None:
    all_keys = [keys_of(clause.words) for clause in clauses]
    answers = punctuator.are_questions(all_keys) if clauses else []
    for clause, keys, asks in zip(clauses, all_keys, answers, strict=True):
        requests = any(opening(keys, at, CLASSES["requests"]) for at in range(min(len(keys), 4)))
        clause.is_question = asks or requests or clause.words[-1].endswith("?")


def _parts(clause: Clause, text: str) -> list[Clause]:
    """The halves of "I did this, and I did that", where each is true without the other."""
    if clause.is_question or len(clause.words) < 2 * SHORTEST_PART:
        return [clause]
    parts, start = [], 0
    for joint in JOINT.finditer(text):
        words = split_words(text[start : joint.start()])
        if not CLASSES["frames"].isdisjoint(keys_of(words)):
            break
        if len(words) >= SHORTEST_PART and text.count(" ", joint.end()) >= SHORTEST_PART - 2:
            end = clause.start + joint.start()
            parts.append(replace(clause, start=clause.start + start, end=end, words=words))
            start = joint.start()
    if not parts:
        return [clause]
    return [*parts, replace(clause, start=clause.start + start, words=split_words(text[start:]))]


def _restore(
    texts: list[str], run_ons: list[tuple[int, int, int]], punctuator: Punctuator
) -> list[Clause]:
    stretches = []
    for turn, start, end in run_ons:
        if matches := list(WORD.finditer(texts[turn], start, end)):
            stretches.append((turn, matches, tidy([match[0] for match in matches])))
    if not stretches:
        return []
    all_ends = punctuator.sentence_ends([keys_of(words) for *_, words in stretches])
    return [
        Clause(
            turn, matches[first].start(), matches[last - 1].end(), words[first:last], False, True
        )
        for (turn, matches, words), ends in zip(stretches, all_ends, strict=True)
        for first, last in pairwise([0, *ends])
    ]
