"""Reading our lexicon, and those of users."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import srsly
from srsly.ruamel_yaml import YAMLError

from talkturn.errors import InputError
from talkturn.phq9.items import ITEM_NAMES
from talkturn.phq9.lexicon import KINDS, Entry

OUR_LEXICON = Path(__file__).with_name("lexicon.yml")
ITEM_COLUMNS = ("item", "signal", "symptom", "category")
PHRASE_COLUMNS = ("phrase", "term", "word", "text")


def expand(pattern: str) -> Iterator[str]:
    """`(no|poor) sleep` stands for two phrases."""
    parts = [part.split("|") for part in re.split(r"[()]", pattern)]
    return (" ".join("".join(choice).split()) for choice in product(*parts))


def our_phrases() -> dict[str, list[str]]:
    """By section and kind, as in `sleep symptom`."""
    lexicon: Any = srsly.read_yaml(OUR_LEXICON)
    return {
        f"{section} {kind}": [
            phrase for pattern in ",".join(lines).split(",") for phrase in expand(pattern)
        ]
        for section, kinds in lexicon.items()
        for kind, lines in kinds.items()
    }


def read_entries(path: Path) -> list[Entry]:
    """A JSON or YAML mapping of items to lists of phrases, or a table of items and phrases."""
    if not path.is_file():
        raise InputError(path, "there is no such file")
    is_mapping = path.suffix.lower() in (".json", ".yml", ".yaml")
    entries = []
    for name, phrase, kind, line in _mapping_rows(path) if is_mapping else _table_rows(path):
        if kind not in KINDS:
            raise InputError(path, f"a kind must be one of {', '.join(KINDS)}", line)
        if (item := _item_named(name, path, line)) and phrase:
            entries.append(Entry(phrase.lower().replace("_", " "), item, kind))
    if not entries:
        raise InputError(path, "this lexicon has no phrases")
    return entries


def _item_named(name: str, path: Path, line: int | None) -> str | None:
    """By name, or by number as in `signal_3` and `S3`. Further signals are no PHQ-9 items."""
    name = name.strip().lower()
    if name in ITEM_NAMES:
        return name
    if numbered := re.fullmatch(r"(?:signal|item|phq|q|s)?[ _-]?([1-9]\d?)", name):
        return dict(enumerate(ITEM_NAMES, 1)).get(int(numbered[1]))
    cause = f"an item must be a number from 1 to 9, or one of {', '.join(ITEM_NAMES)}"
    raise InputError(path, cause, line)


def _mapping_rows(path: Path) -> Iterator[tuple[str, str, str, None]]:
    parse = srsly.json_loads if path.suffix.lower() == ".json" else srsly.yaml_loads
    try:
        lexicon = parse(path.read_text(encoding="utf-8-sig"))
    except (ValueError, YAMLError) as error:
        raise InputError(path, "this is not valid JSON or YAML in UTF-8") from error
    shape = InputError(path, "a lexicon maps each item to a list of phrases")
    if not isinstance(lexicon, dict):
        raise shape
    for name, value in lexicon.items():
        for kind, phrases in value.items() if isinstance(value, dict) else [(KINDS[0], value)]:
            if not isinstance(phrases, list) or not all(isinstance(p, str) for p in phrases):
                raise shape
            yield from ((str(name), phrase, kind, None) for phrase in phrases)


def _table_rows(path: Path) -> Iterator[tuple[str, str, str, int]]:
    from talkturn.readers import read_table

    table = read_table(path, expect=[*ITEM_COLUMNS, *PHRASE_COLUMNS])
    item, phrase, kind = table.find(ITEM_COLUMNS), table.find(PHRASE_COLUMNS), table.find(["kind"])
    if item is None or phrase is None:
        raise InputError(path, "a lexicon needs the columns 'item' and 'phrase'", table.header_line)
    for line, cells in table:
        yield cells[item], cells[phrase], cells.get(kind or "", "").lower() or KINDS[0], line
