"""Writing a pipeline's folder whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talkturn.errors import InputError
from talkturn.report.files import STATE
from talkturn.report.output_folder import output_folder

CONFIG = "config.cfg"


def check_pipeline_folder(path: Path, *, overwrite: bool) -> None:
    """Only an empty folder, or with `overwrite` one that holds a pipeline, may be written."""
    if not path.exists() or (path.is_dir() and {each.name for each in path.iterdir()} <= {STATE}):
        return
    if not (path / CONFIG).is_file():
        raise InputError(path, "this exists and is not a pipeline; choose another folder")
    if not overwrite:
        raise InputError(path, "this holds a pipeline; choose another folder, or add --overwrite")


@contextmanager
def pipeline_folder(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A draft whose files replace those of `path` at the end. The user's own files are kept."""
    with output_folder(path, "train", overwrite=overwrite) as folder:
        check_pipeline_folder(path, overwrite=overwrite)
        yield folder.draft
        if folder.written is None:
            folder.adopt(path / each.relative_to(folder.draft) for each in folder.draft.rglob("*"))
        folder.publish(last=CONFIG)
