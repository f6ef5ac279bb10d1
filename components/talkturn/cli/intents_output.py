"""The folder that `talkturn intents --out` writes."""

import argparse
import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talkturn.cli.printing import tell, tell_set_aside
from talkturn.errors import InputError
from talkturn.intents.component import IntentClusterer
from talkturn.intents.results import Discovery, Progress
from talkturn.report import intents_tables as tables
from talkturn.report.files import write_text
from talkturn.report.output_folder import output_folder

PAGE, PIPELINE, ROUTED = "index.html", "pipeline", "routed.csv"
DISCOVERY_FILES = (PAGE, PIPELINE, *tables.FILES)
# What decides the clusters. Their number is in the table of names.
RERUN_OPTIONS = (
    *("pipeline", "text_column", "role_column", "sheet", "no_roles", "method"),
    *("automatic", "prefix", "keep_automatic", "no_mask"),
)


@contextmanager
def intents_folder(path: Path, table: Path, *, routing: bool, overwrite: bool) -> Iterator[Path]:
    """A draft of the folder. It is refused before the work starts, so that no time is lost."""
    with output_folder(path, "routing" if routing else "intents", overwrite=overwrite) as folder:
        for file in (path / name for name in ((ROUTED,) if routing else DISCOVERY_FILES)):
            if file.exists() and file.samefile(table):
                raise InputError(file, "the results would replace the input. Give another --out")
            if file.exists() and not overwrite:
                raise InputError(file, "this exists. Give another --out, or --overwrite")
        yield folder.draft
        if folder.written is None:  # The first release listed nothing, but a router is not edited.
            router = (folder.draft / PIPELINE).rglob("*")
            folder.adopt(path / file.relative_to(folder.draft) for file in router)
        folder.publish(last=f"{PIPELINE}/config.cfg")
    tell_set_aside(folder.set_aside)
    tell(f"Open {path / (ROUTED if routing else PAGE)}")


def write_folder(
    folder: Path,
    discovery: Discovery,
    clusterer: IntentClusterer,
    options: argparse.Namespace,
    progress: Progress,
) -> None:
    from talkturn.intents.analysis import analyse
    from talkturn.report.intents_page import intents_page

    progress("Writing the page and tables", 0, 1)
    analysis = analyse(discovery, clusterer.pretrained)
    tables.write_tables(folder, discovery, analysis)
    page = intents_page(discovery, analysis, title=options.table.name, rerun=_rerun(options))
    write_text(folder / PAGE, page)
    clusterer.nlp.meta.pop("performance", None)  # These scores were of the other components.
    clusterer.nlp.meta.update(name="intents", description="Routes messages to intents.")
    clusterer.nlp.to_disk(folder / PIPELINE)


def _rerun(options: argparse.Namespace) -> str:
    """The command that finds the same clusters, and gives them the downloaded names."""
    words = ["talkturn", "intents", str(options.table)]
    for name in RERUN_OPTIONS:
        flag, value = f"--{name.replace('_', '-')}", getattr(options, name)
        values = value if isinstance(value, list) else [value] * bool(value)
        words += [flag if each is True else f"{flag}={each}" for each in values]
    words += ["--names", tables.CLUSTERS, f"--out={options.out}", "--overwrite"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
