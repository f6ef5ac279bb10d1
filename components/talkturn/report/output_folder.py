"""The one way in which a command writes a folder: locked, private, and all or nothing.

A run writes into a hidden draft. Publishing only renames, by a plan that is saved first: a failure
takes the plan back, and the next run completes one that a kill cut short. A manifest holds the
digest of each file as it was written, so that nothing else is ever deleted.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from talkturn.errors import InputError
from talkturn.report.files import (
    PRIVATE_FILE,
    PRIVATE_FOLDER,
    STATE,
    flush_to_disk,
    write_text,
    writing,
)

MANIFEST, MANIFEST_FORMAT = "manifest.json", 2
DRAFTS, RETIRED, PLAN = f"{STATE}/drafts", f"{STATE}/retired", f"{STATE}/plan.json"
EDITED = re.compile(r"\.edited-\d+(?=\.[^.]*$|$)")


class OutputFolder:
    """Write files under `draft`, then call `publish`.

    `written` has the digests of the files that this job last wrote. It is None if that is unknown.
    """

    def __init__(self, path: Path, job: str, *, overwrite: bool) -> None:
        self.path, self.state, self.draft = path, path / STATE, path / DRAFTS
        self.set_aside: list[Path] = []
        self._manifest = f"{STATE}/{job}.{MANIFEST}" if job else f"{STATE}/{MANIFEST}"
        self.written = _read_manifest(path, self._manifest, overwrite=overwrite)

    def adopt(self, files: Iterable[Path]) -> None:
        """Take these as ours, in a folder from a release that did not list them."""
        found = {_name(file, self.path): file_digest(file) for file in files if file.is_file()}
        self.written = (self.written or {}) | found

    def publish(self, *, last: str | None = None) -> None:
        """`last` is the first file to go and the last to come: it is there only when all are."""
        files = {_name(file, self.draft): file_digest(file) for file in _seal(self.draft)}
        manifest = {"format": MANIFEST_FORMAT, "files": files}
        write_text(self.draft / self._manifest, json.dumps(manifest))
        earlier = self.written or {}
        arriving = sorted([*files, self._manifest], key=lambda name: name == last)
        plan, set_aside = [], []
        for name in sorted({*earlier, *arriving}, key=lambda name: (name != last, name)):
            path = self.path / name
            if not os.path.lexists(path):
                continue
            known = (earlier.get(name), files.get(name))
            if name.startswith(f"{STATE}/") or (path.is_file() and file_digest(path) in known):
                plan.append((name, f"{RETIRED}/{name}"))
            elif name in files:  # It is in the way, and is someone's work.
                set_aside.append(_free_name(path))
                plan.append((name, _name(set_aside[-1], self.path)))
        plan += [(f"{DRAFTS}/{name}", name) for name in arriving]
        write_text(self.path / PLAN, json.dumps(plan))
        try:
            _move(self.path, plan)
        except BaseException:
            _move(self.path, [(target, source) for source, target in reversed(plan)])
            (self.path / PLAN).unlink()
            raise
        (self.path / PLAN).unlink()
        self.set_aside = set_aside
        for emptied in {parent for gone in earlier for parent in Path(gone).parents[:-1]}:
            with suppress(OSError):  # Only a folder that is now empty goes.
                (self.path / emptied).rmdir()


@contextmanager
def output_folder(path: Path, job: str = "", *, overwrite: bool = False) -> Iterator[OutputFolder]:
    """Lock the folder for one run. Jobs that may share a folder have different names."""
    if path.exists() and not path.is_dir():
        raise InputError(path, "a file stands where a folder must go; give another --out")
    is_new, state = not path.exists(), path / STATE
    path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    state.mkdir(PRIVATE_FOLDER, exist_ok=True)
    with writing(path, state / "lock"):
        try:
            _finish_plan(path)
            _clear(path)
            (path / DRAFTS).mkdir(PRIVATE_FOLDER)
            yield OutputFolder(path, job, overwrite=overwrite)
        finally:
            _clear(path)
            if {entry.name for entry in state.iterdir()} <= {"lock"}:
                shutil.rmtree(state, ignore_errors=True)
                if is_new:
                    with suppress(OSError):
                        path.rmdir()


def written_files(folder: Path) -> set[str]:
    """The names that any job's manifest lists."""
    manifests = (_name(path, folder) for path in (folder / STATE).glob(f"*{MANIFEST}"))
    return {name for each in manifests for name in _read_manifest(folder, each, True) or ()}


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_manifest(folder: Path, name: str, overwrite: bool) -> dict[str, str] | None:
    if not (folder / name).is_file():
        return None
    try:
        manifest = json.loads((folder / name).read_bytes())
        if manifest["format"] <= MANIFEST_FORMAT:
            files = manifest["tables" if manifest["format"] == 1 else "files"]
            return {name: digest for name, digest in files.items() if _is_inside(name)}
    except (ValueError, KeyError, TypeError, AttributeError):
        if overwrite:
            return None
        cause = "this list of the folder's results is damaged; change --out, or add --overwrite"
        raise InputError(folder / name, cause) from None
    raise InputError(folder, "a newer talkturn wrote this folder; upgrade talkturn")


def _seal(draft: Path) -> Iterator[Path]:
    """Each file, made private and flushed to the disk. Pages are too many, and can be remade."""
    for path in sorted(draft.rglob("*")):
        if path.is_file():
            with suppress(OSError):  # A memory stick or a network drive may have no modes.
                path.chmod(PRIVATE_FILE)
            if path.suffix != ".html":
                flush_to_disk(path)
            yield path


def _move(folder: Path, plan: Iterable[Sequence[str]]) -> None:
    """A step that was taken already is passed over, so a plan can be run again."""
    for source, target in ((folder / step[0], folder / step[1]) for step in plan):
        if os.path.lexists(source) and not os.path.lexists(target):
            _make_folder(target.parent)
            shutil.move(source, target)


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(PRIVATE_FOLDER)


def _finish_plan(folder: Path) -> None:
    if (folder / PLAN).is_file():
        try:
            plan = list(json.loads((folder / PLAN).read_bytes()))
        except (ValueError, TypeError):
            raise InputError(folder / PLAN, "this is damaged; give another --out") from None
        _move(folder, (step for step in plan if all(map(_is_inside, step))))
        (folder / PLAN).unlink()


def _clear(folder: Path) -> None:
    if not (folder / PLAN).exists():  # A plan that is not complete still needs them.
        for name in (DRAFTS, RETIRED):
            shutil.rmtree(folder / name, ignore_errors=True)


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
