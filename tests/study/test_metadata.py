from datetime import date

import pytest

from talkturn import InputError, TalkturnError
from talkturn.study.metadata import Metadata, constant_columns, join_metadata
from talkturn.study.sessions import read_dates


@pytest.fixture
def metadata(tmp_path):
    def read(text, **options):
        (tmp_path / "m.csv").write_text(text)
        return Metadata(tmp_path / "m.csv", **options)

    return read


def test_ids_match_as_people_write_them(metadata):
    table = metadata("arm,File\na,S1.docx\nb,7\nc,pre\\s2\nd,s3\ne,s9\nNA,s4\n")
    found = [table.row(name)["arm"] for name in ("s1", "007", "pre/s2", "post/s2", "x/s3", "s4")]
    assert found == ["a", "b", "c", None, "d", None]
    without_row, unused = table.mismatches()
    assert without_row.endswith("no row for 1 conversation: post/s2")
    assert unused.endswith("no conversation's: s9")


def test_an_exact_id_wins_and_a_shared_row_is_named(metadata):
    table = metadata("id,arm\n1,a\n01,b\ns,c\n")
    found = [table.row(name)["arm"] for name in ("01", "1", "001", "pre/s", "post/s")]
    assert found == ["b", "a", None, "c", "c"]
    assert list(table.mismatches())[-1].endswith("several conversations: s")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,arm\n1,a\n1,b\n", "line 3.*same 'id'"),
        ("id,arm\n,a\n", "no id"),
        ("id\n1\n", "another"),
    ],
)
def test_a_table_that_cannot_be_joined(metadata, text, cause):
    with pytest.raises(InputError, match=cause):
        metadata(text)


def test_constant_columns_join_and_the_table_wins():
    first = {"Arm": "a", "site": "x", "code": "OQ", "late": "", "visit": "1"}
    own = constant_columns([first, first | {"site": "", "code": "CQ", "late": "y"}])
    assert own == {"Arm": "a", "site": "x", "visit": "1"}
    assert join_metadata(own, {"arm": "b", "site": None}) == {"arm": "b", "site": "x", "visit": "1"}


@pytest.mark.parametrize(
    "cells",
    [["2026-03-01 00:00:00"], ["1/3/2026", "13/3/2026"], ["3/1/26", "3/13/26"], ["1.3.2026"]],
)
def test_dates(cells):
    assert read_dates([None, *cells])[:2] == [None, date(2026, 3, 1)]


def test_dates_that_read_two_ways_are_not_guessed():
    with pytest.raises(TalkturnError, match="day or the month"):
        read_dates(["1/3/2026", "2/3/2026"])
