"""Listing the files to read, each under a name of its own."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from talkturn.readers.formats import RECORDINGS, SUFFIXES, TRANSCRIBE
from talkturn.readers.formats.textgrid import split_speaker_files

StrPath = str | os.PathLike[str]
SYSTEM_PREFIXES = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class Input:
    """A file, or a conversation's files if each speaker has one. `fault` rules it out."""

    name: str
    paths: tuple[Path, ...]
    fault: str | None = None


def find_inputs(paths: StrPath | Iterable[StrPath], *, skip: Iterable[StrPath] = ()) -> list[Input]:
    """The files given, and those of known formats in the folders, less what is in `skip`.

    A name is the path within its folder, less the suffix, and grows where two would be the same.
    """
    skipped = {Path(os.path.realpath(path)) for path in skip}
    inputs: dict[str, Input] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        found = [Input(path.stem, (path,))]
        if os.path.isdir(path):
            found = list(_walk(path, skipped)) or [Input(path.name, (path,), _why_empty(path))]
        for item in found:
            inputs.setdefault(os.path.abspath(item.paths[0]), item)
    return _name_apart(_join_speaker_files(list(inputs.values())))


def _why_empty(folder: Path) -> str:
    names = (name for _, _, files in os.walk(folder) for name in files)
    if any(Path(name).suffix.lower() in RECORDINGS for name in names):
        return TRANSCRIBE
    return "the folder is empty, or has no file of a format that talkturn reads"


def _walk(root: Path, skipped: set[Path]) -> Iterator[Input]:
    faults: list[OSError] = []
    seen = set()
    for folder, folders, files in os.walk(root, onerror=faults.append, followlinks=True):
        seen.add(Path(folder).resolve())
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(SYSTEM_PREFIXES)
            and (target := Path(folder, name).resolve()) not in seen
            and target not in skipped
        ]
        for name in sorted(files):
            path = Path(folder, name)
            is_input = not name.startswith(SYSTEM_PREFIXES) and path.suffix.lower() in SUFFIXES
            if is_input and not (skipped and Path(os.path.realpath(path)) in skipped):
                yield Input(path.relative_to(root).with_suffix("").as_posix(), (path,))
    for fault in faults:
        path = Path(fault.filename)
        yield Input(path.name, (path,), f"the folder cannot be read ({fault.strerror})")


def _join_speaker_files(inputs: list[Input]) -> list[Input]:
    groups = split_speaker_files([item.paths[0] for item in inputs])
    joined = []
    for item in inputs:
        if item.paths[0] not in groups:
            joined.append(item)
            continue
        stem, paths = groups[item.paths[0]]
        if item.paths[0] == paths[0]:
            joined.append(Input(item.name.removesuffix(paths[0].stem) + stem, paths))
    return joined


def _name_apart(inputs: list[Input]) -> list[Input]:
    """Files of one folder differ by their suffixes, and others by their folders."""
    places = [(os.path.abspath(item.paths[0].parent), item.name) for item in inputs]
    twins = Counter(places)
    inputs = [
        replace(item, name=item.name + item.paths[0].suffix) if twins[place] > 1 else item
        for item, place in zip(inputs, places, strict=True)
    ]
    spellings = [_spellings(item) for item in inputs]
    for _ in range(max(map(len, spellings), default=0)):
        counts = Counter(names[0] for names in spellings)
        spellings = [
            names[1:] if counts[names[0]] > 1 and names[1:] else names for names in spellings
        ]
    return [replace(item, name=names[0]) for item, names in zip(inputs, spellings, strict=True)]


def _spellings(item: Input) -> list[str]:
    """The name, then the name under more and more of its folders."""
    folders = Path(os.path.abspath(item.paths[0])).parts[1 : -1 - item.name.count("/")]
    return ["/".join([*folders[first:], item.name]) for first in range(len(folders), -1, -1)]
