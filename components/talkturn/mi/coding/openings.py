"""How an utterance opens, which says more of its form than its other words do."""

import numpy as np
from spacy.tokens import Doc

from talkturn.dialogue import read
from talkturn.features import SpanFeatures, unit_length

OPENING_WORDS = 2


def opening_vectors(doc: Doc, spans: SpanFeatures) -> np.ndarray:
    """The static vectors of each span's first words after "okay, so, um", side by side."""
    said, words = read(doc).words, spans.words
    tokens = np.append(said.tokens[said.is_word & ~said.is_noise & ~said.are("lead")], len(doc))
    firsts = tokens[np.searchsorted(tokens, spans.first_tokens)]
    firsts = np.where(firsts < spans.end_tokens, firsts, spans.first_tokens)
    places = firsts[:, None] + np.arange(OPENING_WORDS)
    vectors = unit_length(words.type_vectors[words.token_types.take(places, mode="clip")])
    vectors[places >= spans.end_tokens[:, None]] = 0
    return vectors.reshape(len(spans), OPENING_WORDS * vectors.shape[2])
