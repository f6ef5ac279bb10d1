"""Telling an earlier run's tables from transcripts, where results lie among the input."""

import os
from collections.abc import Sequence
from pathlib import Path

from talkturn.readers import Input

STATE, MANIFEST = ".talkturn", "manifest.json"
EDITED = ".edited-"


def earlier_outputs(inputs: Sequence[Input]) -> list[Path]:
    paths = [item.paths[0] for item in inputs]
    parents = {path.parent for path in paths}
    folders = {folder for folder in parents if os.path.isfile(folder / STATE / MANIFEST)}
    if not folders:
        return []
    from talkturn.batch.folder import OUTPUTS

    return [
        path
        for path in paths
        if path.parent in folders and path.stem.partition(EDITED)[0] + path.suffix in OUTPUTS
    ]
