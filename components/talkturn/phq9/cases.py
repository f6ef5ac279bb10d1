"""The training file: JSON Lines of labelled passages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import srsly

from talkturn.errors import InputError
from talkturn.phq9.items import FRAMES, ITEM_NAMES, OTHER, STATUSES, THEY_HAVE, THEY_LACK
from talkturn.transcript import CLINICIAN, PATIENT

LABELS = {*STATUSES, *FRAMES, OTHER, THEY_HAVE, THEY_LACK}


@dataclass(frozen=True)
class Case:
    """A passage with a label for each item that it is about; None where that is not known.

    A reply has instead the status that it gives after each frame of question.
    """

    text: str
    role: str = PATIENT
    items: Mapping[str, str | None] = field(default_factory=dict)
    replies: dict[str, str] = field(default_factory=dict)


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            case = Case(**srsly.json_loads(line.decode("utf-8-sig")))
            is_valid = (
                case.text.strip()
                and case.role in (PATIENT, CLINICIAN)
                and set(case.items) <= set(ITEM_NAMES)
                and set(case.replies) <= set(FRAMES)
                and set(case.items.values()) <= {*LABELS, None}
                and set(case.replies.values()) <= {*STATUSES, OTHER}
            )
        except (ValueError, TypeError, AttributeError):
            is_valid = False
        if not is_valid:
            cause = "a case is a JSON object with text, a role, and known items and labels"
            raise InputError(path, cause, number)
        cases.append(case)
    return cases
