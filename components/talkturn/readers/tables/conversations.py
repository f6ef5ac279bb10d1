"""A table's rows as turns, and its turns as conversations."""

from collections.abc import Iterator

from talkturn.errors import InputError
from talkturn.readers.checks import check_text, collect_turns
from talkturn.readers.options import ReadOptions
from talkturn.readers.repairs import carry_speakers
from talkturn.readers.tables import column_names as usual
from talkturn.readers.tables.grouping import group_rows
from talkturn.readers.tables.layout import Layout
from talkturn.readers.tables.row_times import set_times
from talkturn.readers.tables.rows import UNKNOWN_SPEAKER, Table, name_key, reads_as_sentence
from talkturn.readers.tables.sheets import choose_sheets
from talkturn.transcript import Conversation, Turn, role_of
from talkturn.transcript.names import likeness, mend_misspelt_roles
from talkturn.transcript.notices import gather_notices
from talkturn.transcript.turns import SENTENCE_ENDS
from talkturn.transcript.typed import read_turns
from talkturn.transcript.typed.prefixes import find_prefixes

PREFIX_CHARACTERS = 80
DITTO = '"”〃'
ADVICE = ". Name the column that tells conversations apart with --conversation-column"
SHIFTED = "This row's text is empty, but another of its cells has words. They were not analysed."
SKIPPED_ROW = "Line {} has words, but no speaker and no text. It was not read."
SEVERAL_DAYS = (
    "The column '{}' has several dates, but the rows were read as one conversation. "
    "If they are several, name it with --conversation-column."
)
NO_TEXT = "The column '{}' is empty. Name the column of speech with --text-column."
LISTED_ROWS = 5


def table_conversations(
    tables: list[Table], name: str, options: ReadOptions
) -> Iterator[Conversation]:
    """What was set aside in the file is a notice in each of its conversations."""
    found, skipped = choose_sheets(tables, options)
    empty = True
    for table, layout in found:
        sheet_name = f"{name}/{table.sheet}" if len(found) > 1 else name
        read = _row_conversations if _holds_dialogues(table, layout) else _conversations
        notices = [*skipped, *table.notices, *layout.notices]
        for conversation in read(table, layout, sheet_name, notices):
            empty = False
            yield conversation
    if empty:
        raise InputError(tables[0].source, "the table is empty below its header")


