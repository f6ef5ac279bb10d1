"""Writing a file so that it is whole or absent, and private to its owner."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from talkturn.errors import InputError, TalkturnError

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
STATE = ".talkturn"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(path, flags, PRIVATE_FILE)


def open_text(path: Path) -> TextIO:
    """For writing UTF-8, with line ends as written."""
    return open(path, "w", encoding="utf-8", errors="replace", newline="", opener=open_private)


@contextmanager
def writing(output: Path, lock: Path) -> Iterator[None]:
    """Keep other runs away from `output`, and explain a full disk."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(lock, timeout=0, mode=PRIVATE_FILE):
            yield
    except Timeout:
        raise InputError(output, "another run of talkturn is writing here") from None
    except OSError as error:
        # NumPy reports a short write with no number.
        if error.errno not in NO_ROOM and "requested and" not in str(error):
            raise
        if STATE in output.parts:  # A draft, of which the user knows only the folder.
            output = Path(*output.parts[: output.parts.index(STATE)])
        raise TalkturnError(
            f"{output} could not be written: {error.strerror or 'the disk is full'}. What was "
            "there is unchanged. Make room and run the same command again."
        ) from None


@contextmanager
def draft_file(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """A place to write, which takes the name `path` once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, lock = (path.with_name(f".{path.name}.{end}") for end in ("unfinished", "lock"))
    with writing(path, lock):
        try:
            if path.exists() and not overwrite:
                raise InputError(path, "this file exists. Choose another, or give --overwrite")
            draft.unlink(missing_ok=True)
            draft.touch(PRIVATE_FILE)
            yield draft
            flush_to_disk(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
            with suppress(OSError):  # Windows removes it when it is released.
                lock.unlink()


@contextmanager
def atomic_file(path: Path, *, overwrite: bool = True) -> Iterator[TextIO]:
    with draft_file(path, overwrite=overwrite) as draft, open_text(draft) as file:
        yield file


def write_text(path: Path, text: str, *, overwrite: bool = True) -> None:
    with atomic_file(path, overwrite=overwrite) as file:
        file.write(text)


def flush_to_disk(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
