"""Score intent discovery and routing: python -m corpus.evaluate.intents ASSETS PIPELINE"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from corpus.prepare.messages import Labelled, banking77, medication_questions
from talkturn.intents.component import IntentClusterer
from talkturn.intents.loading import load_clusterer
from talkturn.intents.results import Message
from talkturn.intents.scores import clustering_accuracy

LABELS_AN_INTENT, SURE = 3, 0.9


def score_discovery(clusterer: IntentClusterer, messages: list[Labelled]) -> dict[str, float]:
    texts, intents = [m.text for m in messages], [m.intent for m in messages]
    given = {"clusters": len(set(intents))}
    variants: dict[str, dict[str, Any]] = {
        "k_given": given,
        "unmasked": {**given, "mask": False},
        "lda": {**given, "method": "lda"},
        "k_chosen": {},
    }
    scores = {}
    for name, options in variants.items():
        found = clusterer.fit(texts, **options)
        scores[name] = clustering_accuracy([result["cluster"] for result in found.results], intents)
    return {**scores, "chosen_k": len(found.clusters)}


def score_routing(
    clusterer: IntentClusterer, known: list[Labelled], new: list[Labelled], strays: list[Labelled]
) -> dict[str, float | None]:
    """Label the first few messages of each intent, then route new ones. Unknown counts as wrong."""
    seen: Counter[str] = Counter()
    messages = []
    for text, intent, _ in known:
        seen[intent] += 1
        messages.append(Message(text, label=intent if seen[intent] <= LABELS_AN_INTENT else None))
    clusterer.fit(messages)
    results = clusterer.route(message.text for message in new)
    right = [result["intent"] == m.intent for result, m in zip(results, new, strict=True)]
    sure = [ok for ok, r in zip(right, results, strict=True) if (r["confidence"] or 0) >= SURE]
    return {
        "accuracy": fmean(right),
        "share_sure": len(sure) / len(new),
        "accuracy_when_sure": fmean(sure) if sure else None,
        "unknown": fmean(result["outlier"] for result in results),
        "strays_unknown": fmean(r["outlier"] for r in clusterer.route(m.text for m in strays)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("pipeline")
    parser.add_argument("--out", type=Path, help="write the scores to this JSON file too")
    options = parser.parse_args()
    clusterer = load_clusterer(options.pipeline)
    banking = [banking77(options.assets, split) for split in ("dev", "test")]
    questions = [medication_questions(split) for split in ("dev", "test")]
    sets = {"banking77": (banking, questions), "medication_questions": (questions, banking)}
    scores = {
        name: {
            "discovery": score_discovery(clusterer, test),
            "routing": score_routing(clusterer, dev, test, strays),
        }
        for name, ((dev, test), (_, strays)) in sets.items()
    }
    print(text := json.dumps(scores, indent=2))
    if options.out:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
