"""The model-written dialogues in corpus/data/dialogues (format: corpus/data/labels/README.md)."""

import re
from collections.abc import Iterator
from pathlib import Path

from talkturn.learning.examples import Labels
from talkturn.transcript import Conversation, Turn

FOLDER = Path(__file__).parents[1] / "data" / "dialogues"
SPEAKERS = {"D": "Doctor", "P": "Patient"}
CODES = {
    "-": (None, None),
    "qo": ("question", "open"),
    "qc": ("question", "closed"),
    "rs": ("reflection", "simple"),
    "rc": ("reflection", "complex"),
    "ii": ("therapist_input", "information"),
    "ia": ("therapist_input", "advice"),
    "io": ("therapist_input", "options"),
    "in": ("therapist_input", "negotiation"),
    "o": ("other", None),
    "c": ("change", None),
    "s": ("sustain", None),
    "n": ("neutral", None),
}
TURN = re.compile(r"([DP])(?:/(\w+))?: *(.*)")


def written_dialogues() -> Iterator[tuple[Conversation, Labels]]:
    for path in sorted(FOLDER.glob("*.txt")):
        for block in re.split(r"^# *", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            name, *lines = filter(None, map(str.strip, block.splitlines()))
            yield _parse(f"written/{path.stem}/{name}", lines)


def _parse(name: str, lines: list[str]) -> tuple[Conversation, Labels]:
    turns, rows, topic = [], [], None
    for line in lines:
        if line.startswith("@"):
            topic = line[1:]
        elif match := TURN.fullmatch(line):
            turns.append(Turn(SPEAKERS[match[1]], match[3]))
            rows.append((topic, *CODES[match[2] or "-"]))
        else:
            raise ValueError(f"{name}: a line is neither a topic nor a turn: {line}")
    columns = zip(*rows, strict=True)
    return Conversation(name, turns), dict(zip(("topic", "code", "subcode"), columns, strict=True))
