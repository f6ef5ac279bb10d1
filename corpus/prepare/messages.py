"""Messages with known intents, for tuning ("dev") and scoring ("test") intent discovery."""

import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import srsly

from corpus.sources import read_rows

LABELS = Path(__file__).parents[1] / "data" / "labels"
SAMPLE_SIZE = 3_000


class Labelled(NamedTuple):
    text: str
    intent: str
    role: str | None = None


def banking77(assets: Path, split: str) -> list[Labelled]:
    """One of two samples that share no query, each as evenly spread over intents as can be."""
    rows = read_rows(assets / "banking77" / "train.csv")
    random.Random(0).shuffle(rows)
    by_intent = defaultdict(list)
    for row in rows:
        by_intent[row["category"]].append(Labelled(row["text"], row["category"]))
    half = ("dev", "test").index(split)
    ranked = [pair for queries in by_intent.values() for pair in enumerate(queries[half::2])]
    sample = [query for _, query in sorted(ranked, key=lambda pair: pair[0])[:SAMPLE_SIZE]]
    random.Random(0).shuffle(sample)
    return sample


def medication_questions(split: str) -> list[Labelled]:
    """Model-written questions about a named drug, of 12 types and unbalanced."""
    rows = srsly.read_jsonl(LABELS / "medication_questions.jsonl")
    return [Labelled(row["text"], row["intent"]) for row in rows if row["split"] == split]


def clinic_messages() -> list[Labelled]:
    """Model-written messages of a hypertension programme. All of them were used in tuning."""
    return [Labelled(**row) for row in srsly.read_jsonl(LABELS / "messages.jsonl")]
