"""Fit the model that tells counselling from medical visits, and score it on held-out talk.

AnnoMI and the written counselling are counselling. ACI-Bench, PriMock57, MTS-Dialog and the written
visits are not. The model that is saved learns from them all.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from corpus import sources
from corpus.prepare.dialogue_format import written_dialogues
from talkturn.dialogue import read_turns
from talkturn.mi.fidelity.counselling import THRESHOLD, WEIGHTS, CounsellingModel, spoken_stems
from talkturn.transcript import Conversation

COUNSELLING = {"annomi": 1.0, "written-counselling": 1.0}
# How much each source counts in all, whatever its size.
SHARES = COUNSELLING | {
    "aci-bench": 0.5,
    "primock57": 0.5,
    "mts-dialog": 0.3,
    "written-visits": 0.7,
}
MIN_WORDS, EXCERPT_WORDS, MIN_ROWS, C = 50, 250, 12, 2000.0


class Session(NamedTuple):
    source: str
    split: str
    is_poor: bool
    stems: list[str]


def sessions(assets: Path) -> Iterator[Session]:
    def read(talk: Conversation, source: str, split: str) -> Session:
        stems = spoken_stems(read_turns((turn.speaker, turn.text) for turn in talk.turns))
        quality = (talk.turns[0].columns or {}).get("mi_quality")
        return Session(source, split, quality == "low", stems)

    corpora = (sources.annomi, sources.aci_bench, sources.primock57, sources.mts_dialog)
    for record in chain.from_iterable(corpus(assets) for corpus in corpora):
        yield read(record.conversation, record.conversation.id.split("/")[0], record.split)
    for talk, _ in written_dialogues():
        is_visit = talk.id.startswith("written/visits-")
        yield read(talk, "written-visits" if is_visit else "written-counselling", "extra")


def excerpts(stems: list[str]) -> list[list[str]]:
    parts = np.array_split(np.array(stems, dtype=object), max(len(stems) // EXCERPT_WORDS, 1))
    return [part.tolist() for part in parts]


def fit(training: Sequence[Session]) -> CounsellingModel:
    """Excerpts teach as much as whole sessions, and poor sessions twice as much as others."""
    sizes = Counter(each.source for each in training)
    rows, labels, weights = [], [], []
    for each in training:
        parts = excerpts(each.stems)
        share = SHARES[each.source] / sizes[each.source] * (1 + each.is_poor) / 2
        for group in ([each.stems], parts):
            rows += group
            labels += [each.source in COUNSELLING] * len(group)
            weights += [share / len(group)] * len(group)
    vectorizer = TfidfVectorizer(analyzer=list, min_df=MIN_ROWS, sublinear_tf=True)
    model = LogisticRegression(C=C, solver="liblinear", random_state=0)
    model.fit(vectorizer.fit_transform(rows), labels, sample_weight=weights)
    table = np.column_stack([vectorizer.idf_, model.coef_[0]]).round(2).tolist()
    stems = dict(zip(vectorizer.get_feature_names_out().tolist(), table, strict=True))
    return CounsellingModel(stems, round(float(model.intercept_[0]), 2))


def taken_for_counselling(model: CounsellingModel, held_out: Sequence[Session]) -> dict[str, str]:
    decisions: dict[str, list[bool]] = {}
    for each in held_out:
        views = {each.source: each.stems, f"{each.source}, first 250 words": each.stems[:250]}
        for name, stems in (
            views | ({"poor sessions": each.stems} if each.is_poor else {})
        ).items():
            decisions.setdefault(name, []).append(model.prob(stems) >= THRESHOLD)
    return {name: f"{sum(found)} of {len(found)}" for name, found in decisions.items()}


def main(assets: Path, metrics: Path) -> None:
    known = [each for each in sessions(assets) if len(each.stems) >= MIN_WORDS]
    model = fit([each for each in known if each.split != "test"])
    scores = {"test_split": taken_for_counselling(model, [s for s in known if s.split == "test"])}
    scores["source_held_out"] = {}
    for source in ("annomi", "aci-bench", "primock57", "mts-dialog"):
        model = fit([each for each in known if each.source != source])
        held_out = [each for each in known if each.source == source]
        scores["source_held_out"] |= taken_for_counselling(model, held_out)
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, scores)
    WEIGHTS.write_text(srsly.json_dumps(vars(fit(known))) + "\n", encoding="utf-8")
    print(f"Wrote {WEIGHTS} and {metrics}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("metrics", type=Path)
    main(**vars(parser.parse_args()))
