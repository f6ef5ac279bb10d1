"""Which reader a file goes to."""

from collections.abc import Callable, Iterator
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers.checks import collect_turns
from talkturn.readers.files import read_text
from talkturn.readers.options import ReadOptions
from talkturn.readers.table_turns import table_conversations
from talkturn.readers.tables import TABLE_READERS, read_tables
from talkturn.readers.textgrid import read_textgrid
from talkturn.transcript import Conversation
from talkturn.transcript.typed import read_turns

READERS: dict[str, Callable] = {
    ".textgrid": read_textgrid,
    ".txt": lambda p: read_turns(read_text(p)),
}
SUFFIXES = {*READERS, *TABLE_READERS}


def read_files(paths: tuple[Path, ...], name: str, options: ReadOptions) -> Iterator[Conversation]:
    path = paths[0]
    if reader := READERS.get(path.suffix.lower()):
        if not (turns := collect_turns(reader(*paths), str(path))):
            raise InputError(path, "the file is empty")
        yield Conversation(name, turns, str(path))
    else:
        tables = read_tables(path, expect=options.named_columns, sheet=options.sheet)
        yield from table_conversations(tables, name, options)
