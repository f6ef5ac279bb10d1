"""Trains the dialogue layer's reading of yes and no on corpus/data/labels/replies.jsonl.

python -m corpus.prepare.replies ASSETS
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from corpus.prepare.punctuation import CORPORA
from talkturn.dialogue import Dialogue, Exchange, read_turns
from talkturn.dialogue.patterns import POLARITIES
from talkturn.dialogue.polarity import CHOICE, WEIGHTS, YES_NO, PolarityModel, features

LABELS = Path(__file__).parent.parent / "data" / "labels" / "replies.jsonl"
RAREST_FEATURE = 4
Label = dict[str, Any]


def labelled(assets: Path) -> dict[str, list[tuple[Dialogue, list[Label]]]]:
    """Each corpus's conversations that have labels."""
    labels = defaultdict(list)
    for label in srsly.read_jsonl(LABELS):
        labels[label["id"]].append(label)
    return {
        name: [
            (read_turns((turn.speaker, turn.text) for turn in talk.turns), labels[talk.id])
            for record in CORPORA[name](assets)
            if (talk := record.conversation).id in labels
        ]
        for name in sorted({name.partition("/")[0] for name in labels})
    }


def exchange_of(dialogue: Dialogue, label: Label) -> Exchange | None:
    """The exchange in whose answer a labelled reply stands."""
    said = {index for turn in label["reply"] for index in dialogue.utterances.of_turn(turn)}
    return next((each for each in dialogue.exchanges if not said.isdisjoint(each.answer)), None)


def is_right_question(dialogue: Dialogue, exchange: Exchange | None, label: Label) -> bool:
    if not exchange:
        return False
    turn, start, end = dialogue.utterances.place(exchange.question)
    return any(
        turn == at and start < last and first < end for at, first, last in label["questions"]
    )


def scale(feature: str) -> float:
    """A larger feature is regularised less, so the rule is overturned only on good evidence."""
    return 4 if feature.startswith("rule") else 1


def train(conversations: Iterable[tuple[Dialogue, list[Label]]]) -> PolarityModel:
    rows, targets = [], []
    for dialogue, labels in conversations:
        for label in labels:
            exchange = exchange_of(dialogue, label)
            if not exchange or not is_right_question(dialogue, exchange, label):
                continue
            if (
                exchange.reply is not None
                and exchange.corrected is None
                and exchange.kind in (YES_NO, CHOICE)
            ) and dialogue.utterances.turns[exchange.reply] in label["reply"]:
                rows.append(features(*dialogue.replies.texts(exchange)))
                targets.append(POLARITIES.index(label["polarity"]))
    counts = Counter(name for row in rows for name in row)
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        {name: scale(name) for name in row if counts[name] >= RAREST_FEATURE} for row in rows
    )
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(table, targets)
    return PolarityModel(
        dict(
            zip(
                vectorizer.feature_names_,
                (model.coef_ * list(map(scale, vectorizer.feature_names_))).T.round(2).tolist(),
                strict=True,
            )
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    read = labelled(parser.parse_args().assets)
    train(pair for corpus in read.values() for pair in corpus).save(WEIGHTS)
