"""Training examples whose two Docs have the same turns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from talkturn.transcript import Conversation, Turn, get_column, has_column, make_doc, set_column

PUNCTUATION = re.compile(r"[^\w\s'’]")
GOLD_COLUMNS = ("topic", "code", "subcode", "utterances")
Labels = Mapping[str, Sequence[Any]]
Corpus = Callable[[Language], Iterator[Example]]


def make_reference(
    nlp: Language, conversation: Conversation, labels: Labels, *, group: str | None = None
) -> Doc:
    """A Doc with gold columns. `doc._.source` is its group, which no fold divides."""
    reference = make_doc(nlp, conversation)
    reference._.source = group or conversation.id
    for name, values in labels.items():
        set_column(reference, name, values)
    return reference


def make_example(nlp: Language, reference: Doc) -> Example:
    return Example(make_doc(nlp, conversation_of(reference)), reference)


def conversation_of(doc: Doc) -> Conversation:
    """The Doc's turns, without its annotations."""
    fields = [get_column(doc, name) for name in ("speaker", "text", "start", "end", "role")]
    return Conversation(doc._.id, [Turn(*values) for values in zip(*fields, strict=True)])


def labels_of(reference: Doc) -> dict[str, list[Any]]:
    names = (name for name in GOLD_COLUMNS if has_column(reference, name))
    return {name: get_column(reference, name) for name in names}


def most_overlapping(
    utterances: Sequence[dict[str, Any]] | None, start: int, end: int
) -> dict[str, Any]:
    """People and the pipeline cut a turn differently. It is empty where none overlaps."""

    def overlap(utterance: dict[str, Any]) -> int:
        return min(end, utterance["end_char"]) - max(start, utterance["start_char"])

    return max((each for each in utterances or () if overlap(each) > 0), key=overlap, default={})


def _strip(text: str) -> str:
    return " ".join(PUNCTUATION.sub(" ", text.lower()).split())


def stripped_copy(conversation: Conversation) -> Conversation:
    """The conversation as many speech recognisers write: no capitals and no punctuation."""
    return replace(
        conversation, turns=[replace(t, text=_strip(t.text)) for t in conversation.turns]
    )


def stripped_reference(nlp: Language, reference: Doc, labels: Labels | None = None) -> Doc:
    """A stripped copy with the gold labels, or with `labels`. Utterances keep their words."""
    conversation, gold = conversation_of(reference), dict(labels or labels_of(reference))
    if "utterances" in gold:
        gold["utterances"] = [
            utterances and [_moved(each, turn.text) for each in utterances]
            for turn, utterances in zip(conversation.turns, gold["utterances"], strict=True)
        ]
    return make_reference(nlp, stripped_copy(conversation), gold, group=reference._.source)


def _moved(utterance: dict[str, Any], text: str) -> dict[str, Any]:
    return utterance | {
        end: len(_strip(text[: utterance[end]])) for end in ("start_char", "end_char")
    }


def excerpts(nlp: Language, reference: Doc, max_words: int) -> list[Doc]:
    """Runs of whole turns, of like length and about `max_words` at most."""
    conversation, gold = conversation_of(reference), labels_of(reference)
    ends = list(accumulate(len(turn.text.split()) + 1 for turn in conversation.turns))
    if not ends or ends[-1] <= max_words:
        return [reference]
    count = -(-ends[-1] // max_words)
    numbers = [start * count // ends[-1] for start in [0, *ends[:-1]]]
    firsts = [turn for turn, (a, b) in enumerate(pairwise([-1, *numbers])) if a != b]
    return [
        make_reference(
            nlp,
            replace(conversation, turns=conversation.turns[first:end]),
            {name: values[first:end] for name, values in gold.items()},
            group=reference._.source,
        )
        for first, end in pairwise([*firsts, len(ends)])
    ]


@spacy.registry.readers("talkturn.Corpus.v1")
def make_corpus(
    path: str,
    splits: list[str],
    stripped_every: Mapping[str, int] | None = None,
    max_words: int | None = None,
) -> Corpus:
    """Read `path`/SPLIT.spacy for each split, cutting conversations longer than `max_words`.

    With `stripped_every = {"topic": 4}`, one conversation in four is read again, with its topics,
    but without capitals or punctuation.
    """

    def references(nlp: Language) -> Iterator[Doc]:
        for split in splits:
            docs = DocBin().from_disk(Path(path, f"{split}.spacy")).get_docs(nlp.vocab)
            for number, doc in enumerate(docs):
                due = [name for name, n in (stripped_every or {}).items() if number % n == 0]
                again = {name: gold for name, gold in labels_of(doc).items() if name in due}
                versions = [doc]
                if any(map(any, again.values())):
                    versions.append(stripped_reference(nlp, doc, again))
                for version in versions:
                    yield from excerpts(nlp, version, max_words) if max_words else [version]

    @lru_cache(maxsize=1)  # Each component asks for them as it is initialised.
    def examples(nlp: Language) -> list[Example]:
        return [make_example(nlp, reference) for reference in references(nlp)]

    return lambda nlp: iter(examples(nlp))
