"""One conversation's findings as text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from talkturn.phq9 import ITEMS
from talkturn.report import counselling, findings
from talkturn.report.formatting import clock, counted, printable, spaced
from talkturn.report.note import note_sections, plain_line
from talkturn.report.records import Record
from talkturn.report.rows import evidence_rows
from talkturn.topics.names import topic_name
from talkturn.transcript import PATIENT

BOLD, DIM, RED, YELLOW, CYAN = "1", "2", "1;31", "33", "36"
ALERTS = {"present": ("!", RED), "unclear": ("?", YELLOW)}
NO_ROLES = "Not assessed: no speaker is known to be the patient."
FEEDBACK = {
    "reflections": "The best reflections",
    "affirmations": "Affirmations",
    "nonadherent": "Persuading or confronting",
    "missed_change_talk": "Change talk that was not taken up",
}


class TerminalView:
    """All text goes through `line`, which keeps it from steering the terminal."""

    def __init__(self, *, width: int = 100, colour: bool = False, transcript: bool = False) -> None:
        self.width, self.colour, self.with_transcript = width, colour, transcript

    def render(self, record: Record) -> str:
        parts = {
            "Note (numbers are turns)": self.note(record),
            "Motivational interviewing": self.mi(record),
            "Allergies": self.listed(findings.allergies(record)),
            "Medications": self.listed(findings.medications(record)),
            "PHQ-9 evidence (not a score or a diagnosis)": self.phq9(record),
            "Topics": self.topics(record),
            "Transcript": self.transcript(record) if self.with_transcript else (),
        }
        lines = [
            self.line(f"{record['id']} · {findings.size(record)}", style=BOLD),
            self.line(", ".join(findings.speakers(record)), style=DIM),
            *self.alert(record),
            *self.notices(record),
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
        status = findings.suicide_status(record)
        if status in ALERTS:
            sign, style = ALERTS[status]
            turns = _cite(record["phq9"]["suicide"]["turns"])
            yield self.line(f"{sign} {findings.SUICIDE_HEADINGS[status]} {turns}", style=style)

    def notices(self, record: Record) -> Iterator[str]:
        for notice in record.get("notices") or ():
            place = "" if notice["turn"] is None else f" {_cite([notice['turn']])}"
            yield self.line(f"Notice: {notice['message']}{place}", style=YELLOW)

    def note(self, record: Record) -> Iterator[str]:
        for section, lines in note_sections(record).items():
            yield self.line(section, pad=2, style=CYAN)
            for parts in lines:
                yield self.line(plain_line(parts), label="-", pad=4)

    def mi(self, record: Record) -> Iterator[str]:
        if not (mi := counselling.counselling_mi(record)):
            return
        for _, name, value, grade in counselling.shown_scores(mi):
            yield self.line(f"{value} ({grade})" if grade else value, label=name, pad=38)
        counts = (f"{name.lower()} {n}" for name, n, _ in counselling.behaviour_counts(mi))
        yield self.line(", ".join(counts), label="Counts", pad=38)
        yield self.line(mi["grade_note"], pad=2, style=DIM)
        for key, heading in FEEDBACK.items():
            if quotes := (mi.get("feedback") or {}).get(key):
                yield self.line(heading, pad=2, style=CYAN)
                for quote in quotes:
                    yield self.line(f'"{quote["text"]}" {_cite([quote["turn"]])}', label="-", pad=4)

    def listed(self, lines: list[findings.Line] | None) -> Iterator[str]:
        if lines == []:
            yield self.line("None found in what was said.", pad=2, style=DIM)
        for name, status, detail, citations in lines or ():
            text = f"{name}{': ' * bool(detail)}{detail} {_cite(each.turn for each in citations)}"
            yield self.line(text, label=spaced(status), pad=13)

    def phq9(self, record: Record) -> Iterator[str]:
        if record["phq9"] is None:
            if all(turn["role"] != PATIENT for turn in record["turns"]):
                yield self.line(NO_ROLES, pad=2)
            return
        evidence, missing = list(evidence_rows(record)), []
        for item, finding in record["phq9"].items():
            status = finding["status"]
            if status == "not_found":
                missing.append(ITEMS[item].lower())
                continue
            style = ALERTS[status][1] if item == "suicide" and status in ALERTS else ""
            yield self.line(
                ITEMS[item], label=findings.status_name(item, status), pad=13, style=style
            )
            for row in (row for row in evidence if row["item"] == item):
                asked = f'"{row["question"]}" ' if row["question"] else ""
                own = f"{findings.status_name(item, row['status'])}: " * (row["status"] != status)
                yield self.line(
                    f'{own}{asked}"{row["cue"]}" {_cite(row["turns"])}', pad=15, style=DIM
                )
        if missing:
            yield self.line("; ".join(missing), label="not found", pad=13, style=DIM)

    def topics(self, record: Record) -> Iterator[str]:
        ranked = sorted((record["topics"] or {}).items(), key=lambda item: -item[1]["turns"])
        if ranked:
            named = (f"{topic_name(topic)} ({counted(n['turns'], 'turn')})" for topic, n in ranked)
            yield self.line("; ".join(named), pad=2)

    def transcript(self, record: Record) -> Iterator[str]:
        topic = None
        for index, turn in enumerate(record["turns"]):
            if turn["topic"] != topic:
                topic = turn["topic"]
                yield self.line(topic_name(topic) if topic else "No topic", pad=2, style=CYAN)
            code = f"{turn['code']}, {turn['subcode']}" if turn["subcode"] else turn["code"]
            speaker = f"{turn['speaker']}: " if turn["speaker"] else ""
            text = f"{speaker}{turn['text']}" + (f" [{code}]" if code else "")
            time = "" if turn["start"] is None else clock(turn["start"])
            yield self.line(text, label=f"{index} · {time}" if time else str(index), pad=15)


def _cite(turns: Iterable[int]) -> str:
    return f"[{', '.join(map(str, turns))}]"
