"""Scores `talkturn_medications` on labelled cases.

python -m corpus.evaluate_medications PIPELINE [--errors]
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import talkturn

LABELS = Path(__file__).parent / "labels"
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
    right = total = 0
    for case, found in zip(cases, predicted, strict=True):
        expected, given = facts(case["medications"], field), facts(found, field)
        right += (expected & given).total()
        total += expected.total() + given.total()
    return round(2 * right / total, 3) if total else None


def report(cases: list[Case], find: Callable[[str], list[Case]], *, errors: bool) -> dict[str, Any]:
    predicted = [find(case["text"]) for case in cases]
    for case, found in zip(cases, predicted, strict=True) if errors else ():
        for field in FIELDS:
            expected, given = facts(case["medications"], field), facts(found, field)
            if expected != given:
                print(f"{case['text']}\n  {field}: {[*expected - given]} -> {[*given - expected]}")
                if field == "drug":
                    break
    counts = {"cases": len(cases), "mentions": sum(len(case["medications"]) for case in cases)}
    return counts | {field: f1(cases, predicted, field) for field in FIELDS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--errors", action="store_true", help="show development errors only")
    options = parser.parse_args()
    finder = talkturn.load(options.pipeline).get_pipe("talkturn_medications").finder  # type: ignore[attr-defined]
    for name, cases in case_sets().items():
        if name == "development" or not options.errors:
            print(name, json.dumps(report(cases, finder.medications, errors=options.errors)))


if __name__ == "__main__":
    main()
