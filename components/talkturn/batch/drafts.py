"""Writing a run's outputs, under names that nobody would take for results."""

import csv
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from talkturn.batch.journal import ledger_line
from talkturn.errors import InputError
from talkturn.formulas import unescape_formula
from talkturn.mi.sequences import tabulate
from talkturn.report import tables
from talkturn.report.conversation import PAGES, conversation_page
from talkturn.report.files import UNFINISHED, open_text, write_text
from talkturn.report.overview import INDEX, Entry, Overview, make_entry
from talkturn.report.records import RESULTS
from talkturn.report.spreadsheet import BOM, csv_lines, to_cell, write_table

LEDGER = "ledger"
STREAMED = {f"{table.name}.csv": table for table in tables.TABLES}
TURNS, TRANSITIONS, FAILURES = "turns.csv", "transitions.csv", "failures.csv"
DICTIONARY = "data_dictionary.csv"
CSV_FILES = (*STREAMED, TRANSITIONS, FAILURES, DICTIONARY)
TYPE_NAMES = {str: "text", int: "integer", float: "number", bool: "TRUE or FALSE"}


class Rendered(NamedTuple):
    """One conversation's share of the outputs, which a worker makes."""

    lines: dict[str, str]
    other_columns: list[str]
    entry: Entry


def render(result: str, *, folder: Path, pages: bool) -> Rendered:
    """The page goes straight to the folder of drafts."""
    record = json.loads(result)
    entry = make_entry(record, has_page=pages)
    if pages:
        page = conversation_page(record, index=f"../{INDEX}")
        (folder / f"{entry.row.page}{UNFINISHED}").write_bytes(page.encode(errors="replace"))
    lines = {name: csv_lines(table.rows(record)) for name, table in STREAMED.items()}
    others = {name: None for turn in record["turns"] for name in turn["columns"] or ()}
    return Rendered(lines, list(others), entry)


class Drafts:
    def __init__(self, folder: Path, *, pages: bool) -> None:
        self.folder = folder
        self.render = partial(render, folder=folder, pages=pages)  # Workers get a copy of this.
        self.overview = Overview()
        self._other_columns: dict[str, None] = {}
        (folder / PAGES).mkdir(parents=True)
        self._files = {name: open_text(self.path(name)) for name in (RESULTS, LEDGER, *STREAMED)}
        for name, table in STREAMED.items():
            self._files[name].write(BOM + csv_lines([table.header]))

    def path(self, name: str) -> Path:
        return self.folder / f"{name}{UNFINISHED}"

    def add(self, key: str, result: str, rendered: Rendered) -> None:
        lines = {RESULTS: f"{result}\n", LEDGER: ledger_line(key, result), **rendered.lines}
        for name, text in lines.items():
            self._files[name].write(text)
        self._other_columns.update(dict.fromkeys(rendered.other_columns))
        self.overview.add(rendered.entry)

    def finish(self, failures: Sequence[InputError]) -> None:
        for file in self._files.values():
            file.flush()
            os.fsync(file.fileno())
            file.close()
        turn_columns = (*tables.TURNS.columns[:-1], *tables.other_columns(self._other_columns))
        self._spread_other_columns([column.name for column in turn_columns])
        self._write(TRANSITIONS, tables.TRANSITIONS, tabulate(self.overview.code_transitions))
        self._write(FAILURES, tables.FAILURES, map(vars, failures))
        described = {name: table.columns for name, table in STREAMED.items()}
        described |= {TURNS: turn_columns, TRANSITIONS: tables.TRANSITIONS}
        described |= {FAILURES: tables.FAILURES, "*.corrections.csv": tables.CORRECTIONS.columns}
        write_table(
            self.path(DICTIONARY),
            ["table", "column", "type", "meaning"],
            (
                [name, column.name, TYPE_NAMES[column.type], column.meaning]
                for name, columns in described.items()
                for column in columns
            ),
        )
        write_text(self.path(INDEX), self.overview.page(failures, files=[*CSV_FILES, RESULTS]))

    def close(self) -> None:
        for file in self._files.values():
            with suppress(OSError):  # On a full disk, closing fails as the writing did.
                file.close()

    def _write(
        self, name: str, columns: Sequence[tables.Column], rows: Iterable[dict[str, Any]]
    ) -> None:
        header = [column.name for column in columns]
        write_table(self.path(name), header, (map(row.get, header) for row in rows))

    def _spread_other_columns(self, header: list[str]) -> None:
        """The inputs' own columns are known only now, so they waited in a last cell, as JSON."""
        narrow = self.path(TURNS).replace(self.path("narrow"))
        csv.field_size_limit(2**31 - 1)
        with (
            narrow.open(encoding="utf-8-sig", newline="") as old,
            open_text(self.path(TURNS)) as new,
        ):
            rows, writer = csv.reader(old), csv.writer(new)
            next(rows)
            new.write(BOM + csv_lines([header]))
            for *cells, packed in rows:
                others = json.loads(unescape_formula(packed)) if packed else {}
                writer.writerow(cells + [to_cell(others.get(name)) for name in self._other_columns])
            new.flush()
            os.fsync(new.fileno())
        narrow.unlink()
