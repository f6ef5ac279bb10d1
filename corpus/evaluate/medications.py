"""Scores `talkturn_medications` on written cases, and on mentions in the test conversations.

python -m corpus.evaluate.medications PIPELINE [--assets DIR] [--errors]
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

import talkturn
from corpus import sources
from talkturn.learning.scores import precision_recall_f, ratio
from talkturn.transcript import Conversation, Turn, get_column, make_doc

LABELS = Path(__file__).parents[1] / "data" / "labels"
FIELDS = ("drug", "ingredient", "strength", "frequency", "route", "duration", "status")

Case = dict[str, Any]


def read_cases(name: str) -> list[Case]:
    lines = (LABELS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def case_sets() -> dict[str, list[Case]]:
    """The rules were written from the odd lines of medications.jsonl; the even are held out."""
    cases = read_cases("medications")
    return {"development": cases[::2] + read_cases("medications-dev"), "held out": cases[1::2]}


def facts(medications: Sequence[Case], field: str) -> Counter[tuple[str, str]]:
    """A value is right only if it has exactly the labelled words, and belongs to the right drug."""
    return Counter(
        (each["drug"].lower(), each[field].lower()) for each in medications if each.get(field)
    )


def f1(cases: Sequence[Case], predicted: Sequence[Sequence[Case]], field: str) -> float | None:
    hits = given_count = expected_count = 0
    for case, found in zip(cases, predicted, strict=True):
        expected, given = facts(case["medications"], field), facts(found, field)
        hits += (expected & given).total()
        given_count += given.total()
        expected_count += expected.total()
    return precision_recall_f(hits, given_count, expected_count)["f"]


def medications_of(nlp: Language, conversation: Conversation) -> list[list[Case]]:
    return get_column(nlp(make_doc(nlp, conversation)), "medications")


def predict(nlp: Language, cases: Sequence[Case]) -> list[list[Case]]:
    return [medications_of(nlp, Conversation("", [Turn(None, case["text"])]))[0] for case in cases]


def case_scores(nlp: Language, cases: list[Case]) -> dict[str, Any]:
    predicted = predict(nlp, cases)
    counts = {"cases": len(cases), "mentions": sum(len(case["medications"]) for case in cases)}
    return counts | {field: f1(cases, predicted, field) for field in FIELDS}


def conversations(assets: Path) -> list[Conversation]:
    corpora = (sources.aci_bench, sources.primock57, sources.annomi, sources.mts_dialog)
    return [record.conversation for read in corpora for record in read(assets)]


def dialogue_scores(nlp: Language, assets: Path) -> dict[str, Any]:
    """A sample of the mentions that were found, so it says nothing of those that were missed.

    A status of null marks a mention that is no drug.
    """
    labels = read_cases("medications-dialogue")
    wanted = {label["id"] for label in labels}
    found = {
        (conversation.id, turn, each["start"]): each["status"]
        for conversation in conversations(assets)
        if conversation.id in wanted
        for turn, medications in enumerate(medications_of(nlp, conversation))
        for each in medications
    }
    pairs = [
        (each["status"], found.get((each["id"], each["turn"], each["start"]))) for each in labels
    ]
    kept = [gold for gold, given in pairs if given]
    drugs = [(gold, given) for gold, given in pairs if gold]
    return {
        "mentions": len(labels),
        "drug_precision": ratio(sum(map(bool, kept)), len(kept)),
        "status_accuracy": ratio(sum(gold == given for gold, given in drugs), len(drugs)),
        "left_unclear": ratio(sum(given == "unclear" for _, given in drugs), len(drugs)),
        "always_taking_accuracy": ratio(sum(gold == "taking" for gold, _ in drugs), len(drugs)),
    }


def print_errors(nlp: Language, cases: list[Case]) -> None:
    for case, found in zip(cases, predict(nlp, cases), strict=True):
        for field in FIELDS:
            expected, given = facts(case["medications"], field), facts(found, field)
            if expected != given:
                print(f"{case['text']}\n  {field}: {[*expected - given]} -> {[*given - expected]}")
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--assets", type=Path, help="also score the test conversations")
    parser.add_argument("--errors", action="store_true", help="only list the development errors")
    options = parser.parse_args()
    nlp = talkturn.load(options.pipeline)
    if options.errors:
        print_errors(nlp, case_sets()["development"])
        return
    scores = {name: case_scores(nlp, cases) for name, cases in case_sets().items()}
    if options.assets:
        scores["conversations"] = dialogue_scores(nlp, options.assets)
    print(json.dumps(scores, indent=2))


if __name__ == "__main__":
    main()
