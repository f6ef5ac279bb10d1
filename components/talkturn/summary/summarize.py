"""From an annotated Doc to the lines of its summary."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc
from spacy.vectors import Vectors

from talkturn.dialogue import read
from talkturn.errors import TalkturnError
from talkturn.summary import counselling, interview
from talkturn.summary.fact_lists import COMPLAINT, HISTORY, SYMPTOMS
from talkturn.summary.lines import Line, LineWriter, list_of
from talkturn.summary.note import Note, section_order
from talkturn.summary.parts import Parts
from talkturn.summary.salience import Appraisal, Salience
from talkturn.summary.selection import Item, choose
from talkturn.summary.statements import Statements
from talkturn.summary.suicide import SUICIDE, TO_CHECK, suicide_items
from talkturn.transcript import get_column

# What may be chosen, the order of the sections, and where a denial of suicide stands.
Candidates = tuple[list[Item], list[str], str]


def summarize(docs: Sequence[Doc], salience: Salience, *, words: int, focus: str) -> None:
    """Set `doc._.summary`. A step at a time over all Docs keeps its code in the CPU's caches."""
    if focus == "phq9" and any(doc._.pruned is None for doc in docs):
        raise TalkturnError("The phq9 focus needs 'talkturn_phq9' before the summarizer.")
    for doc in docs:
        doc._.summary = []
    docs = [doc for doc in docs if len(read(doc).words)]
    parts = [Parts(read(doc)) for doc in docs]
    writers = [
        LineWriter(Statements(read(doc), each), get_column(doc, "role"))
        for doc, each in zip(docs, parts, strict=True)
    ]
    appraisals = _appraisals(writers, salience, docs[0].vocab.vectors) if docs else []
    candidates = [
        _items(*each, words, focus) for each in zip(docs, writers, appraisals, strict=True)
    ]
    for doc, writer, each in zip(docs, writers, candidates, strict=True):
        doc._.summary = _lines(doc, writer, each, words, focus)


def _appraisals(
    writers: list[LineWriter], salience: Salience, vectors: Vectors
) -> list[Appraisal | None]:
    """None where nothing is stated."""
    stating = [writer for writer in writers if writer.statements.all]
    found = salience.appraise([w.statements for w in stating], [w.roles for w in stating], vectors)
    return [next(found) if writer.statements.all else None for writer in writers]


def _lines(
    doc: Doc, writer: LineWriter, candidates: Candidates, words: int, focus: str
) -> list[Line]:
    items, order, denials = candidates
    urgent = list(suicide_items(writer.statements, doc._.phq9, denials))
    taken = {part for item in urgent for part in item.parts}
    items = [item for item in items if taken.isdisjoint(item.parts)] + urgent
    for item in urgent:
        item.words = writer.words(item.content)  # type: ignore[arg-type]
    leads = [SUICIDE, TO_CHECK] if any(item.section == SUICIDE for item in urgent) else []
    order = list(dict.fromkeys([*leads, COMPLAINT, TO_CHECK, *order, denials]))
    if focus == "phq9":
        # Each item with evidence has room for a line, however many the suicide evidence takes.
        found = sum(bool(each["evidence"]) for each in (doc._.phq9 or {}).values())
        lines = max(interview.LINES, found + sum(item.required for item in items))
        return writer.write(choose(items, words=words, lines=lines), order, joins=False)
    return _write_within(writer, items, order, words)


def _write_within(
    writer: LineWriter, items: list[Item], order: list[str], words: int
) -> list[Line]:
    """Items that share a line share its lead-in, and the words that this frees are spent again."""
    chosen = choose(_with_headings(items, []), words=words)
    taken = {id(item.content) for item in chosen}
    # What is quoted as an antecedent need not stand alone too.
    quoted = [each.said for item in chosen if (each := getattr(item.content, "antecedent", None))]
    chosen = [
        item
        for item in chosen
        if item.section not in (SYMPTOMS, HISTORY) or item.parts not in quoted
    ]
    lines = writer.write(chosen, order)
    left = [item for item in items if item.value > 0 and id(item.content) not in taken]
    if more := choose(_with_headings(left, chosen), words=words - _length(lines)):
        fuller = writer.write(chosen + more, order)
        return fuller if _length(fuller) <= words else lines
    return lines


def _length(lines: list[Line]) -> int:
    return sum(len(line["text"].split()) for line in lines)


def _items(
    doc: Doc, writer: LineWriter, appraisal: Appraisal | None, words: int, focus: str
) -> Candidates:
    if appraisal is None:
        return [], [], SUICIDE
    if focus == "phq9":
        titles = [interview.title(doc, name) for name in doc._.phq9 or ()]
        items = interview.interview_items(doc, writer, appraisal)
        return items, [*titles, interview.CONTEXT], SUICIDE
    if counselling.is_counselling(doc):
        items = counselling.Session(doc, writer, appraisal).items(words=words)
        return items, counselling.ORDER, SYMPTOMS
    denials = SYMPTOMS if SYMPTOMS in appraisal.sections else appraisal.sections[0]
    return (
        Note(doc, writer, appraisal, words=words).items(),
        section_order(appraisal.sections),
        denials,
    )


def _with_headings(items: list[Item], written: list[Item]) -> list[Item]:
    """Any entry may be the first of its list, so each pays for a heading not yet written."""
    headings = set(map(list_of, written))
    return [
        replace(item, words=item.words + len(heading.split()))
        if (heading := list_of(item)[1]) and list_of(item) not in headings
        else item
        for item in items
    ]
