"""Imports point down the table in docs/architecture.md, and never between capabilities."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "components" / "talkturn"
TABLE = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("| job |")[1]
ROWS = [
    re.findall(r"`(\w+)`", row.split("|")[1]) for row in TABLE.split("\n\n")[0].splitlines()[2:]
]
DEPTH = {folder: number for number, row in enumerate(ROWS) for folder in row}
CAPABILITIES = ROWS[DEPTH["phq9"]]
IMPORTS = [
    (folder, imported, str(path.relative_to(PACKAGE)))
    for folder in DEPTH
    for path in (PACKAGE / folder).rglob("*.py")
    for imported in re.findall(r"(?:from|import) talkturn\.(\w+)", path.read_text("utf-8"))
    if imported in DEPTH and imported != folder
]


def test_the_table_has_every_folder():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(DEPTH)


def test_imports_point_down():
    assert [each for each in IMPORTS if DEPTH[each[1]] < DEPTH[each[0]]] == []


def test_no_capability_imports_another():
    assert [each for each in IMPORTS if {*each[:2]} <= set(CAPABILITIES)] == []
