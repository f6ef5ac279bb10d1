"""`talkturn train`."""

import argparse
from pathlib import Path

import srsly

from talkturn.cli.printing import tell
from talkturn.cli.reading import add_reading_arguments, reading_options
from talkturn.readers import read
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.formatting import counted, printable
from talkturn.report.scores import HEADLINES, score_lines
from talkturn.training.labels import read_merges
from talkturn.training.saving import check_pipeline_folder, pipeline_folder
from talkturn.training.training import TASKS, Trained, train


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tables", nargs="+", metavar="TABLE", help="coded tables, or a folder")
    parser.add_argument("--task", required=True, choices=list(TASKS))
    parser.add_argument(
        "--label-column",
        required=True,
        action="append",
        metavar="NAME",
        help="the column of labels; repeat it where each role has its own column",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("--pipeline", default="md", help="the pipeline to start from (default: md)")
    parser.add_argument("--merge", metavar="MAP", help="a table of labels to merge: from, to")
    parser.add_argument("--folds", type=int, default=3, choices=range(2, 11), metavar="2..10")
    parser.add_argument("--overwrite", action="store_true", help="replace the pipeline in --out")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> int:
    check_pipeline_folder(options.out, overwrite=options.overwrite)
    merges = read_merges(options.merge) if options.merge else None
    columns = options.label_column
    conversations = list(read(options.tables, required_columns=columns, **reading_options(options)))
    turns = counted(sum(len(each.turns) for each in conversations), "turn")
    tell(f"Training on {turns} of {counted(len(conversations), 'conversation')}.")
    trained = train(
        conversations,
        task=options.task,
        label_columns=columns,
        pipeline=options.pipeline,
        merges=merges,
        folds=options.folds,
    )
    method, scores = _method(trained, options.folds), trained.scores
    with pipeline_folder(options.out, overwrite=options.overwrite) as draft:
        trained.nlp.to_disk(draft)
        srsly.write_json(draft / "scores.json", {"format": 1, "method": method, **scores})
        write_evaluation_page(
            draft / "evaluation.html",
            trained.held_out,
            fields=[trained.column],
            note=method,
            figures={title: scores[name] for name, title in HEADLINES.items()},
        )
    print(method, *score_lines(scores), sep="\n")
    print(printable(f"Wrote the pipeline, scores.json and evaluation.html to {options.out}."))
    return 0


def _method(trained: Trained, folds: int) -> str:
    if trained.by_stretch:
        return (
            f"Cross-validated in {folds} folds of consecutive turns, as there are too few coded "
            "conversations. Expect lower scores on new conversations."
        )
    return f"Cross-validated in {folds} folds, by conversation."
