"""The model-written dialogues in corpus/data/dialogues (format: corpus/data/labels/README.md)."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from corpus.prepare.mi_codes import CLINICIAN_CODES, PATIENT_CODES, Utterance, utterance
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
MARK = re.compile(r"\{([a-z]+[+-]?)\} *")


def written_dialogues() -> Iterator[tuple[Conversation, Labels]]:
    for name, lines in _blocks():
        yield _parse(name, lines)


def written_utterances() -> Iterator[tuple[str, list[list[Utterance]]]]:
    """The id and each turn's utterances, of the dialogues that mark them."""
    for name, lines in _blocks():
        turns = [match for line in lines if (match := TURN.fullmatch(line))]
        if any(MARK.search(turn[3]) for turn in turns):
            yield name, [_marked_utterances(name, turn[1], turn[3]) for turn in turns]


def _blocks() -> Iterator[tuple[str, list[str]]]:
    for path in sorted(FOLDER.glob("*.txt")):
        for block in re.split(r"^# *", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            name, *lines = filter(None, map(str.strip, block.splitlines()))
            yield f"written/{path.stem}/{name}", lines


def _marked_utterances(name: str, speaker: str, text: str) -> list[Utterance]:
    unmarked, *parts = MARK.split(text)
    codes, allowed = parts[::2], CLINICIAN_CODES if speaker == "D" else PATIENT_CODES
    if unmarked or not set(codes) <= set(allowed):
        raise ValueError(f"{name}: a turn lacks a mark, or has a wrong one: {text}")
    ends = list(accumulate(map(len, parts[1::2])))
    return list(map(utterance, codes, [0, *ends], ends))


def _parse(name: str, lines: list[str]) -> tuple[Conversation, Labels]:
    turns, rows, topic = [], [], None
    for line in lines:
        if line.startswith("@"):
            topic = line[1:]
        elif match := TURN.fullmatch(line):
            turns.append(Turn(SPEAKERS[match[1]], MARK.sub("", match[3])))
            rows.append((topic, *CODES[match[2] or "-"]))
        else:
            raise ValueError(f"{name}: a line is neither a topic nor a turn: {line}")
    columns = zip(*rows, strict=True)
    return Conversation(name, turns), dict(zip(("topic", "code", "subcode"), columns, strict=True))
