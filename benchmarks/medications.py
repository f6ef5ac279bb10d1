"""Drug finding beside drug-named-entity-recognition: python -m benchmarks.medications PIPELINE"""

import argparse
import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import talkturn
from corpus.evaluate.medications import Case, case_sets, conversations, f1
from talkturn.errors import import_extra
from talkturn.loading import pipeline_path
from talkturn.medications.component import FACTORY, Medications

Find = Callable[[str], list[Case]]
# Start-up ends when this is done, as talkturn compiles its rules on first use.
FIRST_TEXT = "I take lisinipril 10 mg daily."


def load_ours(pipeline: str) -> Find:
    return Medications(FACTORY).from_disk(pipeline_path(pipeline) / FACTORY).finder.medications


def load_peer() -> Find:
    """With its default, exact matching. It needs words, so a pattern splits them."""
    peer = import_extra("drug_named_entity_recognition", extra="vocabulary")

    def find(text: str) -> list[Case]:
        words = re.findall(r"\w+(?:-\w+)*", text)
        return [
            {"drug": " ".join(words[start:end]), "ingredient": facts.get("name")}
            for facts, start, end in peer.find_drugs(words)
        ]

    return find


def measure(load: Callable[[], Find], turns: list[str]) -> dict[str, Any]:
    start = time.process_time()
    find = load()
    loaded = time.process_time()
    find(FIRST_TEXT)
    ready = time.process_time()
    for text in turns:
        find(text)
    seconds = time.process_time() - ready
    cases = case_sets()["held out"]
    predicted = [find(case["text"]) for case in cases]
    return {
        "load_ms": round(1e3 * (loaded - start)),
        "first_text_ms": round(1e3 * (ready - loaded)),
        "microseconds_a_word": round(1e6 * seconds / sum(len(text.split()) for text in turns), 2),
        **{f"{field}_f1": f1(cases, predicted, field) for field in ("drug", "ingredient")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", nargs="?", default="sm")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    options = parser.parse_args()
    talkturn.blank()  # spaCy's own start-up is not counted.
    turns = [turn.text for each in conversations(options.assets) for turn in each.turns]
    results = {
        "talkturn": measure(lambda: load_ours(options.pipeline), turns),
        "drug-named-entity-recognition": measure(load_peer, turns),
    }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
