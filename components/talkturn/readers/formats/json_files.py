"""JSON: a recogniser's result, or a row for each turn. Any other is refused."""

from itertools import islice
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers.files import parse_json, read_text
from talkturn.readers.formats.recognisers import MAKERS, read_recognised
from talkturn.readers.options import ReadOptions
from talkturn.readers.tables import Table, column_names
from talkturn.readers.tables.opening import json_tables
from talkturn.readers.tables.records import is_json_lines, read_json_lines
from talkturn.transcript import Turn

UNKNOWN = (
    f"the JSON has an unknown layout. Give the result of {MAKERS}, or a list of turns, as "
    '[{"speaker": "...", "text": "..."}]'
)
# A key such as `value` or `body` holds speech only beside a speaker or a time.
SPEECH_KEYS = ("text", "utterance", "utterance_text", "speech", *column_names.DIALOGUE)
SAMPLE_ROWS = 50


def read_json(path: Path, options: ReadOptions) -> list[Turn] | list[Table]:
    is_rows = is_json_lines(path)
    if is_rows:
        tables = read_json_lines(path)
    else:
        data = parse_json(read_text(path), path)
        if (turns := read_recognised(data)) is not None:
            return turns
        is_rows = isinstance(data, list)
        if not all(isinstance(row, dict) for row in (data if is_rows else [data])):
            raise InputError(path, UNKNOWN)
        tables = json_tables(path, data)
    if tables and not _holds_turns(tables[0], options, is_rows=is_rows):
        raise InputError(path, UNKNOWN)
    return tables


def _holds_turns(table: Table, options: ReadOptions, *, is_rows: bool) -> bool:
    text = table.find(column_names.TEXT, options.text_column)
    speaker = table.find((*column_names.SPEAKER, *column_names.ROLE), options.speaker_column)
    cells = [row[c] for _, row in islice(table, SAMPLE_ROWS) for c in (text, speaker) if c]
    if any(cell.startswith(('{"', '["', "[{", "[[")) and cell[-1] in "]}" for cell in cells):
        return False
    if speaker or options.named_columns:
        return True
    if not is_rows:
        return bool(table.find(["dialogue", "dialog", "conversation_id"]))
    return bool(table.find(SPEECH_KEYS) or (text and table.find(column_names.START)))
