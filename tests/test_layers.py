"""Imports point down the table in docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "components" / "talkturn"


def test_imports_point_down():
    table = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("| job |")[1]
    rows = table.split("\n\n")[0].splitlines()[2:]
    depth = {name: n for n, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(depth)
    upward = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for folder in depth
        for path in (PACKAGE / folder).rglob("*.py")
        for imported in re.findall(r"(?:from|import) talkturn\.(\w+)", path.read_text("utf-8"))
        if depth.get(imported, len(rows)) < depth[folder]
    ]
    assert upward == []
