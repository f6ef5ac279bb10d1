"""`--metadata`, for each command that has it."""

import argparse
from pathlib import Path

from talkturn.cli.printing import tell
from talkturn.study.metadata import Metadata


def add_metadata_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--metadata", type=Path, metavar="TABLE", help="a row for each conversation: arm, site...")
    add("--metadata-id", metavar="NAME", help="its column of conversation ids or file names")


def read_metadata(options: argparse.Namespace) -> Metadata | None:
    return Metadata(options.metadata, id_column=options.metadata_id) if options.metadata else None


def tell_mismatches(metadata: Metadata | None) -> None:
    for message in metadata.mismatches() if metadata else ():
        tell(message)
