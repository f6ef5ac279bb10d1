"""Knowing a folder's conversations again after an edit, a move or a new name.

A conversation has marks, which are digests and so hold no path and no speech. It is the same as an
earlier one if the two share a mark.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from talkturn.batch.fingerprints import digest
from talkturn.errors import InputError
from talkturn.report.conversation import file_stem
from talkturn.report.files import STATE
from talkturn.report.output_folder import file_digest
from talkturn.report.records import RESULTS, Record, read_records, unicode_name
from talkturn.transcript import Conversation

ROSTER = "roster"


class Member(NamedTuple):
    """`speech` is a mark only if no other conversation of the folder has the same."""

    id: str
    speech: str
    marks: Sequence[str]
    page: str

    def line(self) -> str:
        return json.dumps(self) + "\n"


def member_of(conversation: Conversation, folder: Path) -> Member:
    texts = [turn.text for turn in conversation.turns]
    return _member(unicode_name(conversation.id), unicode_name(conversation.source), texts, folder)


def member_of_record(record: Record, folder: Path, page: str | None = None) -> Member:
    member = _member(record["id"], record["source"], [t["text"] for t in record["turns"]], folder)
    return member._replace(page=page) if page else member


def read_roster(path: Path) -> Iterator[Member]:
    with path.open("rb") as file:
        yield from (Member(*json.loads(line)) for line in file)


def earlier_members(folder: Path, written: Mapping[str, str]) -> list[Member]:
    """The results are asked if the roster is damaged, or missing as in the first release."""
    roster = folder / STATE / ROSTER
    if roster.is_file() and file_digest(roster) == written.get(f"{STATE}/{ROSTER}"):
        return list(read_roster(roster))
    if not (folder / RESULTS).is_file():
        return []
    try:
        return [member_of_record(record, folder) for record in read_records(folder)]
    except InputError as error:
        cause = f"{error.cause}; change --out, or add --overwrite"
        raise InputError(error.source, cause, error.line) from None


def dropped(earlier: Sequence[Member], present: Iterable[Member]) -> list[str]:
    """The ids of the earlier conversations that are not present. It stops once all are found."""
    bearers = defaultdict(list)
    for member in earlier:
        for mark in (member.speech, *member.marks):
            bearers[mark].append(member.id)
    missing = dict.fromkeys(member.id for member in earlier)
    for member in present if missing else ():
        found = [ids[0] for mark in member.marks if (ids := bearers.get(mark))]
        if not found and len(bearers.get(member.speech, ())) == 1:
            found = bearers[member.speech]
        for name in found[:1]:
            missing.pop(name, None)
        if not missing:
            break
    return list(missing)


class PageNames:
    """A conversation keeps its page's name, since Firefox files a review under the page's path."""

    def __init__(self, earlier: Iterable[Member], folder: Path) -> None:
        self._earlier = {mark: member.page for member in earlier for mark in member.marks}
        self._folder, self._taken = folder, set[str]()

    def __call__(self, conversation: Conversation) -> str | None:
        """None for the name that its id gives."""
        if not self._earlier:
            return None
        member = member_of(conversation, self._folder)
        names = (
            *map(self._earlier.get, member.marks),
            member.page,
            f"{member.page}--{member.marks[0]}",
        )
        self._taken.add(page := next(name for name in names if name and name not in self._taken))
        return page


def _member(name: Any, source: str | None, texts: list[str], folder: Path) -> Member:
    speech, place = _mark(*texts), os.path.abspath(source or "")
    # An id gains its folder's name when a namesake joins it.
    own_name = name.rpartition("/")[2]
    try:
        from_folder = Path(os.path.relpath(place, folder)).as_posix()
    except ValueError:  # It is on another drive.
        from_folder = place
    marks = [_mark(name, speech), _mark(name, place), _mark(name, from_folder)]
    marks += [_mark(own_name, place), _mark(own_name, from_folder)]
    return Member(name, speech, marks, file_stem(name))


def _mark(*parts: str) -> str:
    return digest("\0".join(parts).encode(errors="backslashreplace"))[:16]
