"""Tables of any format: their rows, what their columns hold, and the conversations in them."""

from talkturn.readers.tables import column_names
from talkturn.readers.tables.conversations import table_conversations
from talkturn.readers.tables.layout import find_layout
from talkturn.readers.tables.opening import read_table
from talkturn.readers.tables.rows import Row, Table, cell_text, distinct_names, name_key

__all__ = [
    "Row",
    "Table",
    "cell_text",
    "column_names",
    "distinct_names",
    "find_layout",
    "name_key",
    "read_table",
    "table_conversations",
]
