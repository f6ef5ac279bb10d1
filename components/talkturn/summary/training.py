"""Learns salience from a file of conversations with their notes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from sklearn.linear_model import Ridge
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

from talkturn.dialogue import read, stem
from talkturn.errors import InputError
from talkturn.features.ngrams import KeyRows
from talkturn.learning.linear import LinearModel
from talkturn.summary.salience import Salience
from talkturn.summary.statement_features import StatementFeatures
from talkturn.summary.statements import Statements
from talkturn.transcript import Conversation, Turn, get_column, make_doc

SHAPE = '{"turns": [{"speaker": ..., "text": ...}], "note": {section: text}}'
# The mean overlap of a visit's words with a note in full sentences: a salience of 1.
USUAL_OVERLAP = 0.19
# A note in shorthand overlaps less than this. It is scaled up, and counts for less.
TERSE_OVERLAP, TERSE_WEIGHT = 0.09, 0.35
EXCERPT_WEIGHT = 0.15


def fit_salience(nlp: Language, path: Path, sections: list[str] | None = None) -> Salience:
    """`sections` gives their order. Those that it lacks follow as the notes first name them."""
    records = [record for record in _read(path) if record[1]]
    if not records:
        raise InputError(path, "no conversation has a note")
    order = list(
        dict.fromkeys([*(sections or []), *(name for _, note, _ in records for name in note)])
    )
    ngrams, dense, targets, weights = [], [], [], []
    for turns, note, is_excerpt in records:
        doc = make_doc(nlp, Conversation("", turns))
        if not len(read(doc).words) or not (statements := Statements(read(doc))).all:
            continue
        features = StatementFeatures([statements], [get_column(doc, "role")])
        said: list[list[str]] = [[] for _ in statements.all]
        for at, row in zip(features.words.keys.tolist(), features.words.rows.tolist(), strict=True):
            said[row].append(statements.words.stems[at])
        values, weight = _targets(said, note, order, is_excerpt)
        ngrams.append(features.ngrams)
        dense.append(features.dense(nlp.vocab.vectors))
        targets.append(values)
        weights.append(features.lengths * weight)
    if not ngrams:
        raise InputError(path, "nothing is said in the conversations that have a note")
    model = LinearModel.fit(
        Ridge(alpha=20, solver="lsqr", tol=1e-4),
        KeyRows.stack(ngrams),
        np.vstack(dense),
        np.vstack(targets),
        sample_weight=np.concatenate(weights),
    )
    return Salience(order, model)


def _overlaps(said: list[list[str]], note: str) -> np.ndarray:
    """Shares of each statement's word pairs, content words, and words not said too often."""
    written = list(map(stem, re.findall(r"[^\W_]+", note)))
    words, pairs = Counter(written), set(pairwise(written))
    spoken = Counter(root for stems in said for root in stems)
    found = [
        (
            sum(pair in pairs for pair in pairwise(stems)),
            sum(root in words and len(root) > 3 and root not in STOP_WORDS for root in stems),
            sum(min(1, 1.5 * words[root] / spoken[root]) for root in stems),
        )
        for stems in said
    ]
    return np.array(found) / np.array([[len(stems) + 1] for stems in said])


def _targets(
    said: list[list[str]], note: dict[str, str], sections: list[str], is_excerpt: bool
) -> tuple[np.ndarray, float]:
    """Each statement's salience and its shares among the sections, and the example's weight."""
    overlap = _overlaps(said, " ".join(note.values())) @ [0.5, 0.15, 0.35]
    mean = np.average(overlap, weights=[len(stems) + 1 for stems in said])
    salience, weight = overlap / USUAL_OVERLAP, EXCERPT_WEIGHT if is_excerpt else 1
    if mean < TERSE_OVERLAP and not is_excerpt:
        salience, weight = overlap / max(mean, 0.01), TERSE_WEIGHT
    matches = np.zeros((len(said), len(sections)))
    for name, text in note.items():
        matches[:, sections.index(name)] = _overlaps(said, text)[:, :2].sum(axis=1)
        # A long section matches more by chance.
        matches[:, sections.index(name)] /= (len(text) + 100) ** 0.15
    shares = matches**4 / ((matches**4).sum(axis=1, keepdims=True) + 1e-9)
    return np.column_stack([salience, shares * np.minimum(salience, 1)[:, None]]), weight


def _read(path: Path) -> Iterator[tuple[list[Turn], dict[str, str], bool]]:
    if not path.is_file():
        raise InputError(path, "there is no such file of notes")
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            record: Any = srsly.json_loads(line)
            turns = [
                Turn(t["speaker"], t["text"].strip(), role=t.get("role")) for t in record["turns"]
            ]
            note = {name: text.strip() for name, text in record.get("note", {}).items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(path, f"each line must be JSON like {SHAPE}", number) from None
        yield turns, note, bool(record.get("excerpt"))
