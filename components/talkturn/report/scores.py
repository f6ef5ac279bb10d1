"""The scores of one labelling task, as lines of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from talkturn.report.formatting import number, printable

HEADLINES = {"acc": "accuracy", "macro_f": "macro-F1", "kappa": "kappa"}
RARE_TURNS = 10


def score_lines(scores: Mapping[str, Any]) -> Iterator[str]:
    """`scores` are those of `learning.scores.label_scores`."""
    yield ", ".join(f"{title} {number(scores[name], 3)}" for name, title in HEADLINES.items())
    per_label = {printable(label): each for label, each in scores["per_type"].items()}
    width = max(map(len, ["label", *per_label]))
    yield f"\n{'label':<{width}}{'turns':>8}{'precision':>11}{'recall':>11}{'F1':>11}"
    for label, each in sorted(per_label.items(), key=lambda item: -item[1]["n"]):
        figures = "".join(f"{number(each[name], 2):>11}" for name in "prf")
        remark = "  too few turns to judge" if each["n"] < RARE_TURNS else ""
        yield f"{label:<{width}}{each['n']:>8}{figures}{remark}"
    yield ""
