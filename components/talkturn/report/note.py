"""The summary as a note: under its headings, with each citation in its place."""

import re
from collections import defaultdict
from typing import Any

from talkturn.report.findings import Citation, fact_citations
from talkturn.report.records import Record

CITED = re.compile(r" ?\[(\d+(?:, ?\d+)*)\]")
QUOTED = re.compile(r'["“]([^"“”]{4,})["”]')
RUN_WORDS = 4

# Text, and the turns that are cited after it.
Part = tuple[str, list[Citation]]


def note_sections(record: Record) -> dict[str, list[list[Part]]]:
    facts = defaultdict(list)
    for fact in record.get("facts") or ():
        for citation in fact_citations(fact):
            facts[citation.turn].append((fact["name"], citation))
    sections = defaultdict(list)
    for line in record["summary"] or ():
        parts = [
            (
                text,
                [_locate(text, turn, record["turns"][turn]["text"], facts[turn]) for turn in turns],
            )
            for text, turns in _split(line)
        ]
        sections[line["section"]].append(parts)
    return dict(sections)


def plain_line(parts: list[Part]) -> str:
    return "".join(
        f"{text} [{', '.join(str(each.turn) for each in cited)}]" if cited else text
        for text, cited in parts
    )


def plain_note(sections: dict[str, list[list[Part]]]) -> str:
    return "\n\n".join(
        "\n".join([heading, *(f"- {plain_line(parts)}" for parts in lines)])
        for heading, lines in sections.items()
    )


def _split(line: dict[str, Any]) -> list[tuple[str, list[int]]]:
    """A line that cites no turn in its text cites them all at its end."""
    parts, position, text = [], 0, line["text"]
    for match in CITED.finditer(text):
        turns = list(map(int, match[1].split(",")))
        if set(turns) <= set(line["turns"]):  # Anything else in brackets was said.
            parts.append((text[position : match.start()], turns))
            position = match.end()
    return [*parts, (text[position:], [] if parts else list(line["turns"]))]


def _locate(text: str, turn: int, speech: str, facts: list[tuple[str, Citation]]) -> Citation:
    """The words of a turn that a part of a line stands on, so that a link can show them."""
    for quote in reversed(QUOTED.findall(text)):
        if (start := speech.find(quote)) >= 0:
            return Citation(turn, start, start + len(quote))
        # A quotation may leave out fillers and join turns, so only runs of its words are sure.
        words = quote.split()
        runs = (" ".join(words[at : at + RUN_WORDS]) for at in range(len(words) - RUN_WORDS + 1))
        found = [(at, at + len(run)) for run in runs if (at := speech.find(run)) >= 0]
        if found:
            return Citation(turn, found[0][0], max(end for _, end in found))
    return next((cited for name, cited in facts if name.lower() in text.lower()), Citation(turn))
