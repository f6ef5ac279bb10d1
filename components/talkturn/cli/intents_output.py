"""The folder that `talkturn intents --out` writes, and its progress display."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talkturn.errors import InputError
from talkturn.intents.component import IntentClusterer
from talkturn.intents.results import Discovery, Progress
from talkturn.report import intents_tables as tables
from talkturn.report.files import write_text

PAGE, PIPELINE, ROUTED = "index.html", "pipeline", "routed.csv"
DISCOVERY_FILES = (PAGE, PIPELINE, *tables.FILES)
SECONDS_BETWEEN_LINES = 5


def check_folder(folder: Path, table: Path, *, routing: bool, overwrite: bool) -> None:
    """Refuse before the work starts, so that no time is lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "--out needs a folder, and this is a file")
    for path in (folder / name for name in ((ROUTED,) if routing else DISCOVERY_FILES)):
        if path.exists() and path.samefile(table):
            raise InputError(path, "the results would replace the input. Give another --out")
        if path.exists() and not overwrite:
            raise InputError(path, "this exists. Give another --out, or --overwrite")


def write_folder(
    folder: Path, discovery: Discovery, clusterer: IntentClusterer, title: str, progress: Progress
) -> None:
    from talkturn.intents.analysis import analyse
    from talkturn.report.intents_page import intents_page

    progress("Writing the page and tables", 0, 1)
    analysis = analyse(discovery, clusterer.pretrained)
    tables.write_tables(folder, discovery, analysis)
    write_text(folder / PAGE, intents_page(discovery, analysis, title=title))
    clusterer.nlp.meta.pop("performance", None)  # These scores were of the other components.
    clusterer.nlp.meta.update(name="intents", description="Routes messages to intents.")
    clusterer.nlp.to_disk(folder / PIPELINE)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal. A log gets a line every few seconds, and so none from a short run."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(stage: str, done: int, total: int) -> None:
            nonlocal last
            if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
                print(f"{stage}: {done:,} of {total:,}", file=sys.stderr, flush=True)
                last = time.monotonic()

        yield log
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, n: bar.update(task, description=stage, completed=done, total=n)
