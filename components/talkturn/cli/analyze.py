"""`talkturn analyze`. What only `--out` needs is imported only then, to keep start-up short."""

import argparse
import errno
import io
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from talkturn.batch.analyzer import Analyzer
from talkturn.batch.earlier_outputs import earlier_outputs
from talkturn.batch.progress import FileProgress
from talkturn.batch.runner import run_batch
from talkturn.cli.printing import exit_status, tell, tell_failures
from talkturn.cli.reading import add_reading_arguments, reading_options
from talkturn.errors import InputError, TalkturnError
from talkturn.loading import pipeline_path
from talkturn.readers import ReadOptions, find_inputs, read_all
from talkturn.report.formatting import counted

if TYPE_CHECKING:
    from talkturn.batch.folder import ResultFolder

SUMMARIZER = "talkturn_summarizer"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="transcripts, or folders of them")
    add("--pipeline", default="md", help="md (default), sm, an installed pipeline, or a folder")
    add("--jsonl", action="store_true", help="print a JSON object for each conversation")
    add("--out", metavar="DIR", type=Path, help="write results, tables and pages; it can resume")
    add("--overwrite", action="store_true", help="replace the results of other input in DIR")
    add("--no-pages", action="store_true", help="write no page for each conversation")
    add("--jobs", metavar="N", type=_positive, default=1, help="processes to use (default: 1)")
    add("--summary-words", metavar="N", type=_positive, help="the most words in a summary")
    add("--summary-focus", choices=["visit", "phq9"], help="the whole visit, or mental health")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> int:
    analyzer = _make_analyzer(options)
    if options.out is None:
        return _analyze(options, analyzer, None)
    from talkturn.batch.folder import open_folder

    settings = {"overwrite": options.overwrite, "pages": not options.no_pages}
    try:
        with open_folder(options.out, options.paths, **settings) as folder:
            return _analyze(options, analyzer, folder)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise TalkturnError(
            f"{options.out} could not be written: {error.strerror}. Make room and run the same "
            "command again; it will go on from here."
        ) from None


def _analyze(options: argparse.Namespace, analyzer: Analyzer, folder: "ResultFolder | None") -> int:
    inputs = find_inputs(options.paths)
    skip = earlier_outputs(inputs)
    conversations = read_all(options.paths, ReadOptions(**reading_options(options)), skip=skip)
    show = _printer(options)
    # Results on the screen show progress themselves.
    redraw = sys.stderr.isatty() and not (show and sys.stdout.isatty())
    progress = FileProgress(max(len(inputs) - len(skip), 1), redraw=redraw)
    if folder:
        tell(f"Analysing {counted(progress.files, 'file')} with the pipeline {options.pipeline}")
    failures: list[InputError] = []
    reused = 0
    tasks = run_batch(conversations, analyzer, jobs=options.jobs, folder=folder)
    with closing(tasks), closing(progress):
        for task in tasks:
            if task.failure:
                failures.append(task.failure)
            elif show:
                show(task.result)
            reused += task.reused
            progress.advance(task.source, failed=bool(task.failure))
    sys.stdout.flush()
    tell_failures(failures)
    # A run that found nothing, as after a mistyped path, must not replace earlier results.
    if folder and progress.conversations:
        folder.publish(failures)
        for path in folder.set_aside:
            tell(f"A file that talkturn did not write as it stood was kept as {path}")
        earlier = f" ({reused:,} unchanged since an earlier run)" if reused else ""
        done = counted(progress.conversations, "conversation")
        tell(f"Wrote {done}{earlier}. Open {folder.path / 'index.html'}")
    return exit_status(len(failures)) if progress.conversations or not failures else 1


def _make_analyzer(options: argparse.Namespace) -> Analyzer:
    from spacy.util import load_config

    folder = pipeline_path(options.pipeline)
    given = {"words": options.summary_words, "focus": options.summary_focus}
    config = {f"components.{SUMMARIZER}.{key}": value for key, value in given.items() if value}
    if config and SUMMARIZER not in load_config(folder / "config.cfg")["components"]:
        raise TalkturnError(f"The pipeline '{options.pipeline}' makes no summary.")
    return Analyzer(options.pipeline, config)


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
    )
    return lambda result: print(view.render(json.loads(result)))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)
