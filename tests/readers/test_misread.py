"""Regression tests: files that were once misread in silence."""

import json
from pathlib import Path

import pytest

from talkturn.readers import read

FOLDER = Path(__file__).parent / "misread"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
REFUSED = {"mixed_encoding.txt": "garbled", "spanish.txt": "Spanish"}
# The others are read with no guess, and so with no notice.
NOTICED = {
    "chevrons.vtt": "No speakers",
    "cue_without_voice.vtt": "no speaker",
    "merged.xlsx": "carried down",
    "newest_first.csv": "newest first",
    "opening_line.txt": "no speaker",
    "semicolon_prefix.txt": "no colon",
    "whisper_millis.tsv": "milliseconds",
}


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - REFUSED.keys()))
def test_read(name):
    expected, conversations = EXPECTED[name], list(read(FOLDER / name))
    turns = [turn for conversation in conversations for turn in conversation.turns]
    assert [[turn.speaker, turn.text] for turn in turns] == expected["turns"]
    assert len(conversations) == expected.get("conversations", 1)
    if "starts" in expected:
        assert [turn.start for turn in turns] == expected["starts"]
    notices = " ".join(notice["message"] for talk in conversations for notice in talk.notices)
    assert NOTICED[name] in notices if name in NOTICED else not notices


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, refusal):
    assert REFUSED[name] in refusal(FOLDER / name).cause
