"""Score a pipeline's topics and codes on the test split: per label, by confidence, and stripped."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.training import Example

import corpus.prepare.cache_encodings  # noqa: F401
import talkturn
from talkturn.learning.examples import make_corpus, make_example, stripped_reference
from talkturn.learning.scores import gold_turns, label_scores, score_column
from talkturn.mi.coding.behaviours import DETAILS
from talkturn.mi.coding.scores import behaviour_scores, utterance_pairs
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.formatting import number
from talkturn.report.scores import score_lines

TASKS = [("topic", None), ("code", "clinician"), ("code", "patient"), ("subcode", None)]
SHARES_KEPT = (1.0, 0.8, 0.6, 0.4, 0.2)
UNSCORED = [
    f"talkturn_{name}"
    for name in ("outcome", "fidelity", "medications", "phq9", "facts", "summarizer")
]
SIX_GROUPS = {
    **dict.fromkeys(("open_question", "closed_question"), "question"),
    **dict.fromkeys(("simple_reflection", "complex_reflection"), "reflection"),
    **dict.fromkeys(("affirm", "seek_collaboration", "emphasize_autonomy"), "adherent"),
    **dict.fromkeys(("give_information", "persuade_with_permission"), "informing"),
    **dict.fromkeys(("persuade", "confront"), "inconsistent"),
}


def accuracy_by_share(results: list[tuple[float, bool]]) -> Iterator[str]:
    """How often the label is right among the most confident."""
    results = sorted(results, key=lambda result: -result[0])
    for share in SHARES_KEPT:
        kept = results[: max(1, round(share * len(results)))]
        accuracy = sum(right for _, right in kept) / len(kept)
        yield f"keeping {share:.0%} (confidence {kept[-1][0]:.2f} or more): accuracy {accuracy:.3f}"


def turn_report(written: list[Example], stripped: list[Example]) -> Iterator[str]:
    for column, role in TASKS:
        scores, bare = (score_column(each, column, role=role) for each in (written, stripped))
        yield f"== {role or 'all'} turns: {column}"
        yield from score_lines(scores)
        for name in ("visit_p", "visit_r", "visit_f", "ece"):
            yield f"{name} {number(scores.get(name), 3)}"
        yield f"without capitals or punctuation: {next(score_lines(bare))}"
        if "ece" in scores:
            rows = (row for each in written for row in gold_turns(each, column))
            yield from accuracy_by_share(
                [(r[2], r[0] == r[1]) for r in rows if role in (None, r[3])]
            )
        yield ""


def utterance_report(examples: list[Example], role: str, title: str) -> Iterator[str]:
    if not (pairs := list(utterance_pairs(examples, role))):
        return
    scores = behaviour_scores(pairs)
    labels: list[tuple[Any, Any]] = [(g["behaviour"], f.get("behaviour")) for g, f in pairs]
    grouped = [(SIX_GROUPS.get(gold, gold), SIX_GROUPS.get(found, found)) for gold, found in labels]
    yield f"== {role} utterances, {title}"
    yield from score_lines(scores, unit="utterance")
    yield f"in groups: {next(score_lines(label_scores(grouped)))}"
    # The labels give a leading "Okay." a range of its own, where the pipeline, as MISC, does not.
    flipped = [Example(each.reference, each.predicted) for each in examples]
    own = [(g["behaviour"], f["behaviour"]) for f, g in utterance_pairs(flipped, role) if g]
    grouped = [(SIX_GROUPS.get(gold, gold), SIX_GROUPS.get(found, found)) for gold, found in own]
    yield f"on the pipeline's cuts: {next(score_lines(label_scores(own)))}"
    yield f"on the pipeline's cuts, in groups: {next(score_lines(label_scores(grouped)))}"
    for name, having in DETAILS.items():
        agreed = [(g, f) for g, f in pairs if g["behaviour"] == f.get("behaviour") in having]
        if details := [(gold[name] or "none", found[name] or "none") for gold, found in agreed]:
            yield f"{name}, of right behaviours: {next(score_lines(label_scores(details)))}"
    yield f"ece {number(scores['ece'], 3)}"
    confidences = (found.get("confidence") or 0.0 for _, found in pairs)
    yield from accuracy_by_share(
        [(c, g == f) for c, (g, f) in zip(confidences, labels, strict=True)]
    )
    yield ""


def evaluate(pipeline: str, data: str, out: Path) -> None:
    nlp = talkturn.load(pipeline, exclude=UNSCORED)
    written = list(make_corpus(data, ["test"])(nlp))
    stripped = [make_example(nlp, stripped_reference(nlp, each.reference)) for each in written]
    for example in (*written, *stripped):
        nlp(example.predicted)
    write_evaluation_page(out.with_suffix(".html"), written, note="On the test split.")
    lines = list(turn_report(written, stripped))
    for role in ("clinician", "patient"):
        lines += utterance_report(written, role, "as written")
        lines += utterance_report(stripped, role, "without capitals or punctuation")
    out.with_suffix(".txt").write_text("\n".join(lines), encoding="utf-8")
    print(*lines, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("data")
    parser.add_argument("out", type=Path, help="OUT.txt and OUT.html are written")
    evaluate(**vars(parser.parse_args()))
