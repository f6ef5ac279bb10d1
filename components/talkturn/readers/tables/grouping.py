"""Bringing each conversation's rows together, in flat memory, wherever they stand."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

IN_ORDER = """
    SELECT name, value FROM rows
    JOIN (SELECT name, min(rowid) AS first FROM rows GROUP BY name) USING (name)
    ORDER BY first, rows.rowid
"""


def group_rows(rows: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Iterator[Any]]]:
    """Plain values by name, in the order that names first appear.

    Every row is read before the first group comes out, so a faulty table gives no half result.
    SQLite's nameless database stays in memory while it is small. After that it is a file that
    only this process can open, and that goes with it.
    """
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE rows (name BLOB, value BLOB)")
        packed = ((name.encode(errors="replace"), marshal.dumps(value)) for name, value in rows)
        database.executemany("INSERT INTO rows VALUES (?, ?)", packed)
        database.execute("CREATE INDEX by_name ON rows (name)")
        for name, group in groupby(database.execute(IN_ORDER), itemgetter(0)):
            yield name.decode(), (marshal.loads(value) for _, value in group)
