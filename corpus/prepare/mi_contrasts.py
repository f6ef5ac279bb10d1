"""Contrasting utterances in a random order, so that only their own words can tell their labels.

In real sessions change talk comes in runs, and a coder that learns only from runs overlooks "not".
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus.prepare.mi_codes import PATIENT_CODES, utterance
from talkturn.transcript import Conversation, Turn

PATH = Path(__file__).parents[1] / "data" / "labels" / "mi-contrasts.txt"
# A change, the same as a gerund, and the habit that it replaces.
GOALS = [
    ("quit", "quitting", "smoking"),
    ("stop", "stopping", "drinking"),
    ("cut down", "cutting down", "drinking"),
    ("give it up", "giving it up", "using"),
    ("quit smoking", "quitting smoking", "smoking"),
    ("stop drinking", "cutting back", "partying"),
    ("change", "changing", "gambling"),
    ("exercise", "exercising", "sitting around"),
    ("eat better", "dieting", "eating junk food"),
    ("take the pills", "taking my medication", "skipping doses"),
]
EXCHANGES = 12


def contrast_dialogues() -> Iterator[tuple[Conversation, dict[str, Any]]]:
    """Each of the patient's lines is said once for each goal."""
    lines = [line.split(" ", 1) for line in PATH.read_text("utf-8").splitlines() if line[0] != "#"]
    patients = [line for line in lines if line[0] in PATIENT_CODES]
    clinicians = [line for line in lines if line[0] not in PATIENT_CODES]
    draw = random.Random(0)
    for number, (change, changing, habit) in enumerate(GOALS):
        draw.shuffle(patients)
        for first in range(0, len(patients), EXCHANGES):
            turns, labels = [], []
            for reply in patients[first : first + EXCHANGES]:
                for speaker, (code, pattern) in (
                    ("Doctor", draw.choice(clinicians)),
                    ("Patient", reply),
                ):
                    text = pattern.format(change=change, changing=changing, habit=habit)
                    turns.append(Turn(speaker, text))
                    labels.append([utterance(code, 0, len(text))])
            yield Conversation(f"contrasts/{number}-{first}", turns), {"utterances": labels}
