"""The summarizer against sumy's LexRank, on ACI-Bench's test visits at 400 words.

python -m benchmarks.summary PIPELINE ASSETS
"""

import argparse
import json
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

import talkturn
from corpus.papers.summary_measures import rouge
from corpus.sources import aci_bench
from talkturn import Conversation

WORDS = 400
ROUNDS = 3


class WordTokenizer:
    """sumy's own needs NLTK data from the network, and is slower."""

    to_words = staticmethod(re.compile(r"[A-Za-z][A-Za-z'-]*").findall)


def lexrank(conversation: Conversation) -> str:
    texts = [part for turn in conversation.turns for part in re.split(r"(?<=[.?!]) ", turn.text)]
    sentences = [Sentence(text, WordTokenizer()) for text in texts]
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def within_budget(ranked: list[Any]) -> list[Any]:
        kept, room = [], WORDS
        for entry in ranked:
            if (length := len(str(entry.sentence).split())) <= room:
                kept.append(entry)
                room -= length
        return kept

    return " ".join(
        map(str, summarizer(ObjectDocumentModel([Paragraph(sentences)]), within_budget))
    )


def summarize(nlp: Language, conversation: Conversation) -> str:
    return " ".join(line["text"] for line in nlp(talkturn.make_doc(nlp, conversation))._.summary)


def measure(system: Callable[[Conversation], str], assets: Path) -> dict[str, float]:
    """Text in, summary out. The time is the least of several rounds, in CPU seconds."""
    records = [record for record in aci_bench(assets) if record.split == "test"]
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        summaries = [system(record.conversation) for record in records]
        seconds.append(time.process_time() - start)
    scores = [rouge(text, r.meta["note"]) for text, r in zip(summaries, records, strict=True)]
    means = {key: round(float(np.mean([row[key] for row in scores])), 1) for key in scores[0]}
    return means | {"ms a visit": round(1000 * min(seconds) / len(records), 1)}


def compare(pipeline: str, assets: Path) -> dict[str, dict[str, float]]:
    nlp = talkturn.load(pipeline)
    results = {"sumy LexRank": measure(lexrank, assets)}
    results["whole pipeline"] = measure(partial(summarize, nlp), assets)
    with nlp.select_pipes(enable=["talkturn_summarizer"]):
        results["tokenizer and summarizer"] = measure(partial(summarize, nlp), assets)
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("assets", type=Path)
    options = parser.parse_args()
    print(json.dumps(compare(options.pipeline, options.assets), indent=1))
