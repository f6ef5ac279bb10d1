"""The page of `talkturn intents --out`."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from talkturn.formulas import FORMULA_START
from talkturn.intents.analysis import Analysis
from talkturn.intents.results import Discovery
from talkturn.report.grid import Grid
from talkturn.report.intents_tables import CLUSTER_COLUMNS, cluster_rows, shortened
from talkturn.report.pages import render_page

WIDTH, HEIGHT, MARGIN = 640, 480, 16
ROLE_TERMS_SHOWN, FEATURES_SHOWN = 15, 8


def intents_page(discovery: Discovery, analysis: Analysis, *, title: str) -> str:
    points = _points(discovery, analysis)
    features = defaultdict(list)
    for role, found in analysis.features.items():
        for feature in found:
            features[role, feature.intent].append(feature.feature)
    terms = analysis.role_terms
    return render_page(
        "intents.html",
        title=title,
        data={"header": CLUSTER_COLUMNS, "rows": cluster_rows(discovery), "formula": FORMULA_START},
        styles=["intents.css"],
        scripts=["intents.js"],
        discovery=discovery,
        clustered=sum(cluster.size for cluster in discovery.clusters),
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
