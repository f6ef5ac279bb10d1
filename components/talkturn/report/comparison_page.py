"""The page of `talkturn compare`. Plots are laid out here, as shares of their width and height."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import Any, NamedTuple

from talkturn.mi.scores import THRESHOLDS
from talkturn.report.formatting import MISSING, number
from talkturn.report.pages import render_page
from talkturn.study.comparison import Comparison
from talkturn.study.sessions import MI_COUNT, MI_SCORE, PHQ9, TOPIC, Measure

FAMILIES = {
    MI_SCORE: ("MI scores", "the mean over conversations"),
    MI_COUNT: ("MI behaviours", "the mean count in a conversation"),
    TOPIC: ("Topics", "the mean share of a conversation's words"),
    PHQ9: ("PHQ-9 evidence", "conversations in which it is present; evidence, not a diagnosis"),
}
PLOTTED = (
    "reflection_to_question",
    "percent_mi_consistent",
    "clinician_word_share",
    "percent_change_talk",
)
SIGNIFICANCE = 0.05
MOST_DOTS, MOST_LINES = 200, 200  # For each group, and in the table over time.
WIDEST_EFFECT = 3


class Dates(NamedTuple):
    """Each session's date, and whose line it is on. `owner` says what the lines stand for."""

    dates: list[date | None]
    lines: list[str | None]
    owner: str


def shown(value: float | None, family: str, *, signed: bool = False) -> str:
    """Shares and rates are in percent, and their differences in points."""
    if value is None:
        return MISSING
    is_share = family in (TOPIC, PHQ9)
    text = f"{value * (100 if is_share else 1):{'+' * signed},.{1 if is_share else 2}f}"
    return text + "%" * (is_share and not signed)


def shown_p(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else number(p, 3)


def comparison_page(comparison: Comparison, dates: Dates | None, *, table: str) -> str:
    scores = [each for each in comparison.measures if each.name in PLOTTED]
    plotted = scores or comparison.measures[: len(PLOTTED)]
    rows = comparison.rows
    return render_page(
        "comparison.html",
        title=f"Comparison by {comparison.by}",
        styles=["comparison.css"],
        comparison=comparison,
        table=table,
        families={
            key: each for key, each in FAMILIES.items() if any(r["family"] == key for r in rows)
        },
        clear=[row for row in rows if row["p"] is not None and row["p_adjusted"] < SIGNIFICANCE],
        strips=[_strip_plot(comparison, measure) for measure in plotted],
        over_time=_over_time(comparison, plotted, dates) if dates else None,
        effect_place=lambda size: round(50 + 50 * max(-1, min(1, size / WIDEST_EFFECT)), 1),
        widest=WIDEST_EFFECT,
        shown=shown,
        shown_p=shown_p,
    )


def _scale(comparison: Comparison, measure: Measure) -> tuple[float, float]:
    values = [each.values.get(measure.name, 0) for each in comparison.study.sessions]
    top = 100 if measure.name.startswith("percent") else max(values)
    return min(0, *values), max(top, *THRESHOLDS.get(measure.name, (0,))) or 1


def _place(value: float, low: float, high: float) -> float:
    return round(100 * (value - low) / (high - low), 1) if high > low else 50


def _strip_plot(comparison: Comparison, measure: Measure) -> dict[str, Any]:
    scale, groups = _scale(comparison, measure), []
    sessions = list(zip(comparison.study.sessions, comparison.groups, strict=True))
    for name in comparison.sizes:
        found = sorted(
            (each.values[measure.name], each.id)
            for each, group in sessions
            if group == name and measure.name in each.values
        )
        dots = [
            # Neighbours are set at different heights, so that equal values can be counted.
            {"x": _place(value, *scale), "y": 20 + 37 * rank % 61, "value": value, "id": id_}
            for rank, (value, id_) in enumerate(found[:: 1 + len(found) // MOST_DOTS])
        ]
        mean = fmean(value for value, _ in found) if found else None
        groups.append({"name": name, "dots": dots, "mean": mean, "x": _place(mean or 0, *scale)})
    return {"measure": measure, "scale": scale, "groups": groups}


def _over_time(comparison: Comparison, measures: Sequence[Measure], dates: Dates) -> dict[str, Any]:
    dated = defaultdict(list)
    for session, group, day, line in zip(
        comparison.study.sessions, comparison.groups, dates.dates, dates.lines, strict=True
    ):
        if group and day and line:
            dated[line].append((day, group, session))
    days = [day for found in dated.values() for day, _, _ in found]
    if not days:
        return {}
    span = min(days).toordinal(), max(days).toordinal()
    scales = [_scale(comparison, measure) for measure in measures]

    def points(found: list[Any], name: str, scale: tuple[float, float]) -> list[dict[str, Any]]:
        by_day = defaultdict(list)
        for day, group, session in found:
            if name in session.values:
                by_day[day, group].append(session.values[name])
        means = [(*key, fmean(values)) for key, values in sorted(by_day.items())]
        return [
            {"x": _place(day.toordinal(), *span), "y": 100 - _place(mean, *scale)}
            | {"day": day, "group": list(comparison.sizes).index(group), "value": mean}
            for day, group, mean in means[:: 1 + len(means) // MOST_DOTS]
        ]

    lines = [
        {
            "name": name,
            "groups": sorted({group for _, group, _ in found}),
            "plots": [points(found, m.name, s) for m, s in zip(measures, scales, strict=True)],
        }
        for name, found in sorted(dated.items())[:MOST_LINES]
    ]
    columns = list(zip(measures, scales, strict=True))
    about = {"owner": dates.owner, "first": min(days), "last": max(days), "count": len(dated)}
    return {**about, "columns": columns, "lines": lines}
