"""The chosen items as the lines of `doc._.summary`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from talkturn.summary.quoting import capitalized
from talkturn.summary.reporting import (
    THEY,
    Pronouns,
    patient_pronouns,
    report_clinician,
    report_patient,
)
from talkturn.summary.selection import Entry, Item
from talkturn.summary.statements import Statement, Statements
from talkturn.transcript import CLINICIAN, PATIENT

# Statements of one speaker share a line if no more turns than this part them.
NEAR = 2
# The patient is greeted or introduced within this many turns.
INTRODUCTION = 10
Line = dict[str, Any]


def speaker_names(speakers: Sequence[str | None], roles: Sequence[str | None]) -> list[str]:
    """What to call the speaker of each turn: the role, unless several speakers share it."""
    cast = dict.fromkeys(zip(speakers, roles, strict=True), "")
    sharing = Counter(role for _, role in cast)
    for speaker, role in cast:
        is_known = role in (PATIENT, CLINICIAN)
        label = " ".join((speaker or "").replace("_", " ").replace('"', "'").split())
        name = role if is_known and (sharing[role] == 1 or not label) else label
        cast[speaker, role] = capitalized(name or "speaker")
    return [cast[pair] for pair in zip(speakers, roles, strict=True)]


class LineWriter:
    def __init__(self, statements: Statements, roles: Sequence[str | None]) -> None:
        self.statements, self.parts, self.roles = statements, statements.parts, roles
        self.speakers = statements.dialogue.speakers
        self.names = speaker_names(self.speakers, roles)
        self._cast = set(self.names)
        # Otherwise only a quotation shows whose a fact is.
        self.has_one_patient = "Patient" in self._cast

    def words(self, statement: Statement) -> int:
        """The length of a line that holds the statement alone."""
        lead_in = self._lead_in(statement).count(" ") + 1 + bool(statement.asked)
        return (
            statement.length
            + lead_in
            + (self.words(statement.antecedent) if statement.antecedent else 0)
        )

    @cached_property
    def _pronouns(self) -> Pronouns:
        opening = zip(self.statements.words.texts[:INTRODUCTION], self.roles, strict=False)
        return patient_pronouns(text for text, role in opening if role == CLINICIAN)

    def report(self, statement: Statement, *, examines: bool) -> str | None:
        """The statement in a note's words, if there is no doubt who is meant."""
        name = self.names[statement.turn]
        if (
            statement.asked
            or statement.antecedent
            or name not in ("Patient", "Clinician")
            or not self.has_one_patient
        ):
            return None
        said = self.parts.quote(statement.said)
        if name == "Patient":
            return report_patient(said, self._pronouns)
        # With a relative in the room, "you" may be either of them.
        is_alone = len(self._cast) == 2
        return report_clinician(said, self._pronouns, examines=examines) if is_alone else None

    def _lead_in(self, statement: Statement) -> str:
        name = self.names[statement.turn]
        is_patient = name == "Patient" and self.roles[statement.turn] == PATIENT
        return "The patient reports" if is_patient and not statement.asked else name

    def write(
        self, items: Sequence[Item], order: Sequence[str], *, joins: bool = True
    ) -> list[Line]:
        lines = []
        ranked = sorted(items, key=lambda item: (order.index(item.section), item.rank))
        for (section, heading), group in groupby(ranked, list_of):
            contents = [item.content for item in group]
            if heading:
                lines.append(_fact_line(section, [e for e in contents if isinstance(e, Entry)]))
                continue
            runs: list[list[Statement]] = []
            for statement in (each for each in contents if isinstance(each, Statement)):
                if not (joins and runs and self._follows(runs[-1][-1], statement)):
                    runs.append([])
                runs[-1].append(statement)
            lines += [self._line(section, run) for run in runs]
        return lines

    def _follows(self, last: Statement, statement: Statement) -> bool:
        is_same = self.speakers[last.turn] == self.speakers[statement.turn]
        gap = statement.turn - self.parts.turns[last.said[-1]]
        goes_on = gap == 0 or (
            0 < gap <= NEAR
            and statement.exchange is last.exchange
            and self.speakers[last.turn] is not None
        )
        is_same &= bool(last.reported) == bool(statement.reported) and not statement.antecedent
        return is_same and goes_on and not statement.asked and statement.said[0] > last.said[-1]

    def _quotation(self, run: list[Statement]) -> str:
        first = run[0]
        said, last = "", None
        for statement in run:
            skipped = range(last.said[-1] + 1, statement.said[0]) if last else range(0)
            said += " …" if any(self.parts.openings[part] for part in skipped) else " " * bool(said)
            said += self.parts.quote(statement.said, answers=bool(statement.asked))
            last = statement
        text = f'{self._lead_in(first)}: "{said}"'
        if first.asked:
            question = self.parts.quote(first.asked, asks=True)
            verb = "Asked" if any(self.parts.asks[part] for part in first.asked) else "Told"
            text = f'{verb} "{question}" {text}'
        return text

    def _prose(self, run: list[Statement]) -> str:
        first, *rest = (each.reported or "" for each in run)
        later = [text.removeprefix("Clinician: ") for text in rest]
        if self._pronouns is not THEY:
            subject = self._pronouns.subject.capitalize()
            later = [re.sub("^The patient(?= )", subject, text) for text in later]
        return " ".join([first, *later])

    def _line(self, section: str, run: list[Statement]) -> Line:
        first = run[0]
        text = self._prose(run) if first.reported else self._quotation(run)
        parts = first.asked + [part for statement in run for part in statement.said]
        if first.antecedent:
            text = f"{self._quotation([first.antecedent])} {text}"
            parts += first.antecedent.asked + first.antecedent.said
        return {
            "section": section,
            "text": text,
            "turns": sorted({self.parts.turns[part] for part in parts}),
            "speaker": self.speakers[first.turn],
            "role": self.roles[first.turn],
        }


def list_of(item: Item) -> tuple[str, str | None]:
    return item.section, item.content.heading if isinstance(item.content, Entry) else None


def _fact_line(section: str, entries: list[Entry]) -> Line:
    separator = "; " if any("," in entry.text.rpartition("[")[0] for entry in entries) else ", "
    return {
        "section": section,
        "text": f"{entries[0].heading}: {separator.join(entry.text for entry in entries)}",
        "turns": sorted({turn for entry in entries for turn in entry.turns}),
        "speaker": None,
        "role": None,
    }
