"""From an annotated Doc to the lines of its summary."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.summary.clauses import find_clauses
from talkturn.summary.evidence import mark_findings
from talkturn.summary.punctuation import Punctuator
from talkturn.summary.salience import Salience
from talkturn.summary.selection import choose_lines, section_of
from talkturn.summary.statements import Statement, find_statements
from talkturn.summary.timing import Timing
from talkturn.summary.visit import appraise_visit
from talkturn.summary.word_table import WordTable
from talkturn.summary.wording import speaker_names, write_line
from talkturn.transcript import get_column


@dataclass(frozen=True)
class Models:
    punctuator: Punctuator
    salience: Salience

    def get_state(self) -> dict[str, Any]:
        return {"punctuator": self.punctuator.get_state(), "salience": self.salience.get_state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        punctuator = Punctuator.from_state(state["punctuator"])
        return cls(punctuator, Salience.from_state(state["salience"]))


def read_statements(doc: Doc, punctuator: Punctuator) -> list[Statement]:
    clauses = find_clauses(doc, punctuator)
    statements = find_statements(clauses, Timing.of(doc))
    mark_findings(statements, clauses, doc._.phq9)
    return statements


def summarize(doc: Doc, models: Models, *, words: int, focus: str) -> list[dict[str, Any]]:
    statements = read_statements(doc, models.punctuator)
    if focus == "phq9":
        from talkturn.summary.interview import appraise_interview, pruned_statements

        if doc._.pruned is None:
            raise TalkturnError("The phq9 focus needs 'talkturn_phq9' before the summarizer.")
        statements = pruned_statements(doc, statements)
    if not statements:
        return []
    speakers, roles = get_column(doc, "speaker"), get_column(doc, "role")
    table = WordTable([statement.keys for statement in statements])
    salience, scores = models.salience.predict(table, statements, roles, doc.vocab.vectors)
    if focus == "phq9":
        appraisal = appraise_interview(doc, statements, table, salience)
    else:
        sections = models.salience.sections
        appraisal = appraise_visit(doc, statements, table, salience, scores, sections, words=words)
    names = speaker_names(speakers, roles)
    summary = []
    for line in choose_lines(statements, table, appraisal, names, words=words):
        # Indexes that follow on have the same distance from their place in the line.
        runs = groupby(enumerate(line), lambda pair: pair[1] - pair[0])
        quoted = [[statements[index] for _, index in run] for _, run in runs]
        quotes = [quote for run in quoted for s in run for quote in s.asked + s.said]
        turn = statements[line[0]].turn
        summary.append(
            {
                "section": section_of(line, statements, appraisal),
                "text": write_line(quoted, names[turn]),
                "turns": sorted({quote.clause.turn for quote in quotes}),
                "speaker": speakers[turn],
                "role": roles[turn],
            }
        )
    return summary
