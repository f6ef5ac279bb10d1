"""The options of `talkturn analyze`, and the pipeline settings that they make."""

import argparse
from pathlib import Path

from talkturn.batch.analyzer import Analyzer
from talkturn.cli.metadata import add_metadata_arguments
from talkturn.cli.reading import add_reading_arguments
from talkturn.errors import TalkturnError
from talkturn.loading import pipeline_path

# The options that change a component's setting, and what a pipeline without that component lacks.
SETTINGS = {
    "summary_words": ("talkturn_summarizer", "words", "summary"),
    "summary_focus": ("talkturn_summarizer", "focus", "summary"),
    "counselling": ("talkturn_fidelity", "counselling", "MI scores"),
    "codebook": ("talkturn_fidelity", "codebook", "MI scores"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="transcripts, or folders of them")
    add("--pipeline", default="md", help="md (default), sm, an installed pipeline, or a folder")
    add("--jsonl", action="store_true", help="print a JSON object for each conversation")
    add("--transcript", action="store_true", help="in the terminal, show the coded transcript too")
    add("--out", metavar="DIR", type=Path, help="write results, tables and pages; it can resume")
    add("--overwrite", action="store_true", help="drop the results of other input in DIR")
    add("--no-pages", action="store_true", help="write no page for each conversation")
    add("--jobs", metavar="N", type=_positive, default=1, help="processes to use (default: 1)")
    add("--summary-words", metavar="N", type=_positive, help="the most words in a summary")
    add("--summary-focus", choices=["visit", "phq9"], help="the whole visit, or mental health")
    add(
        "--counselling",
        action=argparse.BooleanOptionalAction,
        help="say whether the conversations are counselling, and so get MI grades and feedback",
    )
    add("--codebook", metavar="NAME|FILE", help="the codebook of a pipeline with your own MI codes")
    add(
        "--corrections",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="apply the reviews that were downloaded from the pages",
    )
    add_metadata_arguments(parser)
    add_reading_arguments(parser)


def option_files(options: argparse.Namespace) -> list[Path]:
    """The files that options name. They may lie among the transcripts, but are none."""
    return [Path(name) for name in (options.metadata, options.codebook) if name]


def make_analyzer(options: argparse.Namespace) -> Analyzer:
    from spacy.util import load_config

    components = load_config(pipeline_path(options.pipeline) / "config.cfg")["components"]
    config = {}
    for option, (component, setting, product) in SETTINGS.items():
        if (value := getattr(options, option)) is not None:
            if component not in components:
                raise TalkturnError(f"The pipeline '{options.pipeline}' makes no {product}.")
            config[f"components.{component}.{setting}"] = value
    return Analyzer(options.pipeline, config)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)
