"""Reading the transcripts and tables that users hold."""

from talkturn.readers import column_names
from talkturn.readers.inputs import Input, find_inputs
from talkturn.readers.options import ReadOptions
from talkturn.readers.reading import read, read_all
from talkturn.readers.table import Row, Table
from talkturn.readers.tables import read_table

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
