"""Intent discovery from end to end: clean, mask, cluster a sample, and place the rest."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.intents import pretrained as sources
from talkturn.intents.cleaning import Cleaner
from talkturn.intents.masking import DRUG
from talkturn.intents.model import CHUNK, IntentModel
from talkturn.intents.naming import describe_clusters
from talkturn.intents.pretrained import Pretrained
from talkturn.intents.results import Cluster, Discovery, Message, Progress
from talkturn.intents.role_model import LDA, METHODS, RoleModel
from talkturn.intents.router import Router, no_intent, secondary_of
from talkturn.intents.sampling import Counts, Wording, draw_sample, group_wordings, share_clusters
from talkturn.intents.space import Observed, Space

MOSTLY, CHECKED_TEXTS = 0.6, 500


def discover(
    messages: Sequence[Message],
    pretrained: Pretrained,
    *,
    counts: Counts,
    method: str,
    cleaner: Cleaner,
    mask: bool,
    names: Mapping[int, str],
    progress: Progress,
) -> tuple[Discovery, IntentModel]:
    if method not in METHODS:
        raise TalkturnError(f"The method must be {' or '.join(METHODS)}.")
    cleaned = [cleaner.clean(message.text) for message in messages]
    kept = {row: text for row, (text, removed) in enumerate(cleaned) if not removed}
    if not kept:
        raise TalkturnError("There is nothing to cluster: every message is empty or automatic.")
    distinct = sorted(set(kept.values()))
    masking = (
        _choose_masking(distinct, pretrained) if mask and method != LDA else sources.MASK_NOTHING
    )
    masked = _mask_each(distinct, pretrained.masker(masking), progress)
    groups = group_wordings(messages, {row: masked[text] for row, text in kept.items()}, counts)
    samples, rests = zip(*map(draw_sample, groups.values()), strict=True)
    shares = share_clusters(counts, dict(zip(groups, map(len, samples), strict=True)))

    sampled = [wording for sample in samples for wording in sample]
    observed = _observe_each(sampled, pretrained, progress)
    space = Space.fit(observed)
    vectors = space.embed(observed)
    blocks = np.split(vectors, np.cumsum([len(sample) for sample in samples])[:-1])
    models = []
    for sample, block, count in zip(samples, blocks, shares.values(), strict=True):
        progress("Clustering", len(models), len(samples))
        models.append(RoleModel(sample, block, count, method))
    progress("Clustering", len(models), len(samples))
    clusters = describe_clusters(models, messages, pretrained.is_common)
    for cluster in clusters:
        cluster.name = names.get(cluster.id) or cluster.name
    router = _fit_router(models, clusters)

    results = [no_intent(removed=removed) | {"outlier": None} for _, removed in cleaned]
    done, total = 0, sum(map(len, rests))
    for role, model, rest in zip(groups, models, rests, strict=True):
        own = [cluster for cluster in clusters if cluster.role == role]
        placing = (model, own, router, messages, results)
        _place(model.sample, model.vectors, model.labels, *placing)
        for first in range(0, len(rest), CHUNK):
            chunk = rest[first : first + CHUNK]
            _place(chunk, space.embed(pretrained.observe([w.text for w in chunk])), None, *placing)
            progress("Placing the other messages", done := done + len(chunk), total)
    texts, rows = [text for text, _ in cleaned], [wording.rows[0] for wording in sampled]
    discovery = Discovery(list(messages), texts, results, clusters, rows, vectors, method)
    return discovery, IntentModel(cleaner, masking, space, router)


def _choose_masking(texts: Sequence[str], pretrained: Pretrained) -> str:
    if pretrained.component(sources.MEDICATIONS) is None:
        return sources.MASK_NUMBERS
    mask = pretrained.masker(sources.MASK_DRUGS)
    share = np.mean([DRUG in mask(text) for text in texts[:: 1 + len(texts) // CHECKED_TEXTS]])
    knows_words = len(pretrained.nlp.vocab.vectors) > 0
    return sources.MASK_RARE_WORDS if share >= MOSTLY and knows_words else sources.MASK_DRUGS


def _mask_each(texts: list[str], mask: Callable[[str], str], progress: Progress) -> dict[str, str]:
    masked: dict[str, str] = {}
    for first in range(0, len(texts), CHUNK):
        masked |= {text: mask(text) for text in texts[first : first + CHUNK]}
        progress("Masking", len(masked), len(texts))
    return masked


def _observe_each(sample: list[Wording], pretrained: Pretrained, progress: Progress) -> Observed:
    parts = []
    for first in range(0, len(sample), CHUNK):
        parts.append(pretrained.observe([wording.text for wording in sample[first:][:CHUNK]]))
        progress("Encoding", min(first + CHUNK, len(sample)), len(sample))
    return Observed.stack(parts)


def _fit_router(models: Sequence[RoleModel], clusters: Sequence[Cluster]) -> Router:
    """A route for each label of each role, and for each cluster that holds no label."""
    keys: list[tuple[str | None, str, int | None]] = []
    members: dict[Any, Counter[int]] = {}
    first = 0
    for model in models:
        labels = model.spread_labels()
        for index in model.copies:
            cluster, label = clusters[first + model.labels[index]], labels[index]
            keys.append((cluster.role, label or cluster.name, None if label else cluster.id))
            members.setdefault(keys[-1], Counter())[cluster.id] += 1
        first += model.count
    homes = {key: tally.most_common(1)[0][0] for key, tally in members.items()}
    numbers = {key: number for number, key in enumerate(sorted(homes, key=homes.__getitem__))}
    return Router.fit(
        np.vstack([model.vectors[model.copies] for model in models]),
        np.array([numbers[key] for key in keys]),
        roles=[role for role, _, _ in numbers],
        intents=[intent for _, intent, _ in numbers],
        clusters=[homes[key] for key in numbers],
    )


def _place(
    wordings: Sequence[Wording],
    vectors: np.ndarray,
    labels: np.ndarray | None,
    model: RoleModel,
    clusters: Sequence[Cluster],
    router: Router,
    messages: Sequence[Message],
    results: list[dict[str, Any]],
) -> None:
    """Fill in the results of these wordings' messages. `clusters` are those of their role."""
    shares = model.topic_shares(wordings)
    if labels is None:
        labels = (vectors @ model.centroids.T if shares is None else shares).argmax(axis=1)
    # Labels may cut across clusters. Without them, a message's intent is its cluster's.
    by_cluster = shares is not None or not any(wording.label for wording in model.sample)
    intents = [clusters[label].name for label in labels] if by_cluster else None
    routed = router.describe(vectors, [wording.role for wording in wordings], intents)
    names = [cluster.name for cluster in clusters]
    for index, (wording, label, result) in enumerate(zip(wordings, labels, routed, strict=True)):
        clusters[label].size += len(wording.rows)
        result |= {"cluster": clusters[label].id, "outlier": result["similarity"] < router.floor}
        if shares is not None:
            result["confidence"] = round(float(shares[index, label]), 4)
            result["secondary"] = secondary_of(shares[index], label, names)
        for row in wording.rows:
            results[row] = _with_label(result, messages[row].label)


def _with_label(result: dict[str, Any], label: str | None) -> dict[str, Any]:
    """A person's label stands, whatever the model makes of the message."""
    secondary = [name for name in result["secondary"] if name != label]
    given = {"intent": label, "confidence": None} if label else {}
    return result | {"secondary": secondary} | given
