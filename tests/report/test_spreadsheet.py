import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn.formulas import escape_formula, unescape_formula
from talkturn.report.spreadsheet import write_table

AWKWARD = st.text("'\" =+-@;,\t\r\na", max_size=12)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(AWKWARD)
def test_escaping_is_safe_and_can_be_undone(text):
    escaped = escape_formula(text)
    assert unescape_formula(escaped) == text
    for cell in re.split("[;\t\r\n]", escaped):
        assert not cell.lstrip('" ').startswith(tuple("=+-@"))


def test_ordinary_speech_is_unchanged():
    for text in ("'Cause I said so", "two - no, three", "a+b; c@d"):
        assert escape_formula(text) == unescape_formula(text) == text


def test_cells(tmp_path):
    path = tmp_path / "table.csv"
    write_table(path, ["=a", *"bcdef"], [["=1+1", -1.5, None, float("nan"), True, 'é\n"x"\0']])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["'=a", *"bcdef"],
            ["'=1+1", "-1.5", "", "", "TRUE", 'é\n"x"\ufffd'],
        ]


def test_a_failed_write_leaves_the_old_table(tmp_path):
    path = tmp_path / "table.csv"
    write_table(path, ["a"], [[1]])
    before = path.read_bytes()
    with pytest.raises(ZeroDivisionError):
        write_table(path, ["a"], ([1 / n] for n in (2, 0)))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
