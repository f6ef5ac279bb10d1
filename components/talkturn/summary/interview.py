"""The `phq9` focus: the pruned interview in about eight lines (Gaur et al. 2021)."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from talkturn.phq9 import ITEMS, word_semantic_scores
from talkturn.phq9.pruning import WIDER_STEMS
from talkturn.summary.evidence import SUICIDE, SUICIDE_SECTION, holders_of_findings
from talkturn.summary.facts import Facts
from talkturn.summary.quality import linguistic_quality
from talkturn.summary.selection import Appraisal
from talkturn.summary.statements import Statement
from talkturn.summary.word_table import WordTable
from talkturn.summary.wordgraph import importance, slice_numbers
from talkturn.summary.words import is_content
from talkturn.transcript import CLINICIAN, get_column

LINES = 8
OTHER_SECTION = "Context"
# A good statement is then worth about 1.
SCALE = 20
# What the clinician volunteers says less of how the patient is.
CLINICIAN_SHARE = 0.4
FOLLOW_UP_SHARE, SHORT_LINE = 0.7, 10
# Evidence comes before all else.
FINDING_WEIGHTS = {"present": 12.0, "unclear": 6.0, "denied": 3.0}
# The paper takes one path from each slice. Here a slice is a fact, so the lines spread out.
SLICE_WEIGHT = 0.05
WORD_PRICE = 0.012
STEMS = (*WIDER_STEMS, "therap", "depress")


def semantic_scores(doc: Doc) -> dict[str, float]:
    """The word semantic score of each word of the Doc, in lower case."""
    keys, firsts = np.unique(doc.to_array("LOWER"), return_index=True)
    scores = word_semantic_scores(doc)[firsts].tolist()
    return dict(zip((doc.vocab.strings[key] for key in keys.tolist()), scores, strict=True))


def pruned_statements(doc: Doc, statements: Sequence[Statement]) -> list[Statement]:
    """The exchanges that pruning kept, and any other that holds evidence."""
    turns = set(doc._.pruned)
    kept = {
        statement.exchange
        for statement in statements
        if statement.findings
        or any(quote.clause.turn in turns for quote in statement.asked + statement.said)
    }
    return [statement for statement in statements if statement.exchange in kept]


def appraise_interview(
    doc: Doc, statements: Sequence[Statement], table: WordTable, salience: np.ndarray
) -> Appraisal:
    exchanges = np.array([statement.exchange for statement in statements])
    values = _path_values(doc, statements, table, exchanges) * np.sqrt(salience.clip(0, 1))
    findings = holders_of_findings(statements)
    facts: Facts = {
        (item, status): (FINDING_WEIGHTS["present" if item == SUICIDE else status], holders)
        for (item, status), holders in findings.items()
    }
    pairs, pair_of = np.unique(exchanges, return_inverse=True)
    for index, number in enumerate(slice_numbers(len(pairs))[pair_of].tolist()):
        facts.setdefault(number, (SLICE_WEIGHT, []))[1].append(index)
    titles = {SUICIDE: SUICIDE_SECTION} | {item: ITEMS[item] for item in ITEMS if item != SUICIDE}
    sections = [_section(statement, titles) for statement in statements]
    # Each item with evidence has room for a line, however many the suicide evidence takes.
    on_suicide = {
        s.exchange for s, name in zip(statements, sections, strict=True) if name == SUICIDE_SECTION
    }
    lines = max(LINES, len(on_suicide) + len({item for item, _ in findings} - {SUICIDE}))
    order = [*titles.values(), OTHER_SECTION]
    return Appraisal(values, sections, order, WORD_PRICE, facts, line_words=0, lines=lines)


def _path_values(
    doc: Doc, statements: Sequence[Statement], table: WordTable, exchanges: np.ndarray
) -> np.ndarray:
    """I * Q / |W|, as for a path in the paper, weighed by relevance to mental health."""
    informativeness = table.row_sums(importance(table, exchanges) * table.content)
    scores = semantic_scores(doc)
    quality = np.array([linguistic_quality(statement.keys, scores) for statement in statements])
    roles = get_column(doc, "role")
    is_advice = [roles[s.turn] == CLINICIAN and not s.asked for s in statements]
    relevance = np.array([_relevance(statement.keys, scores) for statement in statements])
    # "How long ago was that?" is about what was asked before it.
    follows_up = np.array([bool(statement.asked) for statement in statements])[1:]
    relevance[1:] = np.maximum(relevance[1:], FOLLOW_UP_SHARE * follows_up * relevance[:-1])
    # Dividing by |W| favours fragments.
    is_whole = [not statement.said[-1].breaks_off for statement in statements]
    relevance *= np.minimum(table.lengths / SHORT_LINE, 1) * is_whole
    values = SCALE * informativeness * quality / table.lengths
    return values * np.where(is_advice, CLINICIAN_SHARE, 1) * relevance


def _relevance(keys: list[str], scores: dict[str, float]) -> float:
    """Pruning keeps much for context. This is near 1 only for talk of mental health."""
    if any(key.startswith(STEMS) for key in keys):
        return 1.0
    return max((scores.get(key, 0) for key in keys if is_content(key)), default=0) ** 2


def _section(statement: Statement, titles: dict[str, str]) -> str:
    items = {item for item, _ in statement.findings}
    return next((title for item, title in titles.items() if item in items), OTHER_SECTION)
