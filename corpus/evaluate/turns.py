"""Score a pipeline's topics and codes on the test split: per label, by confidence, and stripped."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from spacy.training import Example

import corpus.prepare.cache_encodings  # noqa: F401
import talkturn
from talkturn.learning.examples import conversation_of, make_corpus, stripped_copy
from talkturn.learning.scores import gold_turns, score_column
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.formatting import number
from talkturn.report.scores import score_lines

TASKS = [("topic", None), ("code", "clinician"), ("code", "patient"), ("subcode", None)]
SHARES_KEPT = (1.0, 0.8, 0.6, 0.4, 0.2)


def accuracy_by_share(examples: list[Example], column: str, role: str | None) -> Iterator[str]:
    """How often the label is right among the most confident turns."""
    turns = [row for each in examples for row in gold_turns(each, column) if role in (None, row[3])]
    turns.sort(key=lambda row: -row[2])
    for share in SHARES_KEPT:
        kept = turns[: round(share * len(turns))]
        accuracy = sum(gold == predicted for gold, predicted, *_ in kept) / len(kept)
        yield f"keeping {share:.0%} (confidence {kept[-1][2]:.2f} or more): accuracy {accuracy:.3f}"


def report(written: list[Example], stripped: list[Example]) -> Iterator[str]:
    for column, role in TASKS:
        scores, bare = (score_column(each, column, role=role) for each in (written, stripped))
        yield f"== {role or 'all'} turns: {column}"
        yield from score_lines(scores)
        for name in ("visit_p", "visit_r", "visit_f", "ece"):
            yield f"{name} {number(scores.get(name), 3)}"
        yield f"without capitals or punctuation: {next(score_lines(bare))}"
        if "ece" in scores:
            yield from accuracy_by_share(written, column, role)
        yield ""


def evaluate(pipeline: str, data: str, out: Path) -> None:
    nlp = talkturn.load(pipeline)
    written, stripped = [], []
    for example in make_corpus(data, ["test"])(nlp):
        gold = example.reference
        bare = talkturn.make_doc(nlp, stripped_copy(conversation_of(gold)))
        written.append(Example(nlp(example.predicted), gold))
        stripped.append(Example(nlp(bare), gold))
    write_evaluation_page(out.with_suffix(".html"), written, note="On the test split.")
    text = "\n".join(report(written, stripped))
    out.with_suffix(".txt").write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("data")
    parser.add_argument("out", type=Path, help="OUT.txt and OUT.html are written")
    evaluate(**vars(parser.parse_args()))
