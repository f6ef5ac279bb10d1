"""Intent discovery from end to end: clean, mask, cluster a sample, and place the rest."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.intents import pretrained as sources
from talkturn.intents.cleaning import Cleaner
from talkturn.intents.masking import DRUG
from talkturn.intents.model import CHUNK, IntentModel
from talkturn.intents.naming import describe_clusters
from talkturn.intents.placing import fit_router, place
from talkturn.intents.pretrained import Pretrained
from talkturn.intents.results import Discovery, Message, Progress, no_intent, tidy_names
from talkturn.intents.role_model import LDA, METHODS, RoleModel
from talkturn.intents.router import Territory
from talkturn.intents.sampling import Counts, Wording, draw_sample, group_wordings, share_clusters
from talkturn.intents.space import Observed, Space

MOSTLY, CHECKED_TEXTS = 0.6, 500
LONE = "Clusters or labels with a single message (%d) are not kept for routing new messages."

logger = logging.getLogger("talkturn")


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
    by_role = group_wordings(messages, {row: masked[text] for row, text in kept.items()}, counts)
    samples, rests = zip(*map(draw_sample, by_role.values()), strict=True)
    shares = share_clusters(counts, dict(zip(by_role, map(len, samples), strict=True)))

    seen = [Observed.stack([o for _, o in _observed(s, pretrained, progress)]) for s in samples]
    space = Space.fit(Observed.stack(seen))
    groups: list[RoleModel] = []
    for sample, observed, count in zip(samples, seen, shares.values(), strict=True):
        progress("Clustering", len(groups), len(samples))
        groups.append(RoleModel(sample, space.embed(observed), count, method))
    clusters = describe_clusters(groups, messages)
    given = tidy_names([names.get(cluster.id) or cluster.name for cluster in clusters])
    for cluster, name in zip(clusters, given, strict=True):
        cluster.name = name
    firsts = np.cumsum([0, *(group.count for group in groups)])
    ids = np.concatenate([group.labels + at for group, at in zip(groups, firsts, strict=False)])
    territory = Territory.fit(space.uncentred(Observed.stack(seen)), ids)
    router, lone_routes = fit_router(groups, clusters)
    model = IntentModel(cleaner, masking, space, router, territory, pretrained.fingerprint())

    results = [no_intent(removed=removed) for _, removed in cleaned]
    for group, known, rest in zip(groups, seen, rests, strict=True):
        others = _observed(rest, pretrained, progress, "Placing the other")
        for chunk, observed in chain([(group.sample, known)], others):
            placed = place(chunk, observed, group, clusters, model)
            for wording, result in zip(chunk, placed, strict=True):
                clusters[result["cluster"]].size += len(wording.rows)
                for row in wording.rows:
                    results[row] = _with_label(result, messages[row].label)
    # The mean of one message is that message's vector, which a saved pipeline must not hold.
    router.centroids[lone_routes] = 0
    sizes = np.bincount(ids, [len(wording.rows) for sample in samples for wording in sample])
    territory.centroids[sizes == 1] = 0
    if len(lone_routes):
        logger.warning(LONE, len(lone_routes))
    texts, vectors = [text for text, _ in cleaned], np.vstack([group.vectors for group in groups])
    rows = [wording.rows for sample in samples for wording in sample]
    return Discovery(list(messages), texts, results, clusters, rows, vectors, method), model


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


def _observed(
    wordings: list[Wording], pretrained: Pretrained, progress: Progress, action: str = "Encoding"
) -> Iterator[tuple[list[Wording], Observed]]:
    for first in range(0, len(wordings), CHUNK):
        chunk = wordings[first : first + CHUNK]
        yield chunk, pretrained.observe([wording.text for wording in chunk])
        sender = f"{chunk[0].role} messages" if chunk[0].role else "messages"
        progress(f"{action} {sender}", first + len(chunk), len(wordings))


def _with_label(result: dict[str, Any], label: str | None) -> dict[str, Any]:
    """A person's label stands, whatever the model makes of the message."""
    secondary = [name for name in result["secondary"] if name != label]
    given = {"intent": label, "confidence": None} if label else {}
    return result | {"secondary": secondary} | given
