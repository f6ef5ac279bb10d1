"""The public corpora as conversations, each with its split."""

import csv
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from talkturn.transcript import Conversation, Turn

ACI_BENCH_SPLITS = {
    "train.csv": "train",
    "clinicalnlp_taskB_test1.csv": "train",
    "valid.csv": "dev",
    "clinicalnlp_taskC_test2.csv": "test",
}
MTS_DIALOG_SPLITS = {
    "MTS-Dialog-TrainingSet.csv": "train",
    "MTS-Dialog-ValidationSet.csv": "dev",
    "MTS-Dialog-TestSet-1-MEDIQA-Chat-2023.csv": "test",
}
# Ten experts coded each of these. They are held out, to set the model beside the experts.
TEN_RATER_TRANSCRIPTS = {"7", "27", "55", "66", "109", "130"}


@dataclass
class Record:
    """Records of one `group` are never on both sides of a split or a fold."""

    conversation: Conversation
    split: str
    group: str
    meta: dict[str, Any] = field(default_factory=dict)


def hashed_split(group: str) -> str:
    share = int(hashlib.sha256(group.encode()).hexdigest(), 16) % 100
    return "test" if share < 17 else "dev" if share < 32 else "train"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def annomi(assets: Path) -> Iterator[Record]:
    """`turn.columns` holds the row of AnnoMI-simple.csv."""
    rows = read_rows(assets / "annomi" / "AnnoMI-simple.csv")
    held_out = {row["video_url"] for row in rows if row["transcript_id"] in TEN_RATER_TRANSCRIPTS}
    for number, group in groupby(rows, lambda row: row["transcript_id"]):
        turns = [Turn(row["interlocutor"], row["utterance_text"], columns=row) for row in group]
        video = turns[0].columns["video_url"]
        split = "test" if video in held_out else hashed_split(video)
        yield Record(Conversation(f"annomi/{number}", turns), split, video)


def aci_bench(assets: Path) -> Iterator[Record]:
    for file, split in ACI_BENCH_SPLITS.items():
        for row in read_rows(assets / "aci-bench" / file):
            lines = re.findall(r"^\[(\w+)\] *(\S.*)", row["dialogue"], re.MULTILINE)
            name = f"aci-bench/{row['encounter_id']}"
            turns = [Turn(speaker, text.strip()) for speaker, text in lines]
            yield Record(Conversation(name, turns), split, name, {"note": row["note"]})


def primock57(assets: Path) -> Iterator[Record]:
    interval = re.compile(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.*)"')
    for note in sorted((assets / "primock57" / "notes").glob("*.json")):
        turns = []
        for speaker in ("Doctor", "Patient"):
            grid = assets / "primock57" / "transcripts" / f"{note.stem}_{speaker.lower()}.TextGrid"
            for start, end, text in interval.findall(grid.read_text(encoding="utf-8")):
                if words := re.sub(r"<[^>]*>", "", text).split():
                    turns.append(Turn(speaker, " ".join(words), float(start), float(end)))
        turns.sort(key=lambda turn: turn.start or 0)
        name = f"primock57/{note.stem}"
        meta = json.loads(note.read_text(encoding="utf-8"))
        yield Record(Conversation(name, turns), hashed_split(name), name, meta)


def mts_dialog(assets: Path) -> Iterator[Record]:
    for file, split in MTS_DIALOG_SPLITS.items():
        for row in read_rows(assets / "mts-dialog" / file):
            lines = re.findall(r"^\W*(\w+): *(\S.*)", row["dialogue"], re.MULTILINE)
            name = f"mts-dialog/{split}-{row['ID']}"
            turns = [Turn(speaker, text.strip()) for speaker, text in lines]
            meta = {"header": row["section_header"], "note": row["section_text"]}
            yield Record(Conversation(name, turns), split, name, meta)
