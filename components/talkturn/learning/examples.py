"""Training examples whose two Docs have the same turns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from talkturn.transcript import Conversation, Turn, get_column, make_doc, set_column

PUNCTUATION = re.compile(r"[^\w\s'’]")
Labels = Mapping[str, Sequence[Any]]


def make_reference(
    nlp: Language, conversation: Conversation, labels: Labels, *, group: str | None = None
) -> Doc:
    """A Doc with gold columns. `doc._.source` is its group, which no fold divides."""
    reference = make_doc(nlp, conversation)
    reference._.source = group or conversation.id
    for name, values in labels.items():
        set_column(reference, name, values)
    return reference


def conversation_of(doc: Doc) -> Conversation:
    """The Doc's turns, without its annotations."""
    fields = [get_column(doc, name) for name in ("speaker", "text", "start", "end", "role")]
    return Conversation(doc._.id, [Turn(*values) for values in zip(*fields, strict=True)])


def stripped_copy(conversation: Conversation) -> Conversation:
    """The conversation as many speech recognisers write: no capitals and no punctuation."""
    turns = [
        replace(turn, text=" ".join(PUNCTUATION.sub(" ", turn.text.lower()).split()))
        for turn in conversation.turns
    ]
    return replace(conversation, turns=turns)


def make_example(nlp: Language, reference: Doc) -> Example:
    return Example(make_doc(nlp, conversation_of(reference)), reference)


@spacy.registry.readers("talkturn.Corpus.v1")
def make_corpus(path: str, splits: list[str]) -> Callable[[Language], Iterator[Example]]:
    """Read `path`/SPLIT.spacy for each split."""

    def read(nlp: Language) -> Iterator[Example]:
        for split in splits:
            for reference in DocBin().from_disk(Path(path, f"{split}.spacy")).get_docs(nlp.vocab):
                yield make_example(nlp, reference)

    return read
