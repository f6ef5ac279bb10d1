"""`talkturn analyze`. What only `--out` needs is imported only then, to keep start-up short."""

import argparse
import io
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from talkturn.batch.analyzer import Analyzer
from talkturn.batch.earlier_outputs import earlier_outputs
from talkturn.batch.progress import FileProgress
from talkturn.batch.runner import run_batch
from talkturn.cli.analyze_options import add_arguments, make_analyzer, option_files
from talkturn.cli.metadata import read_metadata, tell_mismatches
from talkturn.cli.printing import (
    exit_status,
    tell,
    tell_failures,
    tell_notice,
    tell_replaced,
    tell_set_aside,
)
from talkturn.cli.reading import reading_options
from talkturn.errors import InputError
from talkturn.loading import pipeline_path
from talkturn.readers import ReadOptions, find_inputs, read_all
from talkturn.report.formatting import counted
from talkturn.study.metadata import Metadata

if TYPE_CHECKING:
    from talkturn.batch.folder import ResultFolder
    from talkturn.report.corrections import Reviews

__all__ = ["add_arguments", "run"]

NOTICES_TOLD = 50  # With --out, the rest are only in notices.csv.


def run(options: argparse.Namespace) -> int:
    analyzer, metadata = make_analyzer(options), read_metadata(options)
    if options.out is None:
        return _analyze(options, analyzer, metadata, None)
    from talkturn.batch.folder import open_folder

    given = [*options.paths, *option_files(options)]
    with open_folder(
        options.out, given, overwrite=options.overwrite, pages=not options.no_pages
    ) as folder:
        return _analyze(options, analyzer, metadata, folder)


def _analyze(
    options: argparse.Namespace,
    analyzer: Analyzer,
    metadata: Metadata | None,
    folder: "ResultFolder | None",
) -> int:
    show, reviews = _printer(options), _read_reviews(options)
    downloads = [*reviews.replaced, *(review.source for review in reviews)] if reviews else []
    others = [*option_files(options), *downloads]
    inputs = find_inputs(options.paths, skip=others)
    skip = earlier_outputs(inputs, given=options.paths)
    reading = ReadOptions(**reading_options(options))
    conversations = partial(read_all, options.paths, reading, skip=[*skip, *others])
    # Results on the screen show progress themselves.
    redraw = sys.stderr.isatty() and not (show and sys.stdout.isatty())
    progress = FileProgress(max(len(inputs) - len(skip), 1), redraw=redraw)
    if folder:
        folder.check_nothing_dropped(conversations())
        tell(f"Analysing {counted(progress.files, 'file')} with the pipeline {options.pipeline}")
    is_on_screen = sys.stdout.isatty() and not (folder or options.jsonl)  # Notices among them.
    failures: list[InputError] = []
    reused = notices = 0
    tasks = run_batch(
        conversations(),
        analyzer,
        jobs=options.jobs,
        folder=folder,
        metadata=metadata,
        reviews=reviews,
    )
    with closing(tasks), closing(progress):
        for task in tasks:
            if task.failure:
                failures.append(task.failure)
            elif show:
                show(task.result)
            for notice in () if is_on_screen else task.notices:
                if (notices := notices + 1) <= NOTICES_TOLD or not folder:
                    progress.close()
                    tell_notice(task.id, notice)
            reused += task.reused
            progress.advance(task.source, failed=bool(task.failure))
    sys.stdout.flush()
    if folder and notices > NOTICES_TOLD:
        tell(f"{counted(notices - NOTICES_TOLD, 'more notice')}: see notices.csv")
    tell_mismatches(metadata)
    for review in reviews.unused() if reviews else ():
        tell(
            f"{review.source}: no conversation has the speech of '{review.id}', so it was not used"
        )
    tell_failures(failures)
    # A run that found nothing, as after a mistyped path, must not replace earlier results.
    if folder and progress.conversations:
        _publish(folder, analyzer, failures, reused)
    return exit_status(len(failures)) if progress.conversations or not failures else 1


def _publish(
    folder: "ResultFolder", analyzer: Analyzer, failures: list[InputError], reused: int
) -> None:
    from talkturn.study.methods import methods_text

    pipeline, counts = pipeline_path(analyzer.pipeline), folder.drafts.counts
    folder.publish(
        failures, methods_text(pipeline, analyzer.config, counts, failures=len(failures))
    )
    tell_set_aside(folder.output.set_aside)
    if folder.had_reviews and not counts["reviewed"]:
        tell(
            "The earlier results had people's corrections, and these have none. To apply them "
            "again, add --corrections with the folder of downloads."
        )
    for page in sorted(folder.path.glob("compare-*.html")):
        tell(f"{page} is of the earlier results. Run talkturn compare again.")
    earlier = f" ({reused:,} unchanged since an earlier run)" if reused else ""
    done = counted(counts["conversations"], "conversation")
    tell(f"Wrote {done}{earlier}. Open {folder.path / 'index.html'}")


def _read_reviews(options: argparse.Namespace) -> "Reviews | None":
    if not options.corrections:
        return None
    from talkturn.report.corrections import read_corrections

    reviews = read_corrections(options.corrections)
    tell_replaced(reviews.replaced)
    return reviews


def _printer(options: argparse.Namespace) -> Callable[[str], None] | None:
    if options.jsonl:
        return print
    if options.out:
        return None
    from talkturn.report.terminal import TerminalView

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console has every character.
    view = TerminalView(
        width=min(shutil.get_terminal_size((100, 0)).columns, 120),
        colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt",
        transcript=options.transcript,
    )
    return lambda result: print(view.render(json.loads(result)))
