"""Keeping text from running as a spreadsheet formula, in a way that can be undone.

An apostrophe goes before anything that could start a formula. Where Excel expects semicolons it
ignores a comma-separated file's quotes, so a cell can also start after a `;` or a line break.
"""

import re

# JavaScript reads this pattern too, for the table that a conversation's page downloads.
FORMULA_START = r"""(^|[;\t\r\n])(?=['" ]*[=+\-@])"""
_UNESCAPED = re.compile(FORMULA_START)
_ESCAPED = re.compile(FORMULA_START + "'")


def escape_formula(text: str) -> str:
    return _UNESCAPED.sub(r"\1'", text) if _UNESCAPED.search(text) else text


def unescape_formula(cell: str) -> str:
    """The text that `escape_formula` was given."""
    return _ESCAPED.sub(r"\1", cell) if "'" in cell else cell
