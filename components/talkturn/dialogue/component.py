"""`talkturn_dialogue`, which writes the reading on the Doc."""

from typing import Any, cast

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span

from talkturn.component import ConversationPipe
from talkturn.dialogue.reading import read
from talkturn.transcript import set_column, turn_count


def set_sentences(doc: Doc) -> None:
    """Set `doc.sents`, unless a parser has. A speaker's prefix goes with the turn's first one."""
    if not len(doc) or doc.has_annotation("DEP"):
        return
    dialogue = read(doc)
    words, firsts = dialogue.words, dialogue.sentences.firsts[1:]
    is_space = np.append(doc.to_array("IS_SPACE").astype(bool), False)
    after_last = words.tokens[firsts - 1] + 1
    after_last += is_space[after_last].astype(int)
    starts = np.full(len(doc), -1)
    starts[np.minimum(after_last, words.tokens[firsts])] = starts[0] = 1
    if doc.has_annotation("SENT_START"):
        given = doc.to_array(SENT_START).astype(np.int64)
        starts = np.where(given != 0, given, starts)
    doc.from_array([SENT_START], cast(Any, starts.astype(np.uint64)))


def set_utterances(doc: Doc) -> None:
    """Set `doc.spans["utterances"]` and the turn column `utterances`."""
    utterances = read(doc).utterances
    column: list[list[dict[str, int]]] = [[] for _ in range(turn_count(doc))]
    for turn, start, end in zip(utterances.turns, utterances.starts, utterances.ends, strict=True):
        column[turn].append({"start_char": start, "end_char": end})
    set_column(doc, "utterances", column)
    places = zip(utterances.first_tokens, utterances.end_tokens, strict=True)
    doc.spans["utterances"] = [Span(doc, first, end) for first, end in places]


class DialoguePipe(ConversationPipe):
    def annotate(self, doc: Doc) -> None:
        set_sentences(doc)
        set_utterances(doc)


@Language.factory(
    "talkturn_dialogue",
    requires=[],
    assigns=["token.is_sent_start", "doc.sents", "doc.spans", "span._.utterances"],
)
def make_dialogue(nlp: Language, name: str) -> DialoguePipe:
    return DialoguePipe(name)
