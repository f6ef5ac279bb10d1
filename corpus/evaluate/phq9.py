"""Score a pipeline's PHQ-9 findings on real posts, whole conversations and short written cases."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.language import Language

import talkturn
from corpus.prepare.phq9_marks import LABELS, counsel_chat, visits
from corpus.prepare.phq9_written import FOLDER, REPLY, ROLES, Marked
from talkturn.phq9.items import DENIED, NOT_FOUND, PRESENT, UNCLEAR
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, Turn, make_doc

ShortCase = tuple[Conversation, dict[str, str]]
Scores = dict[str, float | str | None]
SIGNS = {"+": PRESENT, "-": DENIED, "?": UNCLEAR}
# Every fifth case of labels/phq9.jsonl was read while the detector was designed.
READ_EVERY = 5


def dev_cases(name: str = "dev.txt") -> Iterator[ShortCase]:
    for number, line in enumerate((FOLDER / name).read_text(encoding="utf-8").splitlines()):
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
    harmless: Counter[str] = Counter()
    for number, (conversation, labels) in enumerate(cases):
        statuses = {k: v["status"] for k, v in nlp(make_doc(nlp, conversation))._.phq9.items()}
        true |= {(number, *label) for label in labels.items()}
        found |= {(number, *label) for label in statuses.items() if label[1] != NOT_FOUND}
        if labels.get("suicide") == PRESENT:
            suicide[statuses["suicide"]] += 1
        elif labels.get("suicide") != UNCLEAR:
            harmless[statuses["suicide"]] += 1
    return {
        **_f1("item and status", true, found),
        "suicide present": f"{suicide[PRESENT]} of {suicide.total()}",
        "suicide flagged": f"{suicide[PRESENT] + suicide[UNCLEAR]} of {suicide.total()}",
        "suicide reported as denied": str(suicide[DENIED]),
        "false suicide flags": f"{harmless[PRESENT] + harmless[UNCLEAR]} in {harmless.total()}",
        "false suicide findings": str(harmless[PRESENT]),
    }


def score_conversations(nlp: Language, conversations: Iterable[Marked]) -> Scores:
    """An item whose only marks are doubtful counts neither way."""
    true, doubtful, found, flagged = set(), set(), set(), set()
    counts: Counter[str] = Counter()
    for conversation, marks in conversations:
        doc, name = nlp(make_doc(nlp, conversation)), conversation.id
        labels = {(m[2], str(m[3]).removeprefix(REPLY)) for own in marks.values() for m in own}
        true |= {(name, item) for item, label in labels if label == PRESENT}
        doubtful |= {(name, item) for item, label in labels if label in (UNCLEAR, "None")}
        found |= {(name, k) for k, v in doc._.phq9.items() if v["status"] == PRESENT}
        if doc._.phq9["suicide"]["status"] in (PRESENT, UNCLEAR):
            flagged.add((name, "suicide"))
        turns = {turn for turn, own in marks.items() if own}
        counts.update(marked=len(turns), marked_kept=len(turns.intersection(doc._.pruned)))
        counts.update(turns=len(conversation.turns), kept=len(doc._.pruned), conversations=1)
    disclosed = {pair for pair in true if pair[1] == "suicide"}
    return {
        **_f1("present items", true, found - (doubtful - true)),
        "false suicide flags": f"{len(flagged - true - doubtful)} in {counts['conversations']}",
        "false suicide findings": str(len((flagged & found) - true - doubtful)),
        "suicide present": f"{len(disclosed & found)} of {len(disclosed)}",
        "suicide flagged": f"{len(disclosed & flagged)} of {len(disclosed)}",
        "marked turns kept by pruning": counts["marked_kept"] / max(counts["marked"], 1),
        "all turns kept by pruning": counts["kept"] / counts["turns"],
    }


def evaluate(pipeline: str, assets: Path) -> None:
    nlp = talkturn.load(pipeline)
    results = {
        "Real posts": score_conversations(nlp, counsel_chat(assets, "test", PATIENT)),
        "Therapists' answers": score_conversations(nlp, counsel_chat(assets, "test", CLINICIAN)),
        "Test conversations": score_conversations(nlp, visits(assets, ["test"])),
        "Unread written cases": score_cases(nlp, labelled_cases(unread=True)),
        "Development cases (tuned on)": score_cases(nlp, dev_cases()),
        "Development posts (tuned on)": score_cases(nlp, dev_cases("dev_posts.txt")),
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
