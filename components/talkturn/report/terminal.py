"""One conversation's findings as text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from talkturn.phq9 import ITEMS
from talkturn.report import findings
from talkturn.report.formatting import clock, printable, spaced
from talkturn.report.records import Record
from talkturn.report.rows import evidence_rows
from talkturn.transcript import PATIENT

BOLD, DIM, RED, CYAN = "1", "2", "1;31", "36"
NO_ROLES = "Not assessed: no speaker is known to be the patient."


class TerminalView:
    """All text goes through `line`, which keeps it from steering the terminal."""

    def __init__(self, *, width: int = 100, colour: bool = False) -> None:
        self.width, self.colour = width, colour

    def render(self, record: Record) -> str:
        parts = {
            "Transcript": self.transcript(record),
            "Summary": self.summary(record),
            "PHQ-9 evidence (not a score or a diagnosis)": self.phq9(record),
            "Medications": self.medications(record),
            "Motivational interviewing": self.mi(record),
        }
        lines = [
            self.line(f"{record['id']} · {findings.facts(record)}", style=BOLD),
            self.line(", ".join(findings.speakers(record)), style=DIM),
            *self.alert(record),
        ]
        for heading, part in parts.items():
            if body := list(part):
                lines += ["", self.line(heading, style=BOLD), *body]
        return "\n".join(lines) + "\n"

    def line(self, text: str, *, label: str = "", pad: int = 0, style: str = "") -> str:
        """`text` wrapped, beside a label that takes `pad` columns."""
        lead = (f"  {printable(label)} " if label else "").ljust(pad)
        wrapped = textwrap.wrap(printable(text), max(self.width - len(lead), 30)) or [""]
        return self.paint(lead, DIM) + self.paint(f"\n{' ' * len(lead)}".join(wrapped), style)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def alert(self, record: Record) -> Iterator[str]:
        if findings.needs_attention(record):
            finding = record["phq9"]["suicide"]
            text = f"Thoughts of death or self-harm: {finding['status']} {_cite(finding['turns'])}"
            yield self.line(f"! {text}", style=RED)

    def transcript(self, record: Record) -> Iterator[str]:
        topic = None
        for index, turn in enumerate(record["turns"]):
            if turn["topic"] != topic:
                topic = turn["topic"]
                yield self.line(topic or "No topic", pad=2, style=CYAN)
            code = f"{turn['code']}, {turn['subcode']}" if turn["subcode"] else turn["code"]
            speaker = f"{turn['speaker']}: " if turn["speaker"] else ""
            text = f"{speaker}{turn['text']}" + (f" [{code}]" if code else "")
            time = "" if turn["start"] is None else clock(turn["start"])
            yield self.line(text, label=f"{index} · {time}" if time else str(index), pad=15)

    def summary(self, record: Record) -> Iterator[str]:
        for section, lines in findings.summary_sections(record).items():
            yield self.line(section, pad=2, style=CYAN)
            for line in lines:
                yield self.line(f"{line['text']} {_cite(line['turns'])}", label="-", pad=4)

    def phq9(self, record: Record) -> Iterator[str]:
        if record["phq9"] is None:
            if all(turn["role"] != PATIENT for turn in record["turns"]):
                yield self.line(NO_ROLES, pad=2)
            return
        evidence = list(evidence_rows(record))
        for item, finding in record["phq9"].items():
            style = RED if item == "suicide" and findings.needs_attention(record) else ""
            yield self.line(ITEMS[item], label=spaced(finding["status"]), pad=13, style=style)
            for row in (row for row in evidence if row["item"] == item):
                asked = f'"{row["question"]}" ' if row["question"] else ""
                differs = "" if row["status"] == finding["status"] else f"{row['status']}: "
                text = f'{differs}{asked}"{row["cue"]}" {_cite(row["turns"])}'
                yield self.line(text, pad=15, style=DIM)

    def medications(self, record: Record) -> Iterator[str]:
        found = findings.medications(record)
        if found == []:
            yield self.line("None found.", pad=2)
        for name, status, dosage, turns in found or ():
            yield self.line(f"{name} {dosage} {_cite(turns)}", label=spaced(status), pad=15)

    def mi(self, record: Record) -> Iterator[str]:
        scores = findings.mi_scores(record)
        for name, value, grade in scores:
            yield self.line(f"{value} ({grade})" if grade else value, label=name, pad=38)
        if scores:
            yield self.line(record["mi"]["grade_note"], pad=2, style=DIM)


def _cite(turns: Iterable[int]) -> str:
    numbers = [str(turn) for turn in turns]
    return f"(turn{'s' if len(numbers) > 1 else ''} {', '.join(numbers)})"
