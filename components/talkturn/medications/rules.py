"""Reading the word lists and patterns in data/.

A file has `[sections]`. In a file of patterns, each line of a section is an alternative, and
`{name}` stands for another section. Nothing is read or compiled before it is needed.
"""

import re
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_lines(file: str) -> list[str]:
    lines = (DATA / f"{file}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and line != "#" and not line.startswith("# ")]


def split_items(lines: list[str]) -> list[str]:
    return [item for line in lines for item in line.split(", ")]


@cache
def sections(file: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in read_lines(file):
        if heading := re.fullmatch(r"\[([\w =]+)\]", line):
            current = found[heading[1]] = []
        else:
            current.append(line)
    return found


@cache
def word_set(section: str) -> frozenset[str]:
    return frozenset(split_items(sections("words")[section]))


@cache
def expand(file: str, section: str) -> str:
    # Groups in the files only bracket; one that captures would slow the search.
    alternatives = re.sub(r"(?<!\\)\((?!\?)", "(?:", "|".join(sections(file)[section]))
    # A word in capitals is a kind of cue, and matches whole: STOP is not the start of STOPPED.
    alternatives = re.sub(r"(?<![\\\w])[A-Z]+\b(?! )", r"\g<0>\\b", alternatives)
    return "(?:" + re.sub(r"{([a-z]+)}", lambda name: expand(file, name[1]), alternatives) + ")"


@cache
def pattern(file: str, section: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(before + expand(file, section) + after)
