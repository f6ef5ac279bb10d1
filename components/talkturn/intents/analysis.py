"""What the page and the tables tell of a discovery, beyond its clusters."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from talkturn.intents.pretrained import Pretrained
from talkturn.intents.results import Discovery
from talkturn.intents.scores import IntentScore, majority_scores
from talkturn.intents.sublanguage import Feature, RoleTerm, role_terms, sublanguage
from talkturn.transcript import CLINICIAN, PATIENT

MAP_POINTS, SUBLANGUAGE_MESSAGES = 1_200, 10_000


@dataclass(frozen=True)
class Analysis:
    """`features` and `scores` are keyed by role. `places` maps a row to its x and y in 0 to 1."""

    features: dict[str | None, list[Feature]]
    scores: dict[str | None, list[IntentScore]]
    role_terms: list[RoleTerm]
    places: dict[int, tuple[float, float]]


def analyse(discovery: Discovery, pretrained: Pretrained) -> Analysis:
    features = {}
    for role, rows in _rows_by_role(discovery).items():
        rows = _thinned(rows, SUBLANGUAGE_MESSAGES)
        intents = [discovery.results[row]["intent"] for row in rows]
        texts = [discovery.cleaned[row] for row in rows]
        features[role] = sublanguage(texts, intents, pretrained.tag)
    sent = list(zip(discovery.cleaned, discovery.messages, strict=True))
    patients, providers = (
        [text for text, message in sent if text and message.role == role]
        for role in (PATIENT, CLINICIAN)
    )
    terms = role_terms(patients, providers) if patients and providers else []
    return Analysis(features, label_scores(discovery), terms, map_places(discovery))


def label_scores(discovery: Discovery) -> dict[str | None, list[IntentScore]]:
    """The majority-intent scores of each role that has labelled messages."""
    scores = {}
    for role, rows in _rows_by_role(discovery).items():
        if labels := {row: label for row in rows if (label := discovery.messages[row].label)}:
            clusters = [discovery.results[row]["cluster"] for row in labels]
            scores[role] = majority_scores(clusters, list(labels.values()))
    return scores


def map_places(discovery: Discovery) -> dict[int, tuple[float, float]]:
    """t-SNE of the sample. Too few messages to need a map get none."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    sample = discovery.sample
    shown = _thinned(list(range(len(sample))), MAP_POINTS)
    vectors = discovery.vectors[shown]
    if len(np.unique(vectors, axis=0)) < 8:
        return {}
    reduced = PCA(min(50, len(shown) - 1), random_state=0).fit_transform(vectors)
    perplexity = min(25, len(shown) / 4)
    tsne = TSNE(perplexity=perplexity, metric="cosine", max_iter=500, angle=0.7, random_state=0)
    points = tsne.fit_transform(reduced)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-6)
    return {sample[at]: (x, y) for at, (x, y) in zip(shown, points.tolist(), strict=True)}


def _rows_by_role(discovery: Discovery) -> dict[str | None, list[int]]:
    """By the role of the message's cluster, less the messages that were removed."""
    rows = defaultdict(list)
    for row, result in enumerate(discovery.results):
        if not result["removed"]:
            rows[discovery.clusters[result["cluster"]].role].append(row)
    return {cluster.role: rows[cluster.role] for cluster in discovery.clusters}


def _thinned(items: list[int], most: int) -> list[int]:
    chosen = np.sort(np.random.default_rng(0).permutation(len(items))[:most])
    return [items[index] for index in chosen]
