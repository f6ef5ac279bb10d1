"""The page that sets predicted labels beside coded ones. It holds nothing of what was said."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from talkturn.report import scores
from talkturn.report.files import write_text
from talkturn.report.grid import Grid
from talkturn.report.pages import render_page
from talkturn.report.scores import Labelled
from talkturn.report.timeline import Run, Timeline

TITLES = {"topic": "Topics", "code": "Codes", "behaviour": "Behaviours"}
MAX_TIMELINES = 12


class Comparison(NamedTuple):
    """One conversation. `lanes` has, for each label, its coded runs and its predicted runs."""

    agreement: float
    id: str
    size: int
    lanes: dict[str, tuple[list[Run], list[Run]]]


def write_evaluation_page(
    path: str | Path,
    examples: Iterable[Example | tuple[Doc, Doc]],
    *,
    fields: Iterable[str] = ("topic", "code"),
    title: str = "Predicted against coded",
    note: str = "",
    source: str = "",
) -> None:
    """`examples` are Examples, or (predicted, coded) Docs. What has no coded label is left out.

    `note` says how the predictions were made, and `source` names the table and column of labels.
    """
    pairs = [(each.x, each.y) if isinstance(each, Example) else each for each in examples]
    sections = [_section(pairs, field) for field in fields]
    page = render_page(
        "evaluation.html",
        title=title,
        styles=["timeline.css", "evaluation.css"],
        note=note,
        source=source,
        rare=scores.RARE_TURNS,
        sections=[section for section in sections if section["scores"]],
    )
    write_text(Path(path), page)


def _section(pairs: Sequence[tuple[Doc, Doc]], field: str) -> dict[str, Any]:
    conversations = [scores.labelled_rows(pair, field) for pair in pairs]
    groups = scores.by_role([row for rows in conversations for row in rows if row.coded])
    comparisons = [
        _compare(coded._.id or str(number), rows)
        for number, ((_, coded), rows) in enumerate(zip(pairs, conversations, strict=True))
        if any(row.coded for row in rows)
    ]
    return {
        "name": TITLES.get(field, field),
        "field": field,
        "unit": "utterance" if field == "behaviour" else "turn",
        "scores": scores.role_scores(pairs, field),
        "grids": {role: _confusion(groups[role]) for role in scores.detailed_roles(groups, field)},
        "conversations": len(comparisons),
        "comparisons": _spread(sorted(comparisons, key=lambda each: each.agreement)),
    }


def _compare(name: str, rows: list[Labelled]) -> Comparison:
    timeline = Timeline(range(len(rows) + 1))
    coded = timeline.lanes([row.coded for row in rows])
    predicted = timeline.lanes([row.predicted if row.coded else None for row in rows])
    same = [row.coded == row.predicted for row in rows if row.coded]
    lanes = {label: (coded.get(label, []), predicted.get(label, [])) for label in coded | predicted}
    return Comparison(sum(same) / len(same), name, len(same), lanes)


def _confusion(rows: list[Labelled]) -> Grid:
    """The commonest coded labels come first."""
    pairs = Counter((str(row.coded), row.predicted or scores.NO_LABEL) for row in rows)
    support: Counter[str] = Counter()
    for (label, guess), count in sorted(pairs.items()):
        support.update({guess: 0} | {label: count})
    return Grid.of(pairs, [label for label, _ in support.most_common()])


def _spread(ranked: list[Comparison]) -> list[Comparison]:
    """Evenly from the worst to the best, so that the choice flatters nothing."""
    places = {
        round(step * (len(ranked) - 1) / (MAX_TIMELINES - 1)) for step in range(MAX_TIMELINES)
    }
    return [ranked[place] for place in sorted(places)] if ranked else []
