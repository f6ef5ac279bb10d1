"""Writing a run's outputs into its folder's draft, one conversation at a time."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from talkturn.batch.journal import ledger_line
from talkturn.batch.roster import ROSTER, member_of_record
from talkturn.errors import InputError
from talkturn.formulas import unescape_formula
from talkturn.mi.sequences import tabulate
from talkturn.report import tables
from talkturn.report.conversation import PAGES, conversation_page
from talkturn.report.corrections import COLUMNS as CORRECTIONS
from talkturn.report.files import PRIVATE_FOLDER, STATE, open_text, write_text
from talkturn.report.overview import INDEX, Entry, Overview, make_entry
from talkturn.report.records import RESULTS, Record
from talkturn.report.spreadsheet import BOM, csv_lines, to_cell, write_table
from talkturn.study.methods import count_record

LEDGER = "ledger"
STREAMED = {f"{table.name}.csv": table for table in tables.TABLES}
TRANSITIONS, FAILURES, DICTIONARY = "transitions.csv", "failures.csv", "data_dictionary.csv"
METHODS = "methods.txt"
DOWNLOADS = (*STREAMED, TRANSITIONS, FAILURES, DICTIONARY, METHODS, RESULTS)
FILES = (*DOWNLOADS, INDEX)
TYPE_NAMES = {str: "text", int: "integer", float: "number", bool: "TRUE or FALSE"}
REVIEWED = "reviewed"  # It is there if the results hold corrections.


class Rendered(NamedTuple):
    """One conversation's share of the outputs, which a worker makes."""

    lines: dict[str, str]
    packed_names: dict[str, list[str]]
    entry: Entry
    counts: Counter[str]


def render(record: Record, page: str | None, *, draft: Path, folder: Path, pages: bool) -> Rendered:
    """The page goes straight to the draft."""
    entry = make_entry(record, has_page=pages, stem=page)
    if entry.row.page:
        with open_text(draft / entry.row.page) as file:
            file.write(conversation_page(record, index=f"../{INDEX}"))
    lines = {name: csv_lines(table.rows(record)) for name, table in STREAMED.items()}
    lines[f"{STATE}/{ROSTER}"] = member_of_record(record, folder, page).line()
    packed = {name: list(table.packed(record)) for name, table in STREAMED.items() if table.packed}
    return Rendered(lines, packed, entry, count_record(record))


class Drafts:
    def __init__(self, draft: Path, folder: Path, *, pages: bool) -> None:
        self.draft = draft
        # Workers get a copy of this.
        self.render = partial(render, draft=draft, folder=folder, pages=pages)
        self.overview = Overview()
        self.counts: Counter[str] = Counter()
        self._packed_names: dict[str, dict[str, None]] = {
            name: {} for name, table in STREAMED.items() if table.packed
        }
        for name in (PAGES, STATE):
            (draft / name).mkdir(PRIVATE_FOLDER)
        names = (RESULTS, f"{STATE}/{LEDGER}", f"{STATE}/{ROSTER}", *STREAMED)
        self._files = {name: open_text(draft / name) for name in names}
        for name, table in STREAMED.items():
            self._files[name].write(BOM + csv_lines([table.header]))

    def add(self, key: str, result: str, rendered: Rendered) -> None:
        lines = {RESULTS: f"{result}\n", f"{STATE}/{LEDGER}": ledger_line(key, result)}
        for name, text in (lines | rendered.lines).items():
            self._files[name].write(text)
        for name, found in rendered.packed_names.items():
            self._packed_names[name].update(dict.fromkeys(found))
        self.overview.add(rendered.entry)
        self.counts.update(rendered.counts)

    def finish(self, failures: Sequence[InputError], methods: str) -> None:
        for file in self._files.values():
            file.close()
        described = {name: table.columns for name, table in STREAMED.items()}
        for name, found in self._packed_names.items():
            described[name] = STREAMED[name].unpacked(found)
            _unpack(self.draft / name, [column.name for column in described[name]], list(found))
        self._write(TRANSITIONS, tables.TRANSITIONS, tabulate(self.overview.code_transitions))
        self._write(FAILURES, tables.FAILURES, map(vars, failures))
        described |= {TRANSITIONS: tables.TRANSITIONS, FAILURES: tables.FAILURES}
        described |= {"*.corrections.csv": tuple(tables.Column(*each) for each in CORRECTIONS)}
        write_table(
            self.draft / DICTIONARY,
            ["table", "column", "type", "meaning"],
            (
                [name, column.name, TYPE_NAMES[column.type], column.meaning]
                for name, columns in described.items()
                for column in columns
            ),
        )
        write_text(self.draft / METHODS, methods)
        if self.counts["reviewed"]:
            (self.draft / STATE / REVIEWED).touch()
        write_text(self.draft / INDEX, self.overview.page(failures, files=DOWNLOADS))

    def close(self) -> None:
        for file in self._files.values():
            with suppress(OSError):  # On a full disk, closing fails as the writing did.
                file.close()

    def _write(
        self, name: str, columns: Sequence[tables.Column], rows: Iterable[dict[str, Any]]
    ) -> None:
        header = [column.name for column in columns]
        write_table(self.draft / name, header, (map(row.get, header) for row in rows))


def _unpack(path: Path, header: list[str], names: list[str]) -> None:
    """The user's own columns are known only at the end, so they waited in a last cell, as JSON."""
    narrow = path.replace(path.with_suffix(".narrow"))
    csv.field_size_limit(2**31 - 1)
    with narrow.open(encoding="utf-8-sig", newline="") as old, open_text(path) as new:
        rows, writer = csv.reader(old), csv.writer(new)
        next(rows)
        new.write(BOM + csv_lines([header]))
        for *cells, packed in rows:
            values = json.loads(unescape_formula(packed)) if packed else {}
            writer.writerow(cells + [to_cell(values.get(name)) for name in names])
    narrow.unlink()
