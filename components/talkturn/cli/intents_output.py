"""The folder that `talkturn intents --out` writes."""

from pathlib import Path

from talkturn.errors import InputError
from talkturn.intents.component import IntentClusterer
from talkturn.intents.results import Discovery, Progress
from talkturn.report import intents_tables as tables
from talkturn.report.files import write_text

PAGE, PIPELINE, ROUTED = "index.html", "pipeline", "routed.csv"
DISCOVERY_FILES = (PAGE, PIPELINE, *tables.FILES)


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
