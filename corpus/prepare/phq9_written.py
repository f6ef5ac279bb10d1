"""The model-written PHQ-9 training passages.

In data/phq9/train, a line `## ROLE ITEM=LABEL...` or `## reply KIND` labels the lines below it.
"""

from collections.abc import Iterator
from pathlib import Path

from talkturn.phq9.cases import Case
from talkturn.phq9.items import DENIED, FRAMES, OTHER, PRESENT, UNCLEAR

FOLDER = Path(__file__).parents[1] / "data" / "phq9" / "train"
# What each kind of reply means after each of the frames. None: it would not be said there.
REPLIES = {
    "yes": (PRESENT, DENIED, OTHER, UNCLEAR),
    "no": (DENIED, PRESENT, DENIED, DENIED),
    "absent": (DENIED, None, DENIED, DENIED),
    "admits": (PRESENT, None, None, OTHER),
    "partly": (PRESENT, PRESENT, PRESENT, OTHER),
    "good": (DENIED, DENIED, DENIED, DENIED),
    "bad": (PRESENT, PRESENT, PRESENT, OTHER),
    "unsure": (UNCLEAR, UNCLEAR, UNCLEAR, OTHER),
    "aside": (OTHER, OTHER, OTHER, OTHER),
}


def written() -> Iterator[Case]:
    for path in sorted(FOLDER.glob("*.txt")):
        for section in path.read_text(encoding="utf-8").split("## ")[1:]:
            header, *lines = section.splitlines()
            role, *labels = header.split()
            for line in lines:
                if role == "reply":
                    yield reply(line, *REPLIES[labels[0]])
                else:
                    yield Case(line, role, dict(label.split("=") for label in labels))


def reply(text: str, *statuses: str | None) -> Case:
    meanings = zip(FRAMES, statuses, strict=True)
    return Case(text, replies={frame: status for frame, status in meanings if status})
