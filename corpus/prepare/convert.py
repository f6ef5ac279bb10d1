"""Join the corpora with their labels, and write a .spacy file for each split.

`train`, `dev` and `test` hold whole public conversations. `extra` holds what may train but never
scores: MTS-Dialog excerpts, posts, model-labelled MI codes and model-written dialogues.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import DocBin

import talkturn
from corpus import sources
from corpus.prepare.dialogue_format import CODES, written_dialogues
from corpus.prepare.mi_contrasts import contrast_dialogues
from corpus.prepare.mi_utterances import utterance_labels
from corpus.prepare.post_topics import topic_posts
from talkturn.learning.examples import Labels, make_reference
from talkturn.transcript import Conversation

LABELS = Path(__file__).parents[1] / "data" / "labels"
SUBCODE_COLUMNS = {
    "question": "question_subtype",
    "reflection": "reflection_subtype",
    "therapist_input": "therapist_input_subtype",
}


def read_labels(name: str) -> dict[str, Any]:
    return {entry["id"]: entry for entry in srsly.read_jsonl(LABELS / f"{name}.jsonl")}


def turn_topics(entry: dict[str, Any], conversation: Conversation) -> list[str]:
    if entry["turns"] != len(conversation.turns):
        raise ValueError(f"{entry['id']}: {len(conversation.turns)} turns, not {entry['turns']}")
    starts: list[Any] = [*entry["topics"], [entry["turns"], None]]
    return [topic for (first, topic), (end, _) in pairwise(starts) for _ in range(first, end)]


def annomi_codes(assets: Path) -> dict[str, Any]:
    """The experts' codes. Of several raters' subcodes, the commonest for the code is taken."""
    ratings = defaultdict(list)
    for row in sources.read_rows(assets / "annomi" / "AnnoMI-full.csv"):
        ratings[row["transcript_id"], row["utterance_id"]].append(row)
    labels: dict[str, Any] = defaultdict(lambda: {"code": [], "subcode": []})
    for row in sources.read_rows(assets / "annomi" / "AnnoMI-simple.csv"):
        is_therapist = row["interlocutor"] == "therapist"
        code = row["main_therapist_behaviour" if is_therapist else "client_talk_type"]
        raters = ratings[row["transcript_id"], row["utterance_id"]]
        votes = Counter(rater.get(SUBCODE_COLUMNS.get(code, ""), "n/a") for rater in raters)
        del votes["n/a"]
        conversation = labels[f"annomi/{row['transcript_id']}"]
        conversation["code"].append(code)
        conversation["subcode"].append(votes.most_common(1)[0][0] if votes else None)
    return labels


def with_utterances(conversation: Conversation) -> dict[str, Any]:
    utterances = utterance_labels(conversation)
    return {"utterances": utterances} if utterances else {}


def labelled(assets: Path) -> Iterator[tuple[str, Conversation, Labels, str]]:
    """Each labelled conversation, with its split and its group."""
    topics = read_labels("conversations") | read_labels("mts-dialog")
    codes, model_codes = annomi_codes(assets), read_labels("mi-codes")
    corpora = (sources.annomi, sources.aci_bench, sources.primock57, sources.mts_dialog)
    for record in chain.from_iterable(corpus(assets) for corpus in corpora):
        conversation = record.conversation
        if conversation.id in topics:
            labels: dict[str, Any] = {"topic": turn_topics(topics[conversation.id], conversation)}
            split = "extra" if conversation.id.startswith("mts-dialog") else record.split
            if conversation.id in codes:
                labels |= codes[conversation.id] | with_utterances(conversation)
            yield split, conversation, labels, record.group
        if conversation.id in model_codes:
            pairs = [CODES[short] for short in model_codes[conversation.id]["codes"].split()]
            columns = dict(zip(("code", "subcode"), zip(*pairs, strict=True), strict=True))
            if record.split != "test":
                yield "extra", conversation, columns | with_utterances(conversation), record.group
    for conversation, written in chain(
        written_dialogues(), topic_posts(assets), contrast_dialogues()
    ):
        yield "extra", conversation, {**written, **with_utterances(conversation)}, conversation.id


def convert(assets: Path, out: Path) -> None:
    nlp = talkturn.blank()
    splits = {
        name: DocBin(["ORTH"], store_user_data=True) for name in ("train", "dev", "test", "extra")
    }
    for split, conversation, labels, group in labelled(assets):
        bare = replace(conversation, turns=[replace(t, columns={}) for t in conversation.turns])
        splits[split].add(make_reference(nlp, bare, labels, group=group))
    out.mkdir(parents=True, exist_ok=True)
    for name, docs in splits.items():
        docs.to_disk(out / f"{name}.spacy")
        print(f"{name}: {len(docs)} conversations")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("out", type=Path)
    convert(**vars(parser.parse_args()))
