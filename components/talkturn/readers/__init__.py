"""Reading the transcripts and tables that users hold."""

from talkturn.readers.inputs import Input, find_inputs
from talkturn.readers.options import ReadOptions
from talkturn.readers.reading import read, read_all
from talkturn.readers.tables import column_names
from talkturn.readers.tables.opening import read_table
from talkturn.readers.tables.rows import Row, Table

__all__ = [
    "Input",
    "ReadOptions",
    "Row",
    "Table",
    "column_names",
    "find_inputs",
    "read",
    "read_all",
    "read_table",
]