def _named_rows(
    table: Table, layout: Layout, name: str, notices: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that is a turn, with its conversation's name."""
    content = [c for c in (layout.speaker, layout.text, *layout.required.values()) if c]
    keys = dict.fromkeys(layout.keys, "")
    most_notices = len(notices) + LISTED_ROWS
    for line, cells in table:
        if layout.text:
            for twin in layout.text_twins:
                cells[layout.text] = cells[layout.text] or cells.pop(twin)
            check_text(cells[layout.text], table.source, line)
        if layout.speaker and layout.text and not any(map(cells.get, content)):
            continues = keys and all(cells[column] == key != "" for column, key in keys.items())
            if not continues:  # Totals, units or a remark.
                if len(notices) < most_notices and any(map(reads_as_sentence, cells.values())):
                    notices.append(SKIPPED_ROW.format(line))
                continue
        # Merged cells, and typists, name only a conversation's first row.
        keys = {column: cells[column] or key for column, key in keys.items()}
        yield "/".join(filter(None, keys.values())) or name, cells


def _conversations(
    table: Table, layout: Layout, name: str, notices: list[str]
) -> Iterator[Conversation]:
    for conversation, rows in group_rows(_named_rows(table, layout, name, notices)):
        turns = collect_turns((_turn(cells, layout) for cells in rows), table.source, advice=ADVICE)
        if not all(turn.speaker for turn in turns):
            _take_typed_speakers(turns)
            carry_speakers(turns, between_own_turns=True)
        for turn in turns:
            turn.speaker = None if turn.speaker == UNKNOWN_SPEAKER else turn.speaker
        mend_misspelt_roles(turns)
        own = set_times(turns, layout)
        if layout.text and not any(turn.text for turn in turns):
            own.append(NO_TEXT.format(layout.text))
        days = {turn.columns.get(layout.date or "") for turn in turns} - {None, ""}
        if len(days) > 1 and not layout.keys:
            own.append(SEVERAL_DAYS.format(layout.date))
        yield Conversation(conversation, turns, table.source, gather_notices(turns, notices + own))


def _take_typed_speakers(turns: list[Turn]) -> None:
    """A typed transcript that was pasted into one column has a prefix in most of its cells."""
    cast = {turn.speaker for turn in turns}
    bare = [turn for turn in turns if not turn.speaker and ":" in turn.text[:PREFIX_CHARACTERS]]
    lines = [(turn, prefix) for turn in bare for prefix in find_prefixes(turn.text)[:1]]
    named = [(turn, p) for turn, p in lines if p.name and likeness(p.name) and not p.first]
    names = {prefix.name for _, prefix in named}
    recur = len(named) >= 2 * len(names)
    is_pasted = 2 * len(named) > len(turns) and len(names) > 1
    is_pasted = is_pasted and (recur or any(map(role_of, names)))
    for turn, prefix in named:
        if is_pasted or prefix.name in cast:
            turn.speaker, turn.text = prefix.name, turn.text[prefix.end :].strip()
            turn.start = prefix.times[0]


def _turn(cells: dict[str, str], layout: Layout) -> Turn:
    text, speaker = (cells[column] if column else "" for column in (layout.text, layout.speaker))
    if layout.text and not text and _is_misplaced(speaker):
        text, speaker = speaker, ""
    role = role_of(cells[layout.role]) if layout.role else None
    used = {layout.text, layout.speaker, *layout.keys[-1:], *layout.required.values()}
    if layout.role and (role or not cells[layout.role]):
        used.add(layout.role)
    others = {column: cell for column, cell in cells.items() if column not in used}
    is_shifted = layout.text and not text and any(map(reads_as_sentence, others.values()))
    others.update({name: cells[column] for name, column in layout.required.items()})
    speaker = " ".join(speaker.strip(DITTO).removesuffix(":").split()) or (
        cells[str(layout.role)] if role else ""
    )
    guesses = (SHIFTED,) if is_shifted else ()
    return Turn(speaker or None, text, role=role, columns=others, guesses=guesses)


def _is_misplaced(speaker: str) -> bool:
    """A row that lacks its first cell has its speech under the speakers."""
    return reads_as_sentence(speaker) or (speaker.endswith(SENTENCE_ENDS) and not role_of(speaker))


def _holds_dialogues(table: Table, layout: Layout) -> bool:
    """ACI-Bench and MTS-Dialog have a whole typed conversation in each cell."""
    if layout.speaker or not layout.text:
        return False
    first = next((cells[layout.text] for _, cells in table if cells[layout.text]), "")
    speakers = [turn.speaker for turn in read_turns(first) if turn.speaker]
    is_named = name_key(layout.text) in usual.DIALOGUE
    return len(speakers) > 1 and (is_named or len(set(map(role_of, speakers)) - {None}) > 1)


def _row_conversations(
    table: Table, layout: Layout, name: str, notices: list[str]
) -> Iterator[Conversation]:
    """The row's other cells go with its first turn, since they may hold a whole note."""
    identifier = layout.conversation or table.find(["id"])
    rows = (
        (cells.pop(identifier or "", "") or f"{name}/{number}", cells)
        for number, (_, cells) in enumerate(table, 1)
    )
    for conversation, group in group_rows(rows):
        turns = []
        for cells in group:
            said = read_turns(cells.pop(layout.text)) or [Turn(None, "")]
            said[0].columns = cells
            turns += said
        turns = collect_turns(turns, table.source)
        yield Conversation(conversation, turns, table.source, gather_notices(turns, notices))
