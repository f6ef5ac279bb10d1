"""Reading tables that people coded. They need no text, and no speakers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from talkturn.errors import InputError, TalkturnError
from talkturn.mi.codebook import Codebook, choose_codebook, code_key
from talkturn.mi.coded import CodedConversation
from talkturn.readers import ReadOptions, read_all
from talkturn.readers.tables import name_key
from talkturn.transcript import Conversation, Turn, role_of
from talkturn.typed_labels import is_free_text, usual_spellings

# Each is a column, or columns of which a row fills one.
USUAL_COLUMNS = {
    "code": (
        *(("code",), ("mi_code",), ("misc_code",), ("miti_code",), ("misc",), ("miti",)),
        *(("behavior_code",), ("behaviour_code",), ("behavior",), ("behaviour",), ("label",)),
        ("main_therapist_behaviour", "client_talk_type"),
        ("clinician_code", "therapist_code", "counselor_code", "patient_code", "client_code"),
        ("reviewed_code", "predicted_code"),
    ),
    "topic": (("topic",), ("label",), ("reviewed_topic", "predicted_topic")),
}
ANNOMI_SUBCODES = {
    "question": "question_subtype",
    "reflection": "reflection_subtype",
    "therapist_input": "therapist_input_subtype",
}
RATER_COLUMNS = tuple(who + end for who in ("rater", "coder", "annotator") for end in ("", "_id"))
NUMBER_COLUMNS = ("turn", "turn_id", "turn_index", "turn_number", "utterance_id", "line")
PERSON_COLUMNS = ("id", "pid", "participant_id", "patient_id", "client_id", "subject", "subject_id")
# How R, pandas, SPSS and people write an empty cell.
EMPTY = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", ".", "-"}

OnFailure = Callable[[InputError], None]


def _stop(failure: InputError) -> None:
    raise failure


def read_coded(
    source: Any,
    *,
    code_columns: Sequence[str] = (),
    codebook: str | Path | Codebook | None = None,
    on_failure: OnFailure = _stop,
    **options: Any,
) -> tuple[list[CodedConversation], Codebook]:
    """The conversations of a table, a folder of tables or a DataFrame, and their codebook.

    A row's code is in the first of `code_columns` that it fills. A conversation that several
    raters coded comes once for each. A bad file's error is raised, or else given to `on_failure`.
    Other options are those of `talkturn.read`.
    """
    coded: list[CodedConversation] = []
    for conversation in read_uncoded(source, code_columns, on_failure=on_failure, **options):
        try:
            coded += code_conversation(conversation, code_columns)
        except InputError as failure:
            on_failure(failure)
    return coded, tidy(coded, codebook)


def readable(
    source: Any, on_failure: OnFailure, *, skip: Iterable[Any] = (), **options: Any
) -> Iterator[Conversation]:
    for result in read_all(source, ReadOptions(**options), skip=skip):
        if isinstance(result, InputError):
            on_failure(result)
        else:
            yield result


def read_uncoded(
    source: Any, columns: Sequence[str], *, on_failure: OnFailure = _stop, **options: Any
) -> list[Conversation]:
    found = list(
        readable(source, on_failure, required_columns=columns, require_text=False, **options)
    )
    per_file = Counter(conversation.source for conversation in found)
    conversations = []
    for conversation in found:
        is_alone = per_file[conversation.source] == 1 and not options.get("conversation_column")
        if is_alone and (failure := _run_together(conversation)):
            on_failure(failure)
        else:
            conversations.append(conversation)
    return conversations


def find_columns(conversation: Conversation, names: Iterable[str]) -> list[str]:
    """Those of the names that the table has, in its own spelling."""
    present = {name_key(name): name for turn in conversation.turns[:1] for name in turn.columns}
    return [present[key] for key in map(name_key, names) if key in present]


def code_conversation(
    conversation: Conversation, columns: Sequence[str] = (), *, label: str = "code"
) -> Iterator[CodedConversation]:
    """One for each rater that the table names, or else the only one."""
    usual = (find_columns(conversation, names) for names in USUAL_COLUMNS[label])
    columns = columns or next(filter(None, usual), ())
    if not columns:
        cause = f"there is no '{label}' column. Name it with --code-column, or give --pipeline"
        raise InputError(conversation.source or conversation.id, cause)
    raters: dict[str | None, list[Turn]] = defaultdict(list)
    rater, rater_columns = None, find_columns(conversation, RATER_COLUMNS)[:1]
    for turn in conversation.turns:
        rater = _cell(turn, rater_columns) or rater  # Typists name only the first row.
        raters[rater].append(turn)
    for rater, turns in raters.items():
        yield _coded(conversation, turns, columns, rater)


def _coded(
    conversation: Conversation, turns: list[Turn], columns: Sequence[str], rater: str | None
) -> CodedConversation:
    number_column = find_columns(conversation, NUMBER_COLUMNS)[:1]
    numbers = [_cell(turn, number_column) or "" for turn in turns]
    numbered = len(set(numbers)) == len(numbers) and all(map(str.isdecimal, numbers))
    if numbered:  # A spreadsheet may have been left sorted by code.
        turns = sorted(turns, key=lambda turn: int(turn.columns[number_column[0]]))
    codes = [_cell(turn, columns) for turn in turns]
    subcodes = [re.sub("code", "subcode", name, count=1, flags=re.I) for name in columns]
    subcodes = [name for name in find_columns(conversation, subcodes) if name not in columns]
    subcodes = subcodes or find_columns(conversation, ["subcode"])
    subtypes = {code: find_columns(conversation, [name]) for code, name in ANNOMI_SUBCODES.items()}
    topics = find_columns(conversation, ["topic", "predicted_topic"])
    confidences = find_columns(conversation, [f"{name}_confidence" for name in columns])
    if "behaviour" in columns:  # As in utterances.csv.
        confidences += find_columns(conversation, ["confidence"])
    used = {*columns, *subcodes, *number_column, *find_columns(conversation, RATER_COLUMNS)}
    return CodedConversation(
        id=conversation.id,
        codes=codes,
        subcodes=[
            _cell(turn, subcodes or subtypes.get(code or "", ()))
            for turn, code in zip(turns, codes, strict=True)
        ],
        topics=[_cell(turn, topics) for turn in turns],
        speakers=[turn.speaker for turn in turns],
        roles=[turn.role or role_of(turn.speaker) for turn in turns],
        texts=[turn.text for turn in turns],
        starts=[turn.start for turn in turns],
        ends=[turn.end for turn in turns],
        columns=[
            {name: cell for name, cell in turn.columns.items() if name not in used}
            for turn in turns
        ],
        notices=conversation.notices,
        predicted=bool(confidences) or name_key(columns[-1]).startswith("predicted"),
        rater=rater,
        numbers=sorted(map(int, numbers)) if numbered else None,
    )


def _cell(turn: Turn, columns: Iterable[str]) -> str | None:
    cells = (turn.columns.get(column, "") for column in columns)
    return next((cell for cell in cells if cell.lower() not in EMPTY), None)


def _run_together(conversation: Conversation) -> InputError | None:
    """An id that holds for long runs of rows is likely to mark conversations."""
    for column in find_columns(conversation, PERSON_COLUMNS):
        ids = [cell for turn in conversation.turns if (cell := turn.columns.get(column))]
        runs = [key for key, _ in groupby(ids)]
        if 1 < len(runs) == len(set(runs)) < len(conversation.turns):
            cause = (
                f"the column '{column}' seems to tell conversations apart. If it does, give "
                f"--conversation-column {column}; if not, rename it"
            )
            return InputError(conversation.source or conversation.id, cause)
    return None


def tidy(
    conversations: Sequence[CodedConversation], codebook: str | Path | Codebook | None = None
) -> Codebook:
    """Give each code one spelling, and each speaker of unknown role the role of their codes."""
    for name in ("codes", "subcodes"):
        typed = (code for each in conversations for code in getattr(each, name))
        spelling = usual_spellings(typed, code_key)
        for each in conversations:
            setattr(each, name, [spelling.get(code) for code in getattr(each, name)])
    codes = [code for each in conversations for code in each.codes]
    book = choose_codebook(codebook, codes)
    found = zip(codes, book.find_all(codes), strict=True)
    if is_free_text(known.group if known else code for code, known in found):
        raise TalkturnError("The column of codes holds free text. Name another with --code-column.")
    own_scheme = not codebook and not book.fits(codes)
    for each in conversations:
        each.own_scheme = own_scheme
        implied = [behavior.role if behavior else None for behavior in book.find_all(each.codes)]
        pairs = Counter(pair for pair in zip(each.speakers, implied, strict=True) if all(pair))
        usual = dict(pair for pair, _ in reversed(pairs.most_common()))
        turns = zip(each.roles, implied, each.speakers, strict=True)
        each.roles = [role or own or usual.get(speaker) for role, own, speaker in turns]
    return book
