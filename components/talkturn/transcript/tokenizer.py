"""From text or turns to a Doc with `doc.spans["turns"]`."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from talkturn.errors import TalkturnError
from talkturn.transcript.columns import has_turns, set_column, start_columns
from talkturn.transcript.roles import role_of
from talkturn.transcript.turns import Conversation
from talkturn.transcript.typed import PlacedTurn, find_turns, write_turns
from talkturn.transcript.word_tokenizer import WordTokenizer


class TranscriptTokenizer:
    """spaCy's English tokenizer, which also finds the turns. It has nothing to save."""

    def __init__(self, nlp: Language) -> None:
        self.vocab = nlp.vocab
        self.words = WordTokenizer(nlp)

    def __call__(self, text: str) -> Doc:
        return _build_doc(self.words, text, find_turns(text))

    def to_bytes(self, **_: object) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **_: object) -> Self:
        return self

    def to_disk(self, path: Path, **_: object) -> None:
        pass

    def from_disk(self, path: Path, **_: object) -> Self:
        return self


@spacy.registry.tokenizers("talkturn.TranscriptTokenizer.v1")
def make_tokenizer() -> Callable[[Language], TranscriptTokenizer]:
    return TranscriptTokenizer


def make_doc(nlp: Language, conversation: Conversation) -> Doc:
    """A Doc with exactly these turns, whatever their text looks like. `nlp(doc)` annotates it."""
    words = getattr(nlp.tokenizer, "words", nlp.tokenizer)
    doc = _build_doc(words, *write_turns(conversation.turns))
    doc._.id, doc._.source = conversation.id, conversation.source
    return doc


def ensure_turns(doc: Doc) -> None:
    """Find the turns of a Doc that another tokenizer made."""
    if not has_turns(doc):
        placed = find_turns(doc.text)
        if any(offset >= len(doc.text) for _, offset in placed):
            raise TalkturnError("The last turn is empty. Start from talkturn.blank() to keep it.")
        _mark_turns(doc, placed)


def _build_doc(words: Callable[[str], Doc], text: str, placed: list[PlacedTurn]) -> Doc:
    if placed and placed[-1].offset + max(len(placed[-1].turn.text), 1) > len(text.rstrip(" ")):
        text += "\n"  # An empty last turn needs a token, as spaCy cannot copy an empty span.
    doc = words(text)
    token_starts = set(doc.to_array("IDX").tolist())
    if inside_tokens := [offset for _, offset in placed if offset not in token_starts]:
        doc = _tokenize_apart(words, text, inside_tokens)
    _mark_turns(doc, placed)
    return doc


def _tokenize_apart(words: Callable[[str], Doc], text: str, cuts: Iterable[int]) -> Doc:
    """For speech that touches its prefix, as in `P:5 a day`, and for empty turns in a row."""
    pieces = [words(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False)


def _mark_turns(doc: Doc, placed: list[PlacedTurn]) -> None:
    turns = [turn for turn, _ in placed]
    offsets = [offset for _, offset in placed]
    token_starts = doc.to_array("IDX").astype(np.int64)
    firsts = np.searchsorted(token_starts, offsets).clip(max=len(doc) - 1)
    ends = np.searchsorted(token_starts, [offset + len(turn.text) for turn, offset in placed])
    # An empty turn takes the white space after its prefix.
    first_tokens, end_tokens = firsts.tolist(), np.maximum(ends, firsts + 1).tolist()
    doc.spans["turns"] = [Span(doc, *ends) for ends in zip(first_tokens, end_tokens, strict=True)]
    start_columns(doc, first_tokens, end_tokens)
    set_column(doc, "offset", offsets)
    for name in ("speaker", "text", "start", "end", "columns"):
        set_column(doc, name, [getattr(turn, name) for turn in turns])
    set_column(doc, "role", [turn.role or role_of(turn.speaker) for turn in turns])
    set_column(doc, "role_inferred", [False] * len(turns))
