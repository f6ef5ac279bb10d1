"""Training data and scores for role inference.

python -m corpus.prepare.roles convert ASSETS DATA     writes DATA/roles.spacy
python -m corpus.prepare.roles evaluate ASSETS PIPELINE
"""

import argparse
import json
import re
from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin

import talkturn
from corpus import sources
from corpus.prepare.dialogue_format import written_dialogues
from talkturn.learning.examples import make_reference
from talkturn.transcript import OTHER, Conversation, Turn, get_column, make_doc, role_of

CORPORA = (sources.annomi, sources.primock57, sources.aci_bench, sources.mts_dialog)


def convert(assets: Path, data: Path) -> None:
    """The whole conversations hardly have a relative in them. These excerpts have many."""
    nlp, docs = talkturn.blank(), DocBin(["ORTH"], store_user_data=True)
    excerpts = [r.conversation for r in sources.mts_dialog(assets) if r.split != "test"]
    for conversation in [*excerpts, *(written for written, _ in written_dialogues())]:
        docs.add(make_reference(nlp, conversation, {}))
    data.mkdir(parents=True, exist_ok=True)
    docs.to_disk(data / "roles.spacy")


def anonymous(conversation: Conversation, *, stripped: bool) -> Conversation:
    """As a recogniser gives it: numbered speakers, and perhaps no capitals or punctuation."""
    numbers: dict[str | None, int] = {}
    turns = [
        Turn(
            f"SPEAKER_{numbers.setdefault(turn.speaker, len(numbers)):02}",
            " ".join(re.findall(r"[\w']+", turn.text.lower())) if stripped else turn.text,
        )
        for turn in conversation.turns
    ]
    return Conversation(conversation.id, turns)


def score(nlp: Language, conversations: Iterable[Conversation], *, stripped: bool) -> dict:
    pairs, wrong = [], []
    for conversation in conversations:
        found = get_column(nlp(make_doc(nlp, anonymous(conversation, stripped=stripped))), "role")
        tagged = [role_of(turn.speaker) for turn in conversation.turns]
        known = [(gold, role) for gold, role in zip(tagged, found, strict=True) if gold]
        pairs += known
        if any(gold != role for gold, role in known):
            wrong.append(conversation.id)
    others = [role == OTHER for gold, role in pairs if gold == OTHER]
    return {
        "turns": len(pairs),
        "accuracy": round(sum(gold == role for gold, role in pairs) / len(pairs), 4),
        "other_turns": len(others),
        "other_recall": round(sum(others) / len(others), 4) if others else None,
        "wrong": wrong,
    }


def evaluate(assets: Path, pipeline: Path) -> None:
    nlp = talkturn.load(pipeline)
    nlp.select_pipes(enable=["talkturn_featurizer", "talkturn_roles"])
    for corpus in CORPORA:
        test = [record.conversation for record in corpus(assets) if record.split == "test"]
        for stripped in (False, True):
            scores = score(nlp, test, stripped=stripped)
            print(json.dumps({"corpus": corpus.__name__, "stripped": stripped, **scores}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["convert", "evaluate"])
    parser.add_argument("assets", type=Path)
    parser.add_argument("path", type=Path)
    arguments = parser.parse_args()
    (convert if arguments.job == "convert" else evaluate)(arguments.assets, arguments.path)
