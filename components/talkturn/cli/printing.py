"""Results go to standard output, and messages to standard error."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.report.formatting import printable
from talkturn.report.records import to_json


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def tell_failures(failures: Iterable[InputError]) -> None:
    for failure in failures:
        tell(f"talkturn: {failure}")


def tell_notice(conversation_id: str, notice: dict[str, Any]) -> None:
    turn = "" if notice["turn"] is None else f", turn {notice['turn']}"
    tell(f"Notice: {conversation_id}{turn}: {notice['message']}")


def tell_replaced(downloads: Mapping[Path, Path]) -> None:
    for older, newer in downloads.items():
        tell(f"{older} was left out: {newer} is a later download of the same conversation")


def tell_set_aside(paths: Iterable[Path]) -> None:
    for path in paths:
        tell(f"A file that was in the way may hold your work, so it was kept as {path}")


def exit_status(failed: int) -> int:
    """Of a run that went on past its failures, which the results may have scrolled away."""
    if failed:
        sys.stdout.flush()
        tell(f"{failed:,} failed, as listed above.")
    return 1 if failed else 0


def print_jsonl(records: Iterable[dict[str, Any]]) -> None:
    for record in records:
        print(to_json(record))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], *, names: int = 1) -> None:
    """The first `names` columns are text. No cell is cut, however narrow the terminal."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = enumerate(zip(line, widths, strict=True))
        print("  ".join(c.ljust(w) if i < names else c.rjust(w) for i, (c, w) in cells).rstrip())
