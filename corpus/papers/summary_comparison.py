"""Compares the summarizer with the systems of Gaur et al. 2021.

python -m corpus.papers.summary_comparison PIPELINE ASSETS [--split dev]
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

import talkturn
from corpus import sources
from corpus.papers import summary_measures as measures
from corpus.papers.summary_systems import (
    paper_statements,
    paper_summaries,
    semantic_scores,
    written,
)
from talkturn.phq9.semantic_score import scorers
from talkturn.transcript import get_column, turn_count

VISIT_WORDS = 400
# The paper's summaries have 103 words on average.
INTERVIEW_WORDS = 100
# A shorter pruned conversation needs no summary.
SHORTEST_INTERVIEW = 2 * INTERVIEW_WORDS


def summaries(nlp: Language, doc: Doc, focus: str, words: int) -> Iterator[tuple[str, str, float]]:
    """Each system, its summary, and the percentage of its lines that nobody said."""
    turns = set(doc._.pruned) if focus == "phq9" else range(turn_count(doc))
    statements = paper_statements(doc, turns)
    for name, lines in paper_summaries(statements, semantic_scores(doc), words).items():
        unsaid = [not any(measures.is_subsequence(line, s) for s in statements) for line in lines]
        yield name, " ".join(map(written, lines)), 100 * float(np.mean(unsaid or [False]))
    summarizer: Any = nlp.get_pipe("talkturn_summarizer")
    summarizer.focus, summarizer.words = focus, words
    ours, texts = summarizer(doc)._.summary, get_column(doc, "text")
    unsaid = []
    for line in ours:
        quoted = " ".join(re.findall(r'"([^"]*)"', line["text"]))
        cited = " ".join(texts[turn] for turn in line["turns"])
        unsaid.append(not measures.is_subsequence(_letters(quoted), _letters(cited)))
    share = 100 * float(np.mean(unsaid or [False]))
    yield "talkturn", " ".join(line["text"] for line in ours), share


def _letters(text: str) -> list[str]:
    return re.findall(r"[^\W_]", text.lower())


def pruned_text(doc: Doc) -> str:
    texts = get_column(doc, "text")
    return " ".join(texts[turn] for turn in doc._.pruned)


def evaluate(nlp: Language, assets: Path, split: str) -> dict[str, Any]:
    corpora = sources.aci_bench, sources.primock57, sources.annomi
    records = [record for read in corpora for record in read(assets) if record.split == split]
    docs = [nlp(talkturn.make_doc(nlp, record.conversation)) for record in records]
    themes = measures.Themes([pruned_text(doc) for doc in docs if doc._.pruned])
    rows: dict[str, dict[str, list[dict[str, float]]]] = defaultdict(lambda: defaultdict(list))

    def add(table: str, name: str, text: str, unsaid: float, scores: dict[str, float]) -> None:
        shape = {
            "Flesch": measures.flesch(text),
            "words": len(text.split()),
            "unsaid lines": unsaid,
        }
        rows[table][name].append(scores | shape)

    for record, doc in zip(records, docs, strict=True):
        if highlights := list(filter(str.strip, record.meta.get("highlights", ()))):
            for name, text, unsaid in summaries(nlp, doc, "visit", VISIT_WORDS):
                recall = {"highlight recall": measures.highlight_recall(text, highlights)}
                add("PriMock57 highlights", name, text, unsaid, recall)
        elif record.conversation.id.startswith("aci-bench"):
            for name, text, unsaid in summaries(nlp, doc, "visit", VISIT_WORDS):
                add(
                    "ACI-Bench notes", name, text, unsaid, measures.rouge(text, record.meta["note"])
                )
        if len((pruned := pruned_text(doc)).split()) >= SHORTEST_INTERVIEW:
            for name, text, unsaid in summaries(nlp, doc, "phq9", INTERVIEW_WORDS):
                scores = measures.rouge(text, pruned) | themes.compare(text, pruned)
                scores["similarity"] = measures.contextual_similarity(text, pruned, scorers[doc])
                add("pruned conversations", name, text, unsaid, scores)
    return {
        table: {name: _means(scores) for name, scores in systems.items()}
        for table, systems in rows.items()
    }


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    means = {key: round(float(np.mean([row[key] for row in rows])), 3) for key in rows[0]}
    return {"conversations": len(rows), **means}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("assets", type=Path)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    results = evaluate(talkturn.load(options.pipeline), options.assets, options.split)
    print(json.dumps(results, indent=1))
