"""The table that a conversation's page downloads: a row for each turn, with its review."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from talkturn.errors import InputError
from talkturn.readers import Row, Table
from talkturn.transcript import Conversation, Turn

CORRECTIONS_FORMAT = 2
FIELDS = ("topic", "code")
# Format 1 had the columns up to reviewed_code.
COLUMNS = (
    ("conversation_id", str, "The conversation; it joins the tables"),
    ("turn", int, "The turn's place in its conversation, from 0"),
    ("speaker", str, "The speaker, as the transcript names them"),
    ("role", str, "clinician, patient or other"),
    ("start", float, "When the turn starts, in seconds"),
    ("end", float, "When the turn ends, in seconds"),
    ("text", str, "What was said in the turn"),
    ("predicted_topic", str, "The pipeline's topic"),
    ("reviewed_topic", str, "The topic that a person confirmed or chose; otherwise empty"),
    ("predicted_code", str, "The pipeline's code"),
    ("reviewed_code", str, "The code that a person confirmed or chose; otherwise empty"),
    ("utterance_offsets", str, "Where each utterance starts and ends in the text, as JSON"),
    ("predicted_behaviours", str, "The pipeline's behaviour for each utterance, with | between"),
    ("reviewed_behaviours", str, "Those that a person confirmed or chose, with | between"),
    ("downloaded_at", str, "When the table was downloaded; the latest of a conversation counts"),
    ("corrections_format", int, "The version of this layout"),
)
HEADER = [name for name, *_ in COLUMNS]
REQUIRED = ("conversation_id", "turn", "text", "predicted_topic", "reviewed_topic", "reviewed_code")


class ReviewedUtterance(NamedTuple):
    text: str
    predicted: str | None
    reviewed: str | None


class ReviewedTurn(NamedTuple):
    """`predicted` and `reviewed` map "topic" and "code" to a label, where there is one."""

    number: int
    turn: Turn
    predicted: dict[str, str]
    reviewed: dict[str, str]
    utterances: list[ReviewedUtterance]


@dataclass(frozen=True, eq=False)
class Review:
    """One conversation of a corrections file. A later download has a larger `recency`."""

    id: str
    source: Path
    turns: list[ReviewedTurn]
    recency: tuple[str, int, int, float]

    @property
    def texts(self) -> list[str]:
        return [each.turn.text for each in self.turns]

    @property
    def digest(self) -> str:
        """It changes with anything that can change what applying the review gives."""
        held = [(t.number, t.turn.text, t.turn.role, t.reviewed, t.utterances) for t in self.turns]
        return hashlib.sha256(json.dumps(held).encode()).hexdigest()

    def conversation(self, *, utterances: bool = False) -> Conversation:
        """The labels are in each turn's `columns`. With `utterances`, a turn for each utterance."""
        turns = []
        for number, turn, predicted, reviewed, parts in self.turns:
            if utterances:
                for text, guess, label in parts:
                    cells = {"predicted_behaviour": guess or "", "reviewed_behaviour": label or ""}
                    cells["turn"] = str(number)
                    turns.append(Turn(turn.speaker, text, role=turn.role, columns=cells))
            else:
                cells = {f"predicted_{field}": predicted.get(field, "") for field in FIELDS}
                cells |= {f"reviewed_{field}": reviewed.get(field, "") for field in FIELDS}
                cells["turn"] = str(number)
                turns.append(Turn(turn.speaker, turn.text, role=turn.role, columns=cells))
        return Conversation(self.id, turns, str(self.source))


def is_corrections(table: Table) -> bool:
    return set(REQUIRED) <= set(table.columns)


def read_reviews(table: Table) -> list[Review]:
    """A spreadsheet may have sorted the rows, or joined several downloads into one table."""
    path = Path(table.source)
    downloads: dict[tuple[str, str], dict[int, ReviewedTurn]] = {}
    for row in table:
        turn = _reviewed_turn(row, path)
        key = (row.cells["conversation_id"], row.cells.get("downloaded_at", ""))
        if downloads.setdefault(key, {}).setdefault(turn.number, turn) is not turn:
            raise InputError(path, f"turn {turn.number} stands twice", row.line)
    # Format 1 has no time. Copying a folder dates its files alike, but browsers number downloads.
    modified = path.stat().st_mtime
    copy = re.search(r"\((\d+)\)$", path.stem)
    by_file = (int(modified // 60), int(copy[1]) if copy else 0, modified)
    return [
        Review(name, path, [turns[number] for number in sorted(turns)], (time, *by_file))
        for (name, time), turns in downloads.items()
    ]


def _reviewed_turn(row: Row, path: Path) -> ReviewedTurn:
    cells = dict.fromkeys(HEADER, "") | row.cells
    if cells["corrections_format"] not in ("", *map(str, range(CORRECTIONS_FORMAT + 1))):
        raise InputError(path, "a newer talkturn wrote this; upgrade talkturn", row.line)
    if not cells["turn"].isdecimal():
        raise InputError(path, "the column 'turn' must hold the turn's number", row.line)
    try:
        offsets = json.loads(cells["utterance_offsets"] or "[]")
        texts = [cells["text"][start:end] for start, end in offsets]
        labels = [
            _split(cells[f"{kind}_behaviours"], len(texts)) for kind in ("predicted", "reviewed")
        ]
        utterances = [ReviewedUtterance(*each) for each in zip(texts, *labels, strict=True)]
    except (TypeError, ValueError):
        cause = "the behaviours do not fit utterance_offsets. Give one for each, with | between"
        raise InputError(path, cause, row.line) from None
    predicted, reviewed = (
        {field: cells[f"{kind}_{field}"] for field in FIELDS if cells[f"{kind}_{field}"]}
        for kind in ("predicted", "reviewed")
    )
    turn = Turn(cells["speaker"] or None, cells["text"], role=cells["role"].lower() or None)
    return ReviewedTurn(int(cells["turn"]), turn, predicted, reviewed, utterances)


def _split(cell: str, count: int) -> list[str | None]:
    """A bar within a label is written as a broken bar."""
    if not cell:
        return [None] * count
    return [label.strip().replace("¦", "|") or None for label in cell.split("|")]
