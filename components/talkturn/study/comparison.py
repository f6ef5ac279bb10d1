"""Comparing a study's groups of conversations, measure by measure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.readers.tables import name_key
from talkturn.report.formatting import counted
from talkturn.study.differences import Sample, compare_means, compare_rates, holm
from talkturn.study.sessions import PHQ9, Measure, Study
from talkturn.typed_labels import listed

MOST_GROUPS = 50
USUAL_REFERENCES = (
    *("control", "usual_care", "tau", "treatment_as_usual", "waitlist", "placebo", "untrained"),
    *("baseline", "pre", "before", "no", "false"),
)

Row = dict[str, Any]


@dataclass
class Comparison:
    """`groups` and `clusters` have a value for each of the study's sessions.

    A session whose group is None is left out. `sizes` has the reference first.
    """

    study: Study
    by: str
    cluster: str | None
    groups: list[str | None]
    clusters: list[str | None] | None
    sizes: dict[str, int]
    measures: list[Measure]
    rows: list[Row]

    @property
    def reference(self) -> str:
        return next(iter(self.sizes))

    @property
    def method(self) -> str:
        """In sentences that a paper can use."""
        tests = sum(row["p"] is not None for row in self.rows)
        how = (
            "Means were compared by Welch's t-test, and rates by Fisher's exact test with "
            "Newcombe's interval. Conversations were taken to be independent."
        )
        if self.clusters:
            count = len({c for c, group in zip(self.clusters, self.groups, strict=True) if group})
            how = (
                f"Standard errors come from a jackknife that resamples the {count:,} clusters of "
                f"'{self.cluster}' whole, leaving out one at a time, with t-based tests."
            )
        return (
            f"Each group of '{self.by}' was compared with '{self.reference}'. {how} Intervals are "
            "95%. Effect sizes are Hedges' g for means and Cohen's h for rates. P-values were "
            f"corrected by Holm's method for {counted(tests, 'test')}; intervals were not."
        )


def compare_groups(
    study: Study,
    by: str,
    *,
    reference: str | None = None,
    cluster: str | None = None,
    measures: Sequence[str] = (),
) -> Comparison:
    """Each group of the metadata column `by` against the reference, a row for each measure."""
    groups, clusters = study.column(by), study.column(cluster) if cluster else None
    if clusters:
        groups = [group if own else None for group, own in zip(groups, clusters, strict=True)]
    sizes = _group_sizes(groups, by, reference)
    numbers = np.unique([each or "" for each in clusters or ()], return_inverse=True)[1]
    members = {name: np.array([group == name for group in groups]) for name in sizes}
    first, *others = sizes
    chosen, rows = study.choose(measures), []
    if not chosen:
        raise TalkturnError("The results have no MI scores, topics or PHQ-9 evidence to compare.")
    for measure in chosen:
        values = np.array([each.values.get(measure.name, np.nan) for each in study.sessions])
        kept = {name: mask & ~np.isnan(values) for name, mask in members.items()}
        samples = {n: Sample(values[k], numbers[k] if clusters else None) for n, k in kept.items()}
        compare = compare_rates if measure.family == PHQ9 else compare_means
        rows += [
            {
                "family": measure.family,
                "measure": measure.name,
                "label": measure.label,
                "group": name,
                **_described(samples[name]),
                "reference": first,
                **{f"reference_{key}": n for key, n in _described(samples[first]).items()},
                "effect_size_type": "cohen_h" if measure.family == PHQ9 else "hedges_g",
                **compare(samples[name], samples[first])._asdict(),
            }
            for name in others
        ]
    for row, corrected in zip(rows, holm([row["p"] for row in rows]), strict=True):
        row["p_adjusted"] = corrected
    return Comparison(study, by, cluster, groups, clusters, sizes, chosen, rows)


def _group_sizes(groups: list[str | None], by: str, reference: str | None) -> dict[str, int]:
    sizes = Counter(filter(None, groups))
    if not 2 <= len(sizes) <= MOST_GROUPS:
        raise TalkturnError(f"'{by}' must have 2 to {MOST_GROUPS} values. It has {len(sizes):,}.")
    names = sorted(sizes, key=str.casefold)
    if reference is None:
        usual = set(map(name_key, USUAL_REFERENCES))
        first = next((name for name in names if name_key(name) in usual), names[0])
    elif not (first := next((n for n in names if n.casefold() == reference.casefold()), "")):
        raise TalkturnError(f"'{by}' has no value '{reference}'. It has: {listed(names)}.")
    return {name: sizes[name] for name in (first, *names)}


def _described(sample: Sample) -> Row:
    values, clusters = sample
    return {
        "n": len(values),
        "clusters": None if clusters is None else len(set(clusters.tolist())),
        "mean": float(values.mean()) if len(values) else None,
        "sd": float(values.std(ddof=1)) if len(values) > 1 else None,
    }
