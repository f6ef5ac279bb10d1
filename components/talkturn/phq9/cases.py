"""The training file: JSON Lines of labelled turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import srsly

from talkturn.errors import InputError
from talkturn.phq9.items import FRAMES, ITEM_NAMES, LABELS, OTHER, STATUSES
from talkturn.transcript import CLINICIAN, PATIENT

# Characters `start` to `end` of a text, an item, and its label there; None if that is not known.
Mark = tuple[int, int, str, str | None]


@dataclass(frozen=True)
class Case:
    """A turn. `items` label all of it and `marks` parts of it; it is about no other item.

    A reply has instead the status that it gives after each frame of question. Cases of one
    `group` are held out together, to calibrate the confidence. `in_reply` says that the turn
    follows another speaker's.
    """

    text: str
    role: str = PATIENT
    items: Mapping[str, str | None] = field(default_factory=dict)
    replies: dict[str, str] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    group: str = ""
    in_reply: bool = False

    @property
    def all_marks(self) -> list[Mark]:
        return [*self.marks, *((0, len(self.text), *pair) for pair in self.items.items())]

    def is_valid(self) -> bool:
        return (
            bool(self.text.strip())
            and isinstance(self.group, str)
            and self.role in (PATIENT, CLINICIAN)
            and set(self.replies) <= set(FRAMES)
            and set(self.replies.values()) <= {*STATUSES, OTHER}
            and all(
                0 <= start < end <= len(self.text)
                and item in ITEM_NAMES
                and label in (*LABELS, None)
                for start, end, item, label in self.all_marks
            )
        )


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            case = Case(**srsly.json_loads(line.decode("utf-8-sig")))
            is_valid = case.is_valid()
        except (ValueError, TypeError, AttributeError):
            is_valid = False
        if not is_valid:
            cause = "a case is a JSON object with text, a role, and known items and labels"
            raise InputError(path, cause, number)
        cases.append(case)
    return cases
