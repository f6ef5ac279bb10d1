"""Scores `talkturn_facts` on model-labelled conversations, and its orders on SIMORD.

python -m corpus.evaluate.facts PIPELINE --assets DIR [--split dev] [--errors KIND]
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language

import talkturn
from corpus import sources
from talkturn.learning.scores import precision_recall_f, ratio
from talkturn.medications.rules import read_lines
from talkturn.transcript import Conversation, make_doc

LABELS = Path(__file__).parents[1] / "data" / "labels" / "facts.jsonl"
KINDS = ("symptom", "history", "family", "social", "allergy", "medication", "impression")
# The only social facts that were labelled.
HABITS = ("smoking", "vaping", "alcohol", "cannabis", "recreational drugs", "cocaine")
SIMORD_TYPES = ("medication", "lab", "imaging", "followup")

Fact = dict[str, Any]
Pair = tuple[Fact | None, Fact | None]


def words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower())}


def pairs(expected: list[Fact], found: list[Fact], *levels: Any) -> Iterator[Pair]:
    """Matches one to one, by each test in turn. What is left over is paired with None."""
    expected, found = list(expected), list(found)
    for fits in levels:
        for label in list(expected):
            if fact := next((each for each in found if fits(label, each)), None):
                expected.remove(label)
                found.remove(fact)
                yield label, fact
    yield from ((label, None) for label in expected)
    yield from ((None, fact) for fact in found)


def same_name(label: Fact, fact: Fact) -> bool:
    return fact["name"].lower() in label["name"].split("|")


def narrower_name(label: Fact, fact: Fact) -> bool:
    """One name has all the words of the other: "swelling" and "leg swelling"."""
    given = words(fact["name"])
    return any(given <= words(name) or given >= words(name) for name in label["name"].split("|"))


def label_pairs(labels: list[list[Any]], facts: list[Fact], kind: str) -> Iterator[Pair]:
    expected = [{"name": n, "status": s, "turns": [t]} for k, n, s, t in labels if k == kind]
    found = [f for f in facts if f["kind"] == kind and (kind != "social" or f["name"] in HABITS)]
    return pairs(expected, found, same_name, narrower_name)


def fact_scores(matched: list[Pair]) -> dict[str, Any]:
    both = [(label["status"], fact["status"]) for label, fact in matched if label and fact]
    labelled, found = (sum(pair[side] is not None for pair in matched) for side in (0, 1))
    right = sum(first == second for first, second in both)
    opposite = sum({*pair} in ({"present", "denied"}, {"taking", "denied"}) for pair in both)
    return {
        "labelled": labelled,
        "found": ratio(len(both), labelled),
        "found_with_status": ratio(right, labelled),
        "precision_with_status": ratio(right, found),
        "opposite_status": ratio(opposite, len(both)),
    }


def simord(assets: Path, split: str) -> dict[str, list[Fact]]:
    """`dev` is SIMORD's training and development parts together."""
    name = "test_orders_data.json" if split == "test" else "orders_data.json"
    parts = json.loads((assets / "simord" / name).read_text(encoding="utf-8"))
    orders = {}
    for visit in (visit for part in parts.values() for visit in part):
        corpus, first, second, *_ = visit["id"].split("_")
        id = (
            f"aci-bench/{first}"
            if corpus == "acibench"
            else f"primock57/day{first}_consultation{second:0>2}"
        )
        orders[id] = [
            {"name": each["description"], "type": each["order_type"]}
            for each in visit["expected_orders"]
        ]
    return orders


def overlap(label: Fact, fact: Fact) -> float:
    """ROUGE-1 F1 of the descriptions, as MEDIQA-OE scores them."""
    expected, given = words(label["name"]), words(f"{fact['name']} {fact['detail'] or ''}")
    return 2 * len(expected & given) / (len(expected) + len(given))


def order_pairs(expected: list[Fact], facts: list[Fact]) -> Iterator[Pair]:
    found = [each for each in facts if each["kind"] == "order" and each["type"] in SIMORD_TYPES]
    return pairs(
        expected,
        found,
        lambda label, fact: (
            overlap(label, fact) > 0.5 and words(fact["name"]) & words(label["name"])
        ),
        lambda label, fact: words(fact["name"]) & words(label["name"]) - {"the", "of", "your", "a"},
        lambda label, fact: label["type"] == fact["type"] == "followup",
    )


def order_scores(matched: list[Pair]) -> dict[str, Any]:
    both = [(label, fact) for label, fact in matched if label and fact]
    labelled, found = (sum(pair[side] is not None for pair in matched) for side in (0, 1))
    typed = sum(label["type"] == fact["type"] for label, fact in both)
    return {
        "labelled": labelled,
        "type": precision_recall_f(typed, found, labelled),
        "description_f": ratio(2 * sum(overlap(*pair) for pair in both), found + labelled),
    }


def conversations(assets: Path) -> dict[str, Conversation]:
    corpora = (sources.aci_bench, sources.primock57, sources.mts_dialog)
    return {
        record.conversation.id: record.conversation for read in corpora for record in read(assets)
    }


def match_all(
    nlp: Language, assets: Path, split: str, kinds: list[str]
) -> Iterator[tuple[str, Conversation, Pair]]:
    rows = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    labels = {
        row["id"]: row["facts"] for row in rows if row["split"] == split and kinds != ["order"]
    }
    orders = simord(assets, split) if "order" in kinds else {}
    for id, conversation in conversations(assets).items():
        if id in labels or id in orders:
            facts = nlp(make_doc(nlp, conversation))._.facts
            for kind in kinds:
                if kind == "order" and id in orders:
                    yield from (
                        (kind, conversation, pair) for pair in order_pairs(orders[id], facts)
                    )
                elif kind != "order" and id in labels:
                    yield from (
                        (kind, conversation, p) for p in label_pairs(labels[id], facts, kind)
                    )


def print_error(
    kind: str, conversation: Conversation, label: Fact | None, fact: Fact | None
) -> None:
    if label and fact and all(label.get(key, fact[key]) == fact[key] for key in ("status", "type")):
        return
    names = (
        each and f"{each['name']}: {each.get('status') or each['type']}" for each in (label, fact)
    )
    print(conversation.id, kind, *names, sep=" | ")
    for place in fact["evidence"][:2] if fact else ():
        text = conversation.turns[place["turn"]].text
        start, end = max(place["start_char"] - 70, 0), place["end_char"] + 40
        print(f"  {place['turn']}: {text[start:end]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--assets", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--errors", nargs="+", metavar="KIND", help="list the development errors")
    options = parser.parse_args()
    nlp = talkturn.load(options.pipeline)
    nlp.select_pipes(
        enable=[
            name
            for name in nlp.pipe_names
            if re.search("dialogue|featurizer|roles|medications|facts", name)
        ]
    )
    split, kinds = ("dev", options.errors) if options.errors else (options.split, [*KINDS, "order"])
    classes = {line.partition(":")[0] for line in read_lines("classes")}
    matched: dict[str, list[Pair]] = {}
    for kind, conversation, pair in match_all(nlp, options.assets, split, kinds):
        matched.setdefault(kind, []).append(pair)
        if kind == "symptom":
            matched.setdefault(f"symptom, {conversation.id.partition('/')[0]}", []).append(pair)
        if kind == "medication" and pair[0] and pair[0]["name"] not in classes:
            matched.setdefault("medication, named", []).append(pair)
        if options.errors:
            print_error(kind, conversation, *pair)
    for kind, found in matched.items():
        scores = order_scores(found) if kind == "order" else fact_scores(found)
        print(kind, json.dumps(scores))


if __name__ == "__main__":
    main()
