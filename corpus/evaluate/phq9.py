"""Score a pipeline's PHQ-9 findings on short cases and on whole conversations."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.language import Language

import talkturn
from corpus.prepare.phq9_cases import LABELS, Marks, marked
from talkturn.phq9.items import DENIED, NOT_FOUND, PRESENT, UNCLEAR
from talkturn.transcript import Conversation, Turn, make_doc

ShortCase = tuple[Conversation, dict[str, str]]
Scores = dict[str, float | str | None]
ROLES = {"C": "clinician", "P": "patient", "O": "other"}
SIGNS = {"+": PRESENT, "-": DENIED, "?": UNCLEAR}
# Every fifth case of labels/phq9.jsonl was read while the detector was designed.
READ_EVERY = 5


def dev_cases() -> Iterator[ShortCase]:
    lines = (
        (Path(__file__).parents[1] / "data" / "phq9" / "dev.txt")
        .read_text(encoding="utf-8")
        .splitlines()
    )
    for number, line in enumerate(lines):
        labels, *said = (part.strip() for part in line.split("|"))
        turns = [Turn(text[0], text[3:], role=ROLES[text[0]]) for text in said]
        yield Conversation(str(number), turns), {x[:-1]: SIGNS[x[-1]] for x in labels.split()}


def labelled_cases(*, unread: bool) -> Iterator[ShortCase]:
    for number, row in enumerate(srsly.read_jsonl(LABELS / "phq9.jsonl")):
        if bool(number % READ_EVERY) == unread:
            yield Conversation(str(number), [Turn(*turn) for turn in row["turns"]]), row["evidence"]


def _f1(name: str, true: set, found: set) -> Scores:
    hits = len(true & found)
    return {
        f"{name} precision": hits / len(found) if found else None,
        f"{name} recall": hits / len(true) if true else None,
        f"{name} F1": 2 * hits / (len(true) + len(found)) if true or found else None,
        f"{name} labels": str(len(true)),
    }


def score_cases(nlp: Language, cases: Iterable[ShortCase]) -> Scores:
    true, found = set(), set()
    suicide: Counter[str] = Counter()
    for number, (conversation, labels) in enumerate(cases):
        statuses = {k: v["status"] for k, v in nlp(make_doc(nlp, conversation))._.phq9.items()}
        true |= {(number, *label) for label in labels.items()}
        found |= {(number, *label) for label in statuses.items() if label[1] != NOT_FOUND}
        if labels.get("suicide") == PRESENT:
            suicide[statuses["suicide"]] += 1
    return {
        **_f1("item and status", true, found),
        "suicide found": f"{suicide[PRESENT]} of {suicide.total()}",
        "suicide reported as denied": str(suicide[DENIED]),
    }


def score_conversations(nlp: Language, marks_of: Iterable[tuple[Conversation, Marks]]) -> Scores:
    true, found = set(), set()
    counts: Counter[str] = Counter()
    for conversation, marks in marks_of:
        doc = nlp(make_doc(nlp, conversation))
        true |= {(conversation.id, item) for _, item, status in marks if status == PRESENT}
        found |= {(conversation.id, k) for k, v in doc._.phq9.items() if v["status"] == PRESENT}
        turns = {turn for turn, _, _ in marks}
        counts.update(marked=len(turns), marked_kept=len(turns.intersection(doc._.pruned)))
        counts.update(turns=len(conversation.turns), kept=len(doc._.pruned))
    return {
        **_f1("present items", true, found),
        "false suicide findings": str(sum(item == "suicide" for _, item in found - true)),
        "marked turns kept by pruning": counts["marked_kept"] / counts["marked"],
        "all turns kept by pruning": counts["kept"] / counts["turns"],
    }


def evaluate(pipeline: str, assets: Path) -> None:
    nlp = talkturn.load(pipeline)
    results = {
        "Development cases (tuned on)": score_cases(nlp, dev_cases()),
        "Unread cases": score_cases(nlp, labelled_cases(unread=True)),
        "Test conversations": score_conversations(nlp, marked(assets, ["test"])),
    }
    for title, scores in results.items():
        print(title)
        for name, value in scores.items():
            print(f"  {name}: {round(value, 3) if isinstance(value, float) else value}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("assets", type=Path)
    evaluate(**vars(parser.parse_args()))
