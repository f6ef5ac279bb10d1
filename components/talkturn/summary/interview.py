"""The `phq9` focus: the pruned interview in about eight lines (Gaur et al. 2021)."""

import numpy as np
from spacy.tokens import Doc

from talkturn.features.ngrams import KeyRows
from talkturn.summary.lines import LineWriter
from talkturn.summary.salience import Appraisal
from talkturn.summary.selection import Item
from talkturn.summary.suicide import quoted
from talkturn.summary.trigrams import linguistic_quality
from talkturn.summary.wordgraph import slice_numbers
from talkturn.transcript import CLINICIAN

LINES = 8
CONTEXT = "Context"
# A good statement is then worth about 1.
SCALE = 20
# What the clinician volunteers says less of how the patient is.
CLINICIAN_SHARE = 0.4
FOLLOW_UP_SHARE, SHORT_LINE = 0.7, 10
# Evidence comes before all else.
FINDING_VALUES = {"present": 12.0, "unclear": 6.0, "denied": 3.0}
# The paper takes one path from each slice. Here each slice's best gains this, so lines spread out.
SLICE_VALUE = 0.05
# A word with a lower semantic score has nothing to do with the lexicon.
RELATED = 0.45
WORD_PRICE = 0.004


def title(doc: Doc, item: str) -> str:
    return doc._.phq9[item].get("title", item)


def _path_values(doc: Doc, writer: LineWriter, appraisal: Appraisal) -> np.ndarray:
    """I * Q / |W|, as for a path in the paper, weighed by relevance to mental health."""
    statements, words, said = writer.statements.all, writer.statements.words, appraisal.words
    scores = doc._.word_semantic_scores[words.tokens[said.keys]]
    is_content, lengths = words.is_content[said.keys], np.maximum(said.lengths, 1)
    informativeness = np.bincount(said.rows, appraisal.importance * is_content, said.count)
    quality = linguistic_quality(KeyRows(words.norm_keys[said.keys], said.rows, said.count), scores)
    # Pruning keeps much for context. This is near 1 only for talk of mental health.
    relevance = np.zeros(said.count)
    np.maximum.at(relevance, said.rows, (scores * is_content * (scores > RELATED)) ** 2)
    # "How long ago was that?" is about what was asked before it.
    follows_up = np.array([bool(statement.asked) for statement in statements])[1:]
    relevance[1:] = np.maximum(relevance[1:], FOLLOW_UP_SHARE * follows_up * relevance[:-1])
    # Dividing by |W| favours fragments.
    relevance *= np.minimum(lengths / SHORT_LINE, 1) * ~np.array(appraisal.is_idle)
    is_advice = [writer.roles[each.turn] == CLINICIAN and not each.asked for each in statements]
    values = SCALE * informativeness * quality / lengths * np.where(is_advice, CLINICIAN_SHARE, 1)
    return values * relevance * np.sqrt(appraisal.salience.clip(0, 1)) * appraisal.novelty


def interview_items(doc: Doc, writer: LineWriter, appraisal: Appraisal) -> list[Item]:
    statements, pruned = writer.statements, set(doc._.pruned)
    values = _path_values(doc, writer, appraisal) * [each.turn in pruned for each in statements.all]
    kept = np.flatnonzero(values > 0)
    for indexes in np.split(kept, np.flatnonzero(np.diff(slice_numbers(len(kept)))) + 1):
        values[indexes[np.argsort(values[indexes])[-1:]]] += SLICE_VALUE
    items = [
        Item(CONTEXT, each, value, rank=(1, each.said[0]))
        for each, value in zip(statements.all, values.tolist(), strict=True)
    ]
    shown: dict[tuple[int, ...], Item] = {}
    for name, found in (doc._.phq9 or {}).items():
        statuses = set()
        # The surest evidence of each status stands for the item.
        for evidence in sorted(found["evidence"], key=lambda each: -each.get("confidence", 1)):
            statement, held = quoted(statements, evidence)
            if name == "suicide" or not statement:
                continue
            item = Item(title(doc, name), statement, 0, rank=(1, statement.said[0]))
            item = shown.setdefault(tuple(statement.said), item)
            is_own = writer.roles[statement.turn] != CLINICIAN
            item.value += is_own * sum(items[index].value for index in held)
            item.value += FINDING_VALUES[evidence["status"]] * (evidence["status"] not in statuses)
            statuses.add(evidence["status"])
            for index in held:
                items[index].value = 0
    items += shown.values()
    for item in items:
        item.words = writer.words(item.content)  # type: ignore[arg-type]
        item.value -= WORD_PRICE * item.words
    return items
