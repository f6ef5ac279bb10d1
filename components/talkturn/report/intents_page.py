"""The page of `talkturn intents --out`."""

import hashlib
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from talkturn.intents.analysis import Analysis
from talkturn.intents.results import UNKNOWN, Discovery
from talkturn.report.grid import Grid
from talkturn.report.intents_tables import CLUSTER_COLUMNS, cluster_rows, shortened
from talkturn.report.pages import render_page

WIDTH, HEIGHT, MARGIN = 640, 480, 16
ROLE_TERMS_SHOWN, FEATURES_SHOWN = 15, 8
MOST_MESSAGES = 50_000  # Distinct ones. A browser is slow to open a page with more.


def intents_page(discovery: Discovery, analysis: Analysis, *, title: str, rerun: str = "") -> str:
    """`rerun` is the command that takes the downloaded names."""
    points, rows = _points(discovery, analysis), cluster_rows(discovery)
    intents = Counter[str]()
    for sizes in discovery.intent_sizes:
        intents.update(sizes)
    messages = _messages(discovery, analysis, list(intents))
    features = defaultdict(list)
    for role, found in analysis.features.items():
        for feature in found:
            features[role, feature.intent].append(feature.feature)
    terms = analysis.role_terms
    return render_page(
        "intents.html",
        title=title,
        data={
            # The browser keeps typed names under it, so they never land on other clusters.
            "key": hashlib.sha256(repr(rows).encode(errors="replace")).hexdigest()[:32],
            "header": CLUSTER_COLUMNS,
            "rows": rows,
            "reserved": UNKNOWN,
            "intents": list(intents),
            "messages": messages[:MOST_MESSAGES],
            "total": intents.total(),
        },
        styles=["intents.css"],
        scripts=["intents.js"],
        discovery=discovery,
        labelled=discovery.is_labelled,
        intents=intents,
        unlisted=sum(count for _, count, *_ in messages[MOST_MESSAGES:]),
        rerun=rerun,
        removed=Counter(result["removed"] for result in discovery.results),
        outliers=sum(bool(result["outlier"]) for result in discovery.results),
        several=sum(bool(result["secondary"]) for result in discovery.results),
        size=(WIDTH, HEIGHT),
        points=points,
        markers=_markers(points),
        features={key: found[:FEATURES_SHOWN] for key, found in features.items()},
        patient_terms=[term for term in terms[:ROLE_TERMS_SHOWN] if term.coefficient > 0],
        provider_terms=[term for term in terms[::-1][:ROLE_TERMS_SHOWN] if term.coefficient < 0],
        scores=analysis.scores,
        crossing=_labels_by_cluster(discovery),
        shortened=shortened,
    )


def _messages(discovery: Discovery, analysis: Analysis, intents: list[str]) -> list[list[Any]]:
    """Each distinct message with its count, cluster, intent and point on the map, if it has one.

    Masking folds several messages into one point, and each of them can be searched for.
    """
    numbers = {row: number for number, row in enumerate(analysis.places)}
    point = {row: numbers.get(rows[0]) for rows in discovery.wordings for row in rows}
    places = {name: place for place, name in enumerate(intents)}
    counts = Counter(
        (message.text, result["cluster"], places[result["intent"]], point.get(row))
        for row, (message, result) in enumerate(
            zip(discovery.messages, discovery.results, strict=True)
        )
        if not result["removed"]
    )
    ranked = sorted(counts.items(), key=lambda item: (item[0][-1] is None, -item[1]))
    return [[text, count, *rest] for (text, *rest), count in ranked]


def _points(discovery: Discovery, analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "x": round(MARGIN + x * (WIDTH - 2 * MARGIN)),
            "y": round(MARGIN + y * (HEIGHT - 2 * MARGIN)),
            "cluster": discovery.results[row]["cluster"],
            "text": shortened(discovery.messages[row].text),
        }
        for row, (x, y) in analysis.places.items()
    ]


def _markers(points: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each cluster's number stands on its most central point, so that no colour stands alone."""
    members = defaultdict(list)
    for point in points:
        members[point["cluster"]].append(point)
    markers = []
    for group in members.values():
        places = np.array([(point["x"], point["y"]) for point in group])
        markers.append(group[np.linalg.norm(places[:, None] - places, axis=2).sum(axis=1).argmin()])
    return markers


def _labels_by_cluster(discovery: Discovery) -> Grid:
    pairs = zip(discovery.results, discovery.messages, strict=True)
    tally = Counter(
        (result["cluster"], message.label)
        for result, message in pairs
        if message.label and not result["removed"]
    )
    return Grid.of(tally)
