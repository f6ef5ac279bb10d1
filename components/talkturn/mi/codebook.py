"""Codebooks: which group of MI behaviour each of a coding scheme's codes belongs to."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from talkturn.errors import InputError
from talkturn.transcript import CLINICIAN, PATIENT

BUILT_IN = ("talkturn", "behaviours", "misc", "miti", "myscope")
# The two kinds of question and of reflection, which a scheme may leave untold.
KINDS = {
    "open_question": "question",
    "closed_question": "question",
    "simple_reflection": "reflection",
    "complex_reflection": "reflection",
}
MITI_BEHAVIOURS = {
    "affirm": "other",
    "seek_collaboration": "other",
    "emphasize_autonomy": "other",
    "give_information": "therapist_input",
    "persuade": "therapist_input",
    "persuade_with_permission": "therapist_input",
    "confront": "other",
}
# A fine group also counts towards its parent.
PARENTS = KINDS | MITI_BEHAVIOURS
CLINICIAN_GROUPS = ("question", "reflection", *KINDS, "therapist_input", "other")
PATIENT_GROUPS = ("change", "sustain", "neutral")
GROUPS = (*CLINICIAN_GROUPS, *MITI_BEHAVIOURS, *PATIENT_GROUPS)
UNCODED = "uncoded"  # A scheme's own mark for speech that gets no code.
CONSISTENT, INCONSISTENT = "consistent", "inconsistent"

_SIDES = {CLINICIAN, PATIENT}
_DASHES = str.maketrans("–—−", "---")


class Behavior(NamedTuple):
    group: str
    mi: str | None = None

    @property
    def coarse(self) -> str:
        return PARENTS.get(self.group, self.group)

    @property
    def role(self) -> str | None:
        if self.group == UNCODED:
            return None
        return PATIENT if self.group in PATIENT_GROUPS else CLINICIAN

    @property
    def broad_mi(self) -> str | None:
        """As in MISC, which also takes these for MI-consistent."""
        added = self.group in ("open_question", "persuade_with_permission")
        return self.mi or (CONSISTENT if added or self.coarse == "reflection" else None)


@lru_cache(maxsize=1024)
def code_key(code: str) -> str:
    """What is left of a code without case, spaces and a word processor's dashes."""
    return re.sub(r"[\s_]+", "", code.casefold().translate(_DASHES))


def fine_codes(
    codes: Sequence[str | None], subcodes: Sequence[str | None] | None
) -> list[str | None]:
    """`question:open` where there is a subcode, and else the code."""
    pairs = zip(codes, subcodes or [None] * len(codes), strict=True)
    return [f"{code}:{subcode}" if code and subcode else code for code, subcode in pairs]


class Codebook:
    """In a code of `entries`, `*` stands for any text. The longest code that matches wins."""

    def __init__(self, name: str, entries: Mapping[str, Behavior]) -> None:
        self.name = name
        self.entries = {code_key(code): behavior for code, behavior in entries.items()}
        self.groups = {name for each in entries.values() for name in (each.group, each.coarse)}
        self._patterns = [
            (re.compile(".*".join(map(re.escape, key.split("*")))), self.entries[key])
            for key in sorted(self.entries, key=len, reverse=True)
            if "*" in key
        ]

    def find(self, code: str | None) -> Behavior | None:
        """A `code:subcode` that has no entry of its own takes that of its code."""
        if not code:
            return None
        key = code_key(code)
        like = (behavior for pattern, behavior in self._patterns if pattern.fullmatch(key))
        return self.entries.get(key) or next(like, None) or self.entries.get(key.split(":")[0])

    def find_all(
        self, codes: Sequence[str | None], roles: Sequence[str | None] | None = None
    ) -> list[Behavior | None]:
        """A code on the wrong role's turn is unknown: MISC's ST is not sustain talk."""
        found = {code: self.find(code) for code in set(codes)}
        pairs = zip(map(found.get, codes), roles or [None] * len(codes), strict=True)
        return [None if each and {each.role, role} == _SIDES else each for each, role in pairs]

    def knows(self, codes: Iterable[str | None]) -> bool:
        return all(self.find(code) for code in set(codes) if code)

    def fits(self, codes: Iterable[str | None]) -> bool:
        """Whether it knows at least half of the codes, repeats counted."""
        found = self.find_all([code for code in codes if code])
        return 2 * found.count(None) <= len(found)

    def marks(self, mi: str) -> bool:
        """Whether any code is marked so. If none is, a count of them is undefined."""
        return any(behavior.mi == mi for behavior in self.entries.values())


def parse_codebook(source: str, rows: Iterable[tuple[int, Mapping[str, str]]]) -> Codebook:
    """From numbered rows with the columns `code`, `group` and, optionally, `mi`."""
    groups = {code_key(group): group for group in (*GROUPS, UNCODED)}
    marks = {"": None, CONSISTENT: CONSISTENT, INCONSISTENT: INCONSISTENT}
    entries: dict[str, Behavior] = {}
    for line, row in rows:
        code, group = code_key(row["code"]), code_key(row["group"])
        mi = code_key(row.get("mi", "")).removeprefix("mi").lstrip("-")
        if not code:
            raise InputError(source, "the code is empty", line)
        if group not in groups:
            raise InputError(source, f"the group must be one of {', '.join(groups.values())}", line)
        if mi not in marks:
            raise InputError(source, "'mi' must be consistent, inconsistent or empty", line)
        behavior = Behavior(groups[group], marks[mi])
        if behavior.mi and behavior.role != CLINICIAN:
            raise InputError(source, "only a clinician's code is consistent or inconsistent", line)
        if entries.setdefault(code, behavior) != behavior:
            raise InputError(source, "an earlier row gives this code another meaning", line)
    if not entries:
        raise InputError(source, "the codebook has no codes")
    return Codebook(Path(source).stem, entries)


@cache
def _built_in(name: str) -> Codebook:
    path = Path(__file__).with_name("codebooks") / f"{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return parse_codebook(str(path), enumerate(csv.DictReader(file), start=2))


def load_codebook(codebook: str | Path | Codebook = "talkturn") -> Codebook:
    """One of `BUILT_IN` by its name, or a table of your own by its path."""
    if isinstance(codebook, Codebook):
        return codebook
    if str(codebook).lower() in BUILT_IN:
        return _built_in(str(codebook).lower())
    if not Path(codebook).exists():
        raise InputError(codebook, f"there is no such file. Built in are {', '.join(BUILT_IN)}")
    from talkturn.readers import read_table

    table = read_table(codebook, expect=["code", "group", "mi"])
    columns = {name: table.find((), name) for name in ("code", "group")}
    columns["mi"] = table.find(["mi", "mi_consistent", "consistency", "adherence"])
    rows = (
        (line, {name: cells[column] for name, column in columns.items() if column})
        for line, cells in table
    )
    return parse_codebook(table.source, rows)


def best_codebook(codes: Iterable[str | None]) -> Codebook:
    """The built-in codebook that knows most of the distinct codes."""
    return _best_for(frozenset(codes))


@lru_cache(maxsize=256)
def _best_for(distinct: frozenset[str | None]) -> Codebook:
    codebooks = map(_built_in, BUILT_IN)
    return max(codebooks, key=lambda book: sum(book.find(code) is not None for code in distinct))


def choose_codebook(given: str | Path | Codebook | None, codes: Iterable[str | None]) -> Codebook:
    return load_codebook(given) if given else best_codebook(codes)
