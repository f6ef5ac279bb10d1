"""The public corpora as conversations, each with its split."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from talkturn.readers import read, read_table
from talkturn.transcript import Conversation, Turn
from talkturn.transcript.typed import find_turns
from talkturn.transcript.typed.colonless_labels import NO_COLON
from talkturn.transcript.typed.inline_labels import NO_BREAK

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
    return [row.cells for row in read_table(path)]


def annomi(assets: Path) -> Iterator[Record]:
    """`turn.columns` holds the row of AnnoMI-simple.csv."""
    path = assets / "annomi" / "AnnoMI-simple.csv"
    conversations = list(
        read(
            path,
            text_column="utterance_text",
            speaker_column="interlocutor",
            conversation_column="transcript_id",
            required_columns=read_table(path).columns,
        )
    )
    videos = {talk.id: talk.turns[0].columns["video_url"] for talk in conversations}
    held_out = {video for number, video in videos.items() if number in TEN_RATER_TRANSCRIPTS}
    for talk in conversations:
        video = videos[talk.id]
        split = "test" if video in held_out else hashed_split(video)
        yield Record(Conversation(f"annomi/{talk.id}", talk.turns), split, video)


def tagged_lines(dialogue: str) -> list[Turn]:
    """Our labels count, and were given to, the lines that have both a speaker and text."""
    return [
        Turn(turn.speaker, dialogue[offset:].splitlines()[0].strip())
        for turn, offset in find_turns(dialogue)
        if turn.speaker and turn.text and {NO_BREAK, NO_COLON}.isdisjoint(turn.guesses)
    ]


def aci_bench(assets: Path) -> Iterator[Record]:
    for file, split in ACI_BENCH_SPLITS.items():
        for row in read_rows(assets / "aci-bench" / file):
            name = f"aci-bench/{row['encounter_id']}"
            conversation = Conversation(name, tagged_lines(row["dialogue"]))
            yield Record(conversation, split, name, {"note": row["note"]})


def primock57(assets: Path) -> Iterator[Record]:
    for talk in read(assets / "primock57" / "transcripts"):
        name = f"primock57/{talk.id}"
        note = assets / "primock57" / "notes" / f"{talk.id}.json"
        meta = json.loads(note.read_text(encoding="utf-8"))
        yield Record(Conversation(name, talk.turns), hashed_split(name), name, meta)


def mts_dialog(assets: Path) -> Iterator[Record]:
    for file, split in MTS_DIALOG_SPLITS.items():
        for row in read_rows(assets / "mts-dialog" / file):
            name = f"mts-dialog/{split}-{row['ID']}"
            meta = {"header": row["section_header"], "note": row["section_text"]}
            yield Record(Conversation(name, tagged_lines(row["dialogue"])), split, name, meta)
