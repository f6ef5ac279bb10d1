"""The model-written PHQ-9 training text. data/phq9/README.md describes its files."""

import re
from collections.abc import Iterator
from pathlib import Path

from talkturn.phq9.cases import Case, Mark
from talkturn.phq9.items import DENIED, OTHER, PRESENT, REPLY_FRAMES, UNCLEAR
from talkturn.transcript import Conversation, Turn

FOLDER = Path(__file__).parents[1] / "data" / "phq9"
ROLES = {"C": "clinician", "P": "patient", "O": "other"}
# What each kind of reply means after each of the frames. None: it would not be said there.
REPLIES = {
    "yes": (PRESENT, DENIED, OTHER),
    "no": (DENIED, PRESENT, DENIED),
    "absent": (DENIED, None, DENIED),
    "admits": (PRESENT, None, None),
    "partly": (PRESENT, PRESENT, PRESENT),
    "good": (DENIED, DENIED, DENIED),
    "bad": (PRESENT, PRESENT, PRESENT),
    "unsure": (UNCLEAR, UNCLEAR, UNCLEAR),
    "aside": (OTHER, OTHER, OTHER),
}
# Before a status, this says that the turn has it only as the answer to its question.
REPLY = "reply "
_MARK = re.compile(rf"\{{({REPLY})?(\w+)=(\w+)\}}")
Marked = tuple[Conversation, dict[int, list[Mark]]]


def reply(text: str, *statuses: str | None) -> Case:
    meanings = zip(REPLY_FRAMES, statuses, strict=True)
    return Case(text, replies={frame: status for frame, status in meanings if status})


def written() -> Iterator[Case]:
    for path in sorted((FOLDER / "train").glob("*.txt")):
        for section in path.read_text(encoding="utf-8").split("## ")[1:]:
            header, *lines = section.splitlines()
            role, *labels = header.split()
            for line in lines:
                if role == "reply":
                    yield reply(line, *REPLIES[labels[0]])
                else:
                    yield Case(line, role, dict(label.split("=") for label in labels))


def minimal_pairs() -> Iterator[Case]:
    for line in (FOLDER / "minimal_pairs.txt").read_text(encoding="utf-8").splitlines():
        harmless, suicidal = line.split(" | ")
        yield Case(f"{harmless}.", items={}, group=line)
        yield Case(f"{suicidal}.", items={"suicide": PRESENT}, group=line)


def _without_marks(line: str) -> tuple[str, list[Mark]]:
    """A mark labels the passage that ends where it stands."""
    marks: list[Mark] = []
    for found in _MARK.finditer(line):
        end = len(_MARK.sub("", line[: found.start()]))
        marks.append((end - 1, end, found[2], (found[1] or "") + found[3]))
    return _MARK.sub("", line), marks


def _marked(name: str, lines: list[str]) -> Marked:
    turns, marks = [], {}
    for number, line in enumerate(lines):
        text, marks[number] = _without_marks(line[3:])
        turns.append(Turn(line[0], text, role=ROLES[line[0]]))
    return Conversation(name, turns), marks


def posts() -> Iterator[Marked]:
    for number, line in enumerate((FOLDER / "posts.txt").read_text("utf-8").splitlines()):
        yield _marked(f"post/{number}", [f"P: {line}"])


def interviews() -> Iterator[Marked]:
    for block in (FOLDER / "interviews.txt").read_text(encoding="utf-8").split("\n\n"):
        name, *lines = block.splitlines()
        yield _marked(f"interview/{name[2:]}", lines)
