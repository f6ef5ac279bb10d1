import json
from pathlib import Path

import pytest

from talkturn import InputError
from talkturn.readers import read

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
SAMPLES = [name for name, turns in EXPECTED.items() if isinstance(turns, list)]


def said(path):
    [conversation] = read(path)
    return [[turn.speaker, turn.text] for turn in conversation.turns]


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(name):
    assert said(CASES / name) == EXPECTED[name]


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - set(SAMPLES)))
def test_refusal(name):
    with pytest.raises(InputError) as refusal:
        said(CASES / name)
    assert EXPECTED[name] in refusal.value.cause


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - {"utf16.txt"}))
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")],
)
def test_sample_as_other_systems_save_it(name, encoding, line_end, tmp_path):
    text = (CASES / name).read_text(encoding="utf-8-sig")
    path = tmp_path / name.upper()
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert said(path) == EXPECTED[name]
