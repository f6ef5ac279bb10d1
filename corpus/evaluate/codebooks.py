"""Check `talkturn train` on people's labels, beside tf-idf logistic regression.

Two codebooks: AnnoMI's combinations of codes and subcodes, and MTS-Dialog's section headers.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import corpus.prepare.cache_encodings  # noqa: F401
from corpus import sources
from talkturn.learning.scores import label_scores
from talkturn.report.scores import score_lines
from talkturn.training.training import train
from talkturn.transcript import Conversation, Turn, get_column, make_doc

FINE_CODES, TRAINING_TURNS = 34, 2_000
PARTS = ("main_therapist_behaviour", "client_talk_type")
SUBTYPES = ("therapist_input_subtype", "reflection_subtype", "question_subtype")
Split = tuple[list[Conversation], list[Conversation]]


def fine_codes(assets: Path, scored: str) -> Split:
    """The first rater's code with all its subtypes. Rarer combinations are left uncoded."""
    code_of: dict[tuple[str, str], str] = {}
    for row in sources.read_rows(assets / "annomi" / "AnnoMI-full.csv"):
        code = "+".join(row[name] for name in (*PARTS, *SUBTYPES) if row[name] != "n/a")
        code_of.setdefault((f"annomi/{row['transcript_id']}", row["utterance_id"]), code)
    kept = dict(Counter(code_of.values()).most_common(FINE_CODES))
    training: list[Conversation] = []
    held_out = []
    for record in sources.annomi(assets):
        for number, turn in enumerate(record.conversation.turns):
            code = code_of[record.conversation.id, str(number)]
            turn.columns = {"label": code if code in kept else ""}
        room = TRAINING_TURNS - sum(len(each.turns) for each in training)
        if record.split == "train" and len(record.conversation.turns) <= room:
            training.append(record.conversation)
        elif record.split == scored:
            held_out.append(record.conversation)
    return training, held_out


def headers(assets: Path, scored: str) -> Split:
    """Each excerpt is one row of a table, with its header."""
    splits: dict[str, list[Conversation]] = {"train": [], "dev": [], "test": []}
    for record in sources.mts_dialog(assets):
        text = " ".join(turn.text for turn in record.conversation.turns)
        row = Turn(None, text, columns={"label": record.meta["header"]})
        splits[record.split].append(Conversation(record.conversation.id, [row]))
    return splits["train"], splits[scored]


def compare(split: Split, task: str, pipeline: str) -> Iterator[str]:
    training, held_out = split
    taught = [turn for each in training for turn in each.turns if turn.columns["label"]]
    turns = [turn for each in held_out for turn in each.turns]
    peer = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=10, max_iter=300)
    )
    peer.fit([turn.text for turn in taught], [turn.columns["label"] for turn in taught])
    started = time.process_time()
    trained = train(training, task=task, label_columns=["label"], pipeline=pipeline)
    yield f"{len(taught)} training rows, {time.process_time() - started:.0f} CPU-seconds"
    docs = trained.nlp.pipe(make_doc(trained.nlp, each) for each in held_out)
    predictions = {
        "tf-idf logistic regression": peer.predict([turn.text for turn in turns]),
        "talkturn train": [label for doc in docs for label in get_column(doc, trained.column)],
    }
    speakers = [turn.speaker for turn in turns]
    for name, labels in predictions.items():
        pairs = list(zip((turn.columns["label"] for turn in turns), labels, strict=True))
        for speaker in dict.fromkeys([None, *speakers]):
            own = [
                (gold, found)
                for (gold, found), who in zip(pairs, speakers, strict=True)
                if gold and speaker in (None, who)
            ]
            yield f"{name}, {speaker or 'all'}: {next(score_lines(label_scores(own)))}"


def evaluate(assets: Path, pipeline: str, split: str) -> None:
    print("AnnoMI, fine codes", *compare(fine_codes(assets, split), "codes", pipeline), sep="\n  ")
    print("MTS-Dialog, headers", *compare(headers(assets, split), "topics", pipeline), sep="\n  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("pipeline")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    evaluate(**vars(parser.parse_args()))
