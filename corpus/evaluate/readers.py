"""Writes the public corpora in each layout, reads them back, and counts the exact results.

python -m corpus.evaluate.readers assets
"""

import argparse
import random
import re
import tempfile
import textwrap
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from corpus import sources
from talkturn import InputError
from talkturn.readers import read_all
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, role_of

Turns = list[tuple[str, str]]
ROLE_LABELS = {CLINICIAN: "Doctor", PATIENT: "Patient"}
NAMES = {"Doctor": "Sarah", "Patient": "Tom"}


def two_sided(conversation: Conversation) -> Turns:
    """The clinician's and the patient's speech, one turn each by turns."""
    turns = [(ROLE_LABELS.get(role_of(t.speaker) or ""), t.text) for t in conversation.turns]
    runs = groupby((turn for turn in turns if turn[0] and turn[1]), lambda turn: str(turn[0]))
    return [(name, " ".join(" ".join(text for _, text in run).split())) for name, run in runs]


def typed(turns: Turns, layout: str = "{}: {}\n") -> str:
    return "".join(layout.format(*turn) for turn in turns)


def wrapped(turns: Turns) -> str:
    lines = (f"{name}: {text}" for name, text in turns)
    return "\n".join(textwrap.fill(line, 60, break_on_hyphens=False) for line in lines)


def slip(layout: str) -> Callable[[Turns], str]:
    def write(turns: Turns) -> str:
        at = random.Random(len(turns[0][1])).randrange(1, len(turns))
        before = typed(turns[:at]).removesuffix("\n")
        return before + typed(turns[at : at + 1], layout) + typed(turns[at + 1 :])

    return write


def captions(turns: Turns, *, rolling: bool = False) -> str:
    cues = []
    for name, text in turns:
        lines = textwrap.wrap(text, 40, break_on_hyphens=False)
        for number, line in enumerate(lines):
            shown = f"{lines[number - 1]}\n{line}" if rolling and number else line
            cues.append(f"00:01.000 --> 00:02.000\n{name}: {shown}\n\n")
    return "WEBVTT\n\n" + "".join(cues)


def stripped(turns: Turns) -> Turns:
    return [(name, " ".join(re.findall(r"[\w']+", text.lower())) or "oh") for name, text in turns]


def named(turns: Turns) -> Turns:
    return [(NAMES[name], text) for name, text in turns]


# How the turns are changed, and how they are then written.
LAYOUTS: dict[str, tuple[Callable[[Turns], Turns], Callable[[Turns], str]]] = {
    "typed": (list, typed),
    "wrapped at 60 characters": (list, wrapped),
    "wrapped, with no capitals or punctuation": (stripped, wrapped),
    "`Name - text`": (named, lambda turns: typed(turns, "{} - {}\n")),
    "all on one line": (list, lambda turns: typed(turns, "{}: {} ")),
    "one `Patient; text`": (list, slip("\n{}; {}\n")),
    "one `Patient text`": (list, slip("\n{} {}\n")),
    "one missed line break": (list, slip(" {}: {}\n")),
    "captions": (named, captions),
    "rolling captions": (named, lambda turns: captions(turns, rolling=True)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    assets = parser.parse_args().assets
    corpora = (sources.annomi, sources.primock57, sources.aci_bench, sources.mts_dialog)
    talks = [two_sided(record.conversation) for corpus in corpora for record in corpus(assets)]
    talks = [turns for turns in talks if len(turns) > 3]
    print(f"{len(talks)} conversations\n")
    print("| layout | exact | exact, with a notice | wrong, with a notice | wrong in silence |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "visit.txt")
        for name, (change, write) in LAYOUTS.items():
            counts = [0, 0, 0, 0]
            for turns in map(change, talks):
                path.write_text(write(turns), encoding="utf-8")
                [talk] = read_all(path)
                if isinstance(talk, InputError):
                    counts[2] += 1
                elif [(turn.speaker, turn.text) for turn in talk.turns] == turns:
                    counts[bool(talk.notices)] += 1
                else:
                    counts[3 - bool(talk.notices)] += 1
            print(f"| {name} | {' | '.join(map(str, counts))} |")


if __name__ == "__main__":
    main()
