"""Which reader a file goes to."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers.checks import collect_turns
from talkturn.readers.files import encoding_of, open_text, read_text
from talkturn.readers.formats.captions import TIMING, read_cues
from talkturn.readers.formats.chat import read_chat
from talkturn.readers.formats.elan import read_elan
from talkturn.readers.formats.json_files import read_json
from talkturn.readers.formats.textgrid import read_textgrid
from talkturn.readers.formats.word import is_header, read_word
from talkturn.readers.options import ReadOptions
from talkturn.readers.tables.conversations import table_conversations
from talkturn.readers.tables.delimited import read_delimited
from talkturn.readers.tables.opening import (
    JSON_SUFFIXES,
    TABLE_READERS,
    expected_keys,
    read_tables,
)
from talkturn.readers.tables.rows import Table
from talkturn.transcript import Conversation, Turn
from talkturn.transcript.notices import gather_notices
from talkturn.transcript.typed import read_turns

# A file holds the turns of one conversation, or tables that may hold many.
Content = list[Turn] | list[Table]
HEAD_CHARACTERS = 4000
Reader = Callable[[Path, ReadOptions, list[str]], Content]


def _tables(path: Path, options: ReadOptions, notices: list[str]) -> Content:
    return read_tables(path, expect=options.named_columns, sheet=options.sheet)


def _plain_text(path: Path, options: ReadOptions, notices: list[str]) -> Content:
    """Excel saves tables as .txt, and subtitles and JSON are often renamed so."""
    with open_text(path, encoding_of(path)) as file:
        head = file.read(HEAD_CHARACTERS)
    if re.match(r'\s*+\[?\s*+\{\s*+"', head):
        return read_json(path, options)
    if re.match(r"(?i)\s*+(?:\{\\rtf|<!doctype html|<html\b)", head):
        raise InputError(path, "this is RTF or HTML under another suffix. Save it as plain text")
    expected = expected_keys(options.named_columns)
    for line in head.splitlines()[:10]:
        if ":" not in line and is_header(re.split(r"[,;\t|]", line), expected):
            return list(read_delimited(path, expected))
    return _typed(read_text(path), path)


def _typed(text: str, path: Path) -> Content:
    return read_cues(text, path) if TIMING.search(text[:HEAD_CHARACTERS]) else read_turns(text)


def _word(path: Path, options: ReadOptions, notices: list[str]) -> Content:
    content = read_word(path, expected_keys(options.named_columns))
    return _typed(content, path) if isinstance(content, str) else [content]


# A reader adds to the list what it has set aside in the file as a whole.
READERS: dict[str, Reader] = {
    **dict.fromkeys(TABLE_READERS, _tables),
    ".txt": _plain_text,
    ".docx": _word,
    **dict.fromkeys(JSON_SUFFIXES, lambda path, options, _: read_json(path, options)),
    **dict.fromkeys((".vtt", ".srt"), lambda path, *_: read_cues(read_text(path), path)),
    ".textgrid": lambda path, *_: read_textgrid(path),
    ".eaf": lambda path, _, notices: read_elan(path, notices),
    ".cha": lambda path, *_: read_chat(read_text(path), path),
}
# These are likely to be transcripts, so a folder reports them and does not pass them over.
SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pdf": ".docx or .txt"}
SAVE_AS |= {".xls": ".xlsx", ".ods": ".xlsx"}
SUFFIXES = {*READERS, *SAVE_AS}
RECORDINGS = {".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".aac", ".wma", ".aiff", ".amr"}
RECORDINGS |= {".mp4", ".mov", ".mkv", ".avi", ".webm", ".wmv", ".dss", ".ds2"}
TRANSCRIBE = (
    "talkturn reads transcripts, not audio. Transcribe the recording first, with speakers, and "
    "give talkturn the result. WhisperX does so on your own machine: "
    "whisperx RECORDING --diarize --output_format json"
)


def read_files(paths: tuple[Path, ...], name: str, options: ReadOptions) -> Iterator[Conversation]:
    """Several paths are the TextGrids of one conversation's speakers."""
    path = paths[0]
    notices: list[str] = []
    content = read_textgrid(*paths) if len(paths) > 1 else _reader(path)(path, options, notices)
    if not content:
        raise InputError(path, "the file is empty: it holds no speech")
    if tables := [item for item in content if isinstance(item, Table)]:
        yield from table_conversations(tables, name, options)
    else:
        turns = collect_turns((item for item in content if isinstance(item, Turn)), str(path))
        yield Conversation(name, turns, str(path), gather_notices(turns, notices))


def _reader(path: Path) -> Reader:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(path, "this is not a plain file" if path.exists() else "no such file")
    if suffix in RECORDINGS:
        raise InputError(path, TRANSCRIBE)
    if suffix in SAVE_AS:
        raise InputError(path, f"talkturn does not read {suffix}. Save it as {SAVE_AS[suffix]}")
    if suffix in ("", ".md", ".text"):  # Read when named, but in a folder they are likely notes.
        return _plain_text
    if suffix not in READERS:
        raise InputError(path, f"talkturn does not read {suffix}. It reads {', '.join(READERS)}")
    return READERS[suffix]
