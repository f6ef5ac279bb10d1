"""Learns punctuation and salience from a file of conversations with their notes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language

from talkturn.errors import InputError
from talkturn.summary.punctuation import Punctuator
from talkturn.summary.salience import Noted, Salience
from talkturn.summary.summarize import Models, read_statements
from talkturn.summary.words import split_words
from talkturn.transcript import Conversation, Turn, get_column, make_doc

FEWEST_TURNS = 10
SHAPE = '{"turns": [{"speaker": ..., "text": ...}], "note": {section: text}}'


def fit_models(nlp: Language, path: Path, sections: list[str] | None = None) -> Models:
    """`sections` gives their order. Those that it lacks follow as the notes first name them."""
    records = list(_read(path))
    if not any(note for _, note, _ in records):
        raise InputError(path, "no conversation has a note")
    spoken = [split_words(turn.text) for turns, _, _ in records for turn in turns]
    marks = Counter(words[-1][-1] for words in spoken if words)
    if min(marks["."], marks["?"]) < FEWEST_TURNS:
        cause = f"{FEWEST_TURNS} turns must end in a full stop, and as many in a question mark"
        raise InputError(path, cause)
    punctuator = Punctuator.fit(spoken)
    examples = []
    for turns, note, is_excerpt in records:
        if note:
            doc = make_doc(nlp, Conversation("", turns))
            if statements := read_statements(doc, punctuator):
                examples.append(Noted(statements, get_column(doc, "role"), note, is_excerpt))
    if not examples:
        raise InputError(path, "nothing is said in the conversations that have a note")
    named = [name for example in examples for name in example.note]
    order = list(dict.fromkeys((sections or []) + named))
    return Models(punctuator, Salience.fit(examples, order, nlp.vocab.vectors))


def _read(path: Path) -> Iterator[tuple[list[Turn], dict[str, str], bool]]:
    if not path.is_file():
        raise InputError(path, "there is no such file of notes")
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            record: Any = srsly.json_loads(line)
            turns = [
                Turn(t["speaker"], t["text"].strip(), role=t.get("role")) for t in record["turns"]
            ]
            note = {name: text.strip() for name, text in record.get("note", {}).items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(path, f"each line must be JSON like {SHAPE}", number) from None
        yield turns, note, bool(record.get("excerpt"))
