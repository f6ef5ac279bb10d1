"""Writes the conversations and notes that the summarizer learns from, as JSON lines."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from corpus import sources
from corpus.sources import Record

# Words of the corpora's headings, by the section that they belong to. The first match counts.
HEADINGS = {
    "Symptoms": r"COMPLAINT|PRESENT ILLNESS|REVIEW OF|SUBJECTIVE|^(CC|HPI|GENHX|ROS|ICE)$",
    "Medications": r"MEDICATIONS|ALLERG|^DHX?$",
    "History and lifestyle": r"HISTORY|SURGICAL|IMMUNIZATIONS|HX$|^(PMH|PSH|SH|FH)$",
    "Examination and results": r"EXAM|VITALS|RESULTS|IMAGING|LABS|^(O/E|OE)$",
    "Assessment and plan": r"ASSESSMENT|PLAN|IMPRESSION|INSTRUCTIONS|DIAGNOSIS|DISPOSITION|^IMP$",
}
HEADING = re.compile(r"^ *([A-Z][A-Z /]+:?$|(?i:PMHx?|PSH|[DSF]Hx?|ICE|O/?E|Imp|Plan)\b:?)", re.M)


def section_of(heading: str) -> str | None:
    heading = heading.strip(" :").upper()
    return next((name for name, words in HEADINGS.items() if re.search(words, heading)), None)


def sections(record: Record) -> dict[str, str]:
    note = record.meta.get("note", "")
    if "header" in record.meta:
        name = section_of(record.meta["header"])
        return {name: note} if name else {}
    found: dict[str, str] = {}
    name = "Symptoms"
    for position, part in enumerate(HEADING.split(note)):
        if position % 2:
            name = section_of(part) or name
        elif part.strip():
            found[name] = f"{found.get(name, '')} {part.strip()}".strip()
    return found


def examples(assets: Path, splits: list[str]) -> Iterator[dict[str, Any]]:
    for read in (sources.aci_bench, sources.primock57, sources.mts_dialog):
        for record in read(assets):
            if record.split in splits:
                turns = record.conversation.turns
                yield {
                    "id": record.conversation.id,
                    "turns": [{"speaker": turn.speaker, "text": turn.text} for turn in turns],
                    "note": sections(record),
                    "excerpt": "header" in record.meta,
                }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--splits", nargs="+", default=["train", "dev"])
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(options.output, examples(options.assets, options.splits))
