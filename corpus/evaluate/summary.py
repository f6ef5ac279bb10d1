"""Scores the `visit` summary against what clinicians wrote of the same visits.

python -m corpus.evaluate.summary PIPELINE ASSETS [--split dev]
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

import talkturn
from corpus import sources
from corpus.evaluate.facts import simord
from talkturn.dialogue import stem

OPENING_WORDS = 40
CHIEF_COMPLAINT = re.compile(r"^(?:CHIEF COMPLAINT|CC:)\s+(.+)", re.MULTILINE)
# Finding one of these does not show that a phrase is there.
GENERAL = frozenset(
    map(
        stem,
        [
            "hx",
            "follow",
            "followup",
            "evaluation",
            "feel",
            "feeling",
            "having",
            "bad",
            "ve",
            "don",
            "problem",
            "patient",
            "new",
            "right",
            "left",
        ],
    )
)
_rouge = RougeScorer(["rouge1", "rouge2"], use_stemmer=False)


def content(text: str) -> set[str]:
    words = re.findall(r"[a-z][a-z0-9]+", text.lower())
    return {stem(word) for word in words if word not in STOP_WORDS} - GENERAL


def holds(summary: str, phrase: str, said: str) -> bool | None:
    """Whether the summary has half of the phrase's spoken words; None if none was spoken."""
    wanted = content(phrase) & content(said)
    return 2 * len(wanted & content(summary)) >= len(wanted) if wanted else None


def score(record: sources.Record, summary: str, orders: list[str]) -> dict[str, list[float | None]]:
    said, meta = " ".join(turn.text for turn in record.conversation.turns), record.meta
    stated = CHIEF_COMPLAINT.search(meta["note"])
    complaint = meta.get("presenting_complaint") or (stated[1] if stated else "")
    opening = " ".join(summary.split()[:OPENING_WORDS])
    scores: dict[str, list[float | None]] = {
        "complaint in the first 40 words": [holds(opening, complaint, said)],
        "orders": [holds(summary, order, said) for order in orders],
        "highlights": [holds(summary, each, said) for each in meta.get("highlights", ())],
        "words": [len(summary.split())],
    }
    if record.conversation.id.startswith("aci-bench"):
        for name, found in _rouge.score(meta["note"], summary).items():
            scores[f"ROUGE-{name[-1]}"] = [100 * found.fmeasure]
    return scores


def evaluate(nlp: Language, assets: Path, split: str) -> dict[str, dict[str, float]]:
    orders = simord(assets, "dev") | simord(assets, "test")
    scores: dict[str, list[float]] = defaultdict(list)
    for record in (*sources.aci_bench(assets), *sources.primock57(assets)):
        if record.split == split:
            doc = nlp(talkturn.make_doc(nlp, record.conversation))
            summary = " ".join(line["text"] for line in doc._.summary)
            ordered = [order["name"] for order in orders.get(record.conversation.id, ())]
            for name, values in score(record, summary, ordered).items():
                scores[name] += [value for value in values if value is not None]
    return {
        name: {"mean": round(float(np.mean(values)), 3), "count": len(values)}
        for name, values in scores.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("assets", type=Path)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    results = evaluate(talkturn.load(options.pipeline), options.assets, options.split)
    print(json.dumps(results, indent=1))
