"""The sentences of a Doc as words to quote. Run-on speech is cut by the punctuator."""

import re
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from spacy.tokens import Doc

from talkturn.summary.punctuation import Punctuator
from talkturn.summary.words import CLASSES, WORD, keys_of, opening, split_words, tidy
from talkturn.transcript import get_column
from talkturn.transcript.exchanges import sentences

STOP = re.compile(r"[.?!…](?!\w)(?<!\b[DdMm]r\.)(?<!\b[Mm]s\.)(?<!\b[Mm]rs\.)")
REQUEST = re.compile(r"\b(?:(?:tell|talk|walk) (?:me|us)|describe)\b")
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
    keys: list[str]
    is_question: bool = False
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
            words = split_words(text)
            found.append(Clause(turn, start, end, words, keys_of(words), "?" in text))
            if "?" not in text and (is_question or ("any" in text and end == len(texts[turn]))):
                doubtful.append(found[-1])
    restored = _restore(texts, run_ons, punctuator)
    _mark_questions(doubtful + restored, punctuator)
    clauses: list[list[Clause]] = [[] for _ in texts]
    for clause in sorted(found + restored, key=attrgetter("start")):
        if clause.is_question or "and" not in clause.keys[SHORTEST_PART : -SHORTEST_PART + 1]:
            clauses[clause.turn].append(clause)
        else:
            clauses[clause.turn] += _parts(clause, texts[clause.turn])
    return clauses


def _mark_questions(clauses: list[Clause], punctuator: Punctuator) -> None:
    answers = punctuator.are_questions([clause.keys for clause in clauses]) if clauses else []
    for clause, asks in zip(clauses, answers, strict=True):
        requests = REQUEST.search(" ".join(clause.keys[:5])) is not None
        clause.is_question = asks or requests or clause.words[-1].endswith("?")


def _parts(clause: Clause, text: str) -> list[Clause]:
    """The halves of "I did this, and I did that", where each is true without the other."""
    keys, cuts = clause.keys, [0]
    for index, key in enumerate(keys[: 1 - SHORTEST_PART]):
        if key in CLASSES["frames"]:
            break
        if key == "and" and index - cuts[-1] >= SHORTEST_PART:
            subject = index + 1 + (keys[index + 1] == "then")
            if opening(keys, subject, CLASSES["new_clauses"]):
                cuts.append(index)
    if len(cuts) == 1:
        return [clause]
    matches = list(WORD.finditer(text, clause.start, clause.end))
    return _cut(clause, matches, [*cuts[1:], len(keys)])


def _restore(
    texts: list[str], run_ons: list[tuple[int, int, int]], punctuator: Punctuator
) -> list[Clause]:
    stretches = []
    for turn, start, end in run_ons:
        if matches := list(WORD.finditer(texts[turn], start, end)):
            words = tidy([match[0] for match in matches])
            stretches.append(
                (Clause(turn, start, end, words, keys_of(words), restored=True), matches)
            )
    if not stretches:
        return []
    all_ends = punctuator.sentence_ends([clause.keys for clause, _ in stretches])
    pairs = zip(stretches, all_ends, strict=True)
    return [part for (clause, matches), ends in pairs for part in _cut(clause, matches, ends)]


def _cut(whole: Clause, matches: list[re.Match[str]], ends: list[int]) -> list[Clause]:
    return [
        Clause(
            whole.turn,
            matches[first].start(),
            matches[end - 1].end(),
            whole.words[first:end],
            whole.keys[first:end],
            restored=whole.restored,
        )
        for first, end in pairwise([0, *ends])
    ]
