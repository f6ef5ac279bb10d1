"""From an annotated Doc to the lines of its summary."""

from typing import Any

from spacy.tokens import Doc

from talkturn.dialogue import read
from talkturn.errors import TalkturnError
from talkturn.summary import counselling, interview
from talkturn.summary.fact_lists import COMPLAINT, SYMPTOMS
from talkturn.summary.lines import LineWriter
from talkturn.summary.note import Note, section_order
from talkturn.summary.salience import Salience
from talkturn.summary.selection import Entry, Item, choose
from talkturn.summary.statements import Statements
from talkturn.summary.suicide import SUICIDE, TO_CHECK, suicide_items
from talkturn.transcript import get_column


def summarize(doc: Doc, salience: Salience, *, words: int, focus: str) -> list[dict[str, Any]]:
    if focus == "phq9" and doc._.pruned is None:
        raise TalkturnError("The phq9 focus needs 'talkturn_phq9' before the summarizer.")
    dialogue = read(doc)
    if not len(dialogue.words):
        return []
    writer = LineWriter(Statements(dialogue), get_column(doc, "role"))
    items, order, denials = _items(doc, writer, salience, words, focus)
    lines = None
    urgent = list(suicide_items(writer.statements, doc._.phq9, denials))
    taken = {part for item in urgent for part in item.parts}
    items = [item for item in items if taken.isdisjoint(item.parts)] + urgent
    for item in urgent:
        item.words = writer.words(item.content)  # type: ignore[arg-type]
    if focus == "phq9":
        # Each item with evidence has room for a line, however many the suicide evidence takes.
        found = sum(bool(each["evidence"]) for each in (doc._.phq9 or {}).values())
        lines = max(interview.LINES, found + sum(item.required for item in items))
    chosen = choose(items, words=words - _heading_words(items), lines=lines) if items else []
    leads = [SUICIDE, TO_CHECK] if any(item.section == SUICIDE for item in urgent) else []
    order = list(dict.fromkeys([*leads, COMPLAINT, TO_CHECK, *order, denials]))
    return writer.write(chosen, order, joins=focus != "phq9")


def _items(
    doc: Doc, writer: LineWriter, salience: Salience, words: int, focus: str
) -> tuple[list[Item], list[str], str]:
    """What may be chosen, the order of the sections, and where a denial of suicide stands."""
    if not writer.statements.all:
        return [], [], SUICIDE
    appraisal = salience.appraise(writer.statements, writer.roles, doc.vocab.vectors)
    if focus == "phq9":
        titles = [interview.title(doc, name) for name in doc._.phq9 or ()]
        items = interview.interview_items(doc, writer, appraisal)
        return items, [*titles, interview.CONTEXT], SUICIDE
    if counselling.is_counselling(doc):
        items = counselling.Session(doc, writer, appraisal).items(words=words)
        return items, counselling.ORDER, SYMPTOMS
    denials = SYMPTOMS if SYMPTOMS in salience.sections else salience.sections[0]
    return (
        Note(doc, writer, appraisal, words=words).items(),
        section_order(salience.sections),
        denials,
    )


def _heading_words(items: list[Item]) -> int:
    """A list's heading is paid for once: by its entry if it has but one, or else in advance."""
    lists: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        if isinstance(item.content, Entry) and item.value > 0:
            lists.setdefault((item.section, item.content.heading), []).append(item)
    total = 0
    for (_, heading), entries in lists.items():
        if len(entries) == 1:
            entries[0].words += len(heading.split())
        else:
            total += len(heading.split())
    return total
