"""`talkturn train`."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

import srsly

from talkturn.batch.progress import StageProgress
from talkturn.cli.printing import tell, tell_notice, tell_replaced
from talkturn.cli.reading import add_reading_arguments, reading_options
from talkturn.errors import InputError
from talkturn.readers import ReadOptions, read_all
from talkturn.report.corrections import older_downloads, read_corrections
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.formatting import counted, printable
from talkturn.report.scores import role_lines, role_scores
from talkturn.training.labels import read_merges
from talkturn.training.saving import pipeline_folder
from talkturn.training.training import TASKS, Trained, train
from talkturn.transcript import Conversation

REVIEWED_BEHAVIOURS = "reviewed_behaviours"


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
    parser.add_argument(
        "--rows",
        choices=["turns", "utterances"],
        help="what a row of codes is (default: utterances, if a speaker often has several)",
    )
    parser.add_argument("--folds", type=int, default=3, choices=range(2, 11), metavar="2..10")
    parser.add_argument("--overwrite", action="store_true", help="replace the pipeline in --out")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> int:
    with pipeline_folder(options.out, overwrite=options.overwrite) as draft:
        trained = _train(options)
        field = "behaviour" if trained.by_utterance else trained.column
        method, by_role = _method(trained, options.folds), role_scores(trained.held_out, field)
        trained.nlp.to_disk(draft)
        scores = {"format": 1, "method": method, **trained.scores, "by_role": by_role}
        srsly.write_json(draft / "scores.json", scores)
        tables = ", ".join(Path(table).name for table in options.tables)
        write_evaluation_page(
            draft / "evaluation.html",
            trained.held_out,
            fields=[field],
            note=method,
            source=f"{tables}, column {', '.join(options.label_column)}",
        )
    print(method, *role_lines(by_role, field), sep="\n")
    print(printable(f"Wrote the pipeline, scores.json and evaluation.html to {options.out}."))
    return 0


def _train(options: argparse.Namespace) -> Trained:
    merges = read_merges(options.merge) if options.merge else None
    conversations, columns = _read(options)
    rows = counted(sum(len(each.turns) for each in conversations), "row")
    tell(f"Training on {rows} of {counted(len(conversations), 'conversation')}.")
    unit = "utterances" if columns != options.label_column else options.rows
    with closing(StageProgress(redraw=sys.stderr.isatty())) as progress:
        trained = train(
            conversations,
            task=options.task,
            label_columns=columns,
            pipeline=options.pipeline,
            merges=merges,
            folds=options.folds,
            by_utterance=unit == "utterances" if unit else None,
            progress=progress,
        )
    if trained.notes_left_out:
        tell(f"Left out {counted(trained.notes_left_out, 'label')} used once, like a note or name.")
    return trained


def _read(options: argparse.Namespace) -> tuple[list[Conversation], list[str]]:
    """The rows, and their columns of labels. Of two downloads of a review, the later counts."""
    columns, replaced = options.label_column, older_downloads(options.tables)
    tell_replaced(replaced)
    if columns == [REVIEWED_BEHAVIOURS]:
        reviews = read_corrections(options.tables)
        return [review.conversation(utterances=True) for review in reviews], ["reviewed_behaviour"]
    reading, conversations = ReadOptions(**reading_options(options), required_columns=columns), []
    for conversation in read_all(options.tables, reading, skip=list(replaced)):
        if isinstance(conversation, InputError):
            raise conversation
        conversations.append(conversation)
        for notice in conversation.notices:
            tell_notice(conversation.id, notice)
    return conversations, columns


def _method(trained: Trained, folds: int) -> str:
    unit = ""
    if trained.by_utterance:
        unit = " Each row was taken for an utterance, and scored within its whole turn."
    if trained.by_stretch:
        return (
            f"Cross-validated in {folds} folds of consecutive turns, as there are too few coded "
            f"conversations. Expect lower scores on new conversations.{unit}"
        )
    return f"Cross-validated in {folds} folds, by conversation.{unit}"
