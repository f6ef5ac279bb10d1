"""What the transformer reads: the words that were said, in stretches of bounded length."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.learning.examples import conversation_of, make_example, make_reference, stripped_copy
from talkturn.transcript import get_column

Corpus = Callable[[Language], Iterator[Example]]
GOLD_COLUMNS = ("topic", "code", "subcode")


def speech_of(doc: Doc) -> tuple[list[str], list[bool], np.ndarray]:
    """Words, their spaces and their turns. A line break ends each turn; prefixes are left out."""
    words, spaces, turns = [], [], []
    ranges = zip(get_column(doc, "first_token"), get_column(doc, "end_token"), strict=True)
    for number, (first, end) in enumerate(ranges):
        said = [token for token in doc[first:end] if not token.is_space]
        words += [*(token.text for token in said), "\n"]
        spaces += [*(token is not said[-1] and bool(token.whitespace_) for token in said), False]
        turns += [number] * (len(said) + 1)
    return words, spaces, np.array(turns, dtype=int)


def _stretches(doc: Doc, max_tokens: int) -> Iterator[slice]:
    """Runs of whole turns."""
    lengths = np.bincount(speech_of(doc)[2]).tolist()
    start = total = 0
    for number, length in enumerate(lengths):
        if total and total + length > max_tokens:
            yield slice(start, number)
            start, total = number, 0
        total += length
    yield slice(start, len(lengths))


@spacy.registry.readers("talkturn.Excerpts.v1")
def make_excerpts(
    corpus: Corpus,
    max_tokens: int = 256,
    stripped_every: int = 0,
    uncoded_every: int = 1,
    limit: int | None = None,
) -> Corpus:
    """Cut a corpus's conversations up, so that a batch is small and mixes several.

    One conversation in `stripped_every` loses its capitals and punctuation, as speech recognisers
    write. Of the excerpts without an MI code, one in `uncoded_every` is kept, so that a short run
    sees enough codes. Only the first `limit` excerpts are read.
    """

    def excerpts(nlp: Language) -> Iterator[Example]:
        uncoded = count()
        for number, example in enumerate(corpus(nlp), start=1):
            whole = example.reference
            conversation = conversation_of(whole)
            if stripped_every and number % stripped_every == 0:
                conversation = stripped_copy(conversation)
            for part in _stretches(whole, max_tokens):
                gold = {name: get_column(whole, name)[part] for name in GOLD_COLUMNS}
                if any(gold["code"]) or (any(gold["topic"]) and next(uncoded) % uncoded_every == 0):
                    excerpt = replace(conversation, turns=conversation.turns[part])
                    reference = make_reference(nlp, excerpt, gold, group=whole._.source)
                    yield make_example(nlp, reference)

    return lambda nlp: islice(excerpts(nlp), limit)
