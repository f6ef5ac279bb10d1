"""Telling an earlier run's tables from transcripts, where results lie among the input."""

import os
from collections.abc import Sequence
from pathlib import Path

from talkturn.readers import Input
from talkturn.report.files import STATE
from talkturn.report.output_folder import EDITED, written_files
from talkturn.report.records import RESULTS


def earlier_outputs(inputs: Sequence[Input], *, given: Sequence[Path] = ()) -> list[Path]:
    """The files in folders that talkturn wrote, less those that were `given` by name."""
    paths = [item.paths[0] for item in inputs]
    folders = {
        folder for parent in {p.parent for p in paths} for folder in (parent, *parent.parents)
    }
    ours = {
        folder / name
        for folder in folders
        if os.path.isdir(folder / STATE) and (names := written_files(folder))
        for name in (*names, RESULTS)
    }
    return [
        path
        for path in (paths if ours else ())
        if path.parent / EDITED.sub("", path.name) in ours and path not in given
    ]
