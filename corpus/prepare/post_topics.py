"""Real people's questions to therapists, each as one patient's turn with a model-labelled topic."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from corpus.sources import read_rows
from talkturn.transcript import Conversation, Turn

LABELS = Path(__file__).parents[1] / "data" / "labels" / "post-topics.jsonl"


def topic_posts(assets: Path) -> Iterator[tuple[Conversation, dict[str, list[str]]]]:
    rows = read_rows(assets / "counsel-chat" / "20200325_counsel_chat.csv")
    texts = {f"counsel-chat/{row['questionID']}": row["questionText"] for row in rows}
    for entry in srsly.read_jsonl(LABELS):
        turn = Turn("Patient", " ".join(texts[entry["id"]].split()))
        yield Conversation(entry["id"], [turn]), {"topic": [entry["topic"]]}
