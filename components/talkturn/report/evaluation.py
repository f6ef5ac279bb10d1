"""The page that sets predicted labels beside coded ones. It holds nothing of what was said."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from talkturn.report.files import write_text
from talkturn.report.grid import Grid
from talkturn.report.pages import render_page
from talkturn.report.timeline import Run, Timeline
from talkturn.transcript import get_column

FIELDS = {"topic": "Topics", "code": "Codes"}
MAX_TIMELINES = 12
NO_LABEL = "(none)"

Pairs = Counter[tuple[str, str]]


class Comparison(NamedTuple):
    """One conversation. `lanes` has, for each label, its coded runs and its predicted runs."""

    agreement: float
    id: str
    turns: int
    lanes: dict[str, tuple[list[Run], list[Run]]]


def write_evaluation_page(
    path: str | Path,
    examples: Iterable[Example | tuple[Doc, Doc]],
    *,
    fields: Iterable[str] = tuple(FIELDS),
    title: str = "Predicted against coded",
    note: str = "",
    figures: Mapping[str, float | None] | None = None,
) -> None:
    """`examples` are Examples, or (predicted, coded) Docs. Turns with no coded label are left out.

    `note` says how the predictions were made, and `figures` are scores to show at the top.
    """
    confusions: dict[str, dict[str, Pairs]] = {field: defaultdict(Counter) for field in fields}
    comparisons: dict[str, list[Comparison]] = {field: [] for field in confusions}
    for number, example in enumerate(examples):
        predicted, coded = (example.x, example.y) if isinstance(example, Example) else example
        for field in confusions:
            gold, guesses = get_column(coded, field), get_column(predicted, field)
            roles = get_column(coded, "role") if field == "code" else [None] * len(gold)
            for role, label, guess in zip(roles, gold, guesses, strict=True):
                if label:
                    confusions[field][role or ""][label, guess or NO_LABEL] += 1
            if any(gold):
                comparisons[field].append(_compare(coded._.id or str(number), gold, guesses))
    sections = [
        {
            "name": FIELDS.get(field, field),
            "grids": {role: _confusion(pairs) for role, pairs in sorted(confusions[field].items())},
            "conversations": len(found),
            "comparisons": _spread(sorted(found, key=lambda comparison: comparison.agreement)),
        }
        for field, found in comparisons.items()
        if found
    ]
    page = render_page(
        "evaluation.html",
        title=title,
        styles=["timeline.css", "evaluation.css"],
        note=note,
        figures=figures or {},
        sections=sections,
    )
    write_text(Path(path), page)


def _compare(name: str, gold: list[str | None], guesses: list[str | None]) -> Comparison:
    timeline = Timeline(range(len(gold) + 1))
    coded, predicted = timeline.lanes(gold), timeline.lanes(guesses)
    same = [label == guess for label, guess in zip(gold, guesses, strict=True) if label]
    lanes = {label: (coded.get(label, []), predicted.get(label, [])) for label in coded | predicted}
    return Comparison(sum(same) / len(same), name, len(gold), lanes)


def _confusion(pairs: Pairs) -> Grid:
    """The commonest coded labels come first."""
    support: Counter[str] = Counter()
    for (label, guess), count in sorted(pairs.items()):
        support.update({guess: 0} | {label: count})
    return Grid.of(pairs, [label for label, _ in support.most_common()])


def _spread(ranked: list[Comparison]) -> list[Comparison]:
    """Evenly from the worst to the best, so that the choice flatters nothing."""
    places = {
        round(step * (len(ranked) - 1) / (MAX_TIMELINES - 1)) for step in range(MAX_TIMELINES)
    }
    return [ranked[place] for place in sorted(places)]
