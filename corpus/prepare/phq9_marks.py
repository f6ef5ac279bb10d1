"""Conversations with model-made PHQ-9 marks, which name text by its id and offsets."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import srsly

from corpus import sources
from corpus.prepare.dialogue_format import written_dialogues
from corpus.prepare.phq9_written import FOLDER, Marked
from talkturn.phq9.cases import Mark
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, Turn

LABELS = FOLDER.parent / "labels"


def passage_marks(name: str) -> dict[str, dict[int, list[Mark]]]:
    """By conversation and turn."""
    found: dict[str, dict[int, list[Mark]]] = {}
    for row in srsly.read_jsonl(FOLDER / name):
        found[row["id"]] = defaultdict(list)
        for turn, start, end, item, label in row["marks"]:
            found[row["id"]][turn].append((start, end, item, label))
    return found


def _on_turns(conversation: Conversation, marks: Sequence[tuple[int, str, str]]) -> Marked:
    by_turn: dict[int, list[Mark]] = defaultdict(list)
    for turn, item, status in marks:
        by_turn[turn].append((0, len(conversation.turns[turn].text), item, status))
    return conversation, by_turn


def visits(assets: Path, splits: Sequence[str]) -> Iterator[Marked]:
    """AnnoMI, ACI-Bench and PriMock57. Their marks cover whole turns, and skip questions."""
    marks = {row["id"]: row["phq9"] for row in srsly.read_jsonl(LABELS / "conversations.jsonl")}
    for record in chain(
        sources.annomi(assets), sources.aci_bench(assets), sources.primock57(assets)
    ):
        if record.split in splits and record.conversation.id in marks:
            yield _on_turns(record.conversation, marks[record.conversation.id])


def dialogues() -> Iterator[Marked]:
    """Model-written visits and counselling, marked as `visits` are."""
    rows = {row["id"]: row for row in srsly.read_jsonl(FOLDER / "dialogue_marks.jsonl")}
    for conversation, _ in written_dialogues():
        row = rows.get(conversation.id)
        # Marks name turns by number, so they do not fit a dialogue that has gained or lost one.
        if row and row["turns"] == len(conversation.turns):
            yield _on_turns(conversation, row["phq9"])


def counsel_chat_texts(assets: Path) -> Iterator[tuple[str, str, Turn]]:
    """The id, split and text of each post and answer. A third of the posts are for testing."""
    seen = set()
    for row in sources.read_rows(assets / "counsel-chat" / "20200325_counsel_chat.csv"):
        post = f"counsel-chat/{row['questionID']}"
        split = "train" if sources.hashed_split(post) == "train" else "test"
        answer = f"{post}/{hashlib.sha256(row['answerText'].encode()).hexdigest()[:6]}"
        for name, role, text in (
            (post, PATIENT, row["questionText"]),
            (answer, CLINICIAN, row["answerText"]),
        ):
            if name not in seen:
                seen.add(name)
                yield name, split, Turn(role, text, role=role)


def counsel_chat(assets: Path, split: str, role: str) -> Iterator[Marked]:
    marks = passage_marks("counsel_chat_marks.jsonl")
    for name, own_split, turn in counsel_chat_texts(assets):
        if name in marks and (own_split, turn.role) == (split, role):
            yield Conversation(name, [turn]), marks[name]
