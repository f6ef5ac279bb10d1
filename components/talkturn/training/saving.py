"""Writing a pipeline's folder whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talkturn.errors import InputError


def check_pipeline_folder(path: Path, *, overwrite: bool) -> None:
    """Only an empty folder, or with `overwrite` one that holds a pipeline, may be written."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if not (path / "config.cfg").is_file():
        raise InputError(path, "this exists and is not a pipeline; choose another folder")
    if not overwrite:
        raise InputError(path, "this holds a pipeline; choose another folder, or add --overwrite")


@contextmanager
def pipeline_folder(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A draft that becomes `path` once it is complete. The user's own files there are kept."""
    check_pipeline_folder(path, overwrite=overwrite)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".talkturn-", dir=path.parent) as scratch:
        draft = Path(scratch, "new")
        draft.mkdir()
        yield draft
        if path.exists():
            written = [entry.name for entry in draft.iterdir()]
            shutil.copytree(
                path,
                draft,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda folder, _: written if Path(folder) == path else [],
            )
            path.rename(Path(scratch, "old"))
        draft.rename(path)
