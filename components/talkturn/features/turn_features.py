"""The features of one conversation's turns, and of any spans in them.

Each is computed when it is first asked for. A row depends on its own turn alone, but for the
speakers' names that `ngrams` masks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from spacy.tokens import Doc

from talkturn.features.encoder import Encoder, Encoding, unit_layers
from talkturn.features.fingerprint import check_fingerprint
from talkturn.features.ngrams import KeyRows, hash_ngrams
from talkturn.features.sources import FeatureSources
from talkturn.features.words import Words, unit_length
from talkturn.transcript import get_column

__all__ = ["Features", "SpanFeatures", "TurnFeatures", "unit_length"]

Span = tuple[int, int, int]


def utterance_spans(doc: Doc) -> list[Span]:
    """The turn, start and end of each utterance. A turn that nothing has cut is one utterance."""
    spans = []
    turns = zip(get_column(doc, "text"), get_column(doc, "utterances"), strict=True)
    for turn, (text, utterances) in enumerate(turns):
        if utterances is not None:
            spans += [(turn, each["start_char"], each["end_char"]) for each in utterances]
        elif text.strip():
            spans.append((turn, 0, len(text)))
    return spans


@dataclass
class TurnEncodings:
    """Unless they are `held`, the encoder is asked again. It remembers the latest turns."""

    encoder: Encoder | None
    texts: list[str]
    held: list[Encoding] | None = None

    def of(self, turns: Iterable[int]) -> list[Encoding]:
        if self.held is not None:
            return [self.held[turn] for turn in turns]
        assert self.encoder is not None
        return self.encoder.submit([self.texts[turn] for turn in turns])


class Features:
    """Arrays with a row for each stretch of text."""

    words: Words
    tokens: KeyRows
    texts: list[str]

    def __len__(self) -> int:
        return self.tokens.count

    @cached_property
    def ngrams(self) -> KeyRows:
        return hash_ngrams(self.words.words_of(self.tokens))

    @property
    def unmasked_ngrams(self) -> KeyRows:
        """`ngrams` with the speakers' names left in."""
        if not self.words.names:
            return self.ngrams
        return hash_ngrams(self.words.words_of(self.tokens, mask_names=False))

    @cached_property
    def categories(self) -> np.ndarray:
        return self.words.categories_of(self.tokens)

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.words.vectors_of(self.tokens)

    @cached_property
    def encoded(self) -> np.ndarray:
        """A unit vector from the encoder's middle layer, then one from its last, side by side.

        With no encoder it has no columns.
        """
        encoder = self.words.sources.encoder
        if encoder is None or not len(self):
            return np.zeros((len(self), 2 * encoder.width if encoder else 0), np.float32)
        return self._encode()

    @property
    def embeddings(self) -> np.ndarray:
        """The best unit vectors at hand: the last layer's if there is one, or else `vectors`."""
        width = self.encoded.shape[1] // 2
        return self.encoded[:, width:] if width else self.vectors

    def _encode(self) -> np.ndarray:
        raise NotImplementedError


class SpanFeatures(Features):
    """Row i is the characters from `starts[i]` to `ends[i]` of the text of the turn `turns[i]`."""

    def __init__(self, parent: "TurnFeatures", spans: Sequence[Span]) -> None:
        self.words, self._encodings, self._spans = parent.words, parent.encodings, spans
        self.texts = [parent.texts[turn][start:end] for turn, start, end in spans]
        self.turns, self.starts, self.ends = np.array(spans, dtype=np.int64).reshape(-1, 3).T
        places = parent.offsets[self.turns] + [self.starts, self.ends]
        self.first_tokens, self.end_tokens = np.searchsorted(self.words.token_starts, places)
        self.tokens = self.words.tokens_in(self.first_tokens, self.end_tokens)

    def _encode(self) -> np.ndarray:
        turns = list(dict.fromkeys(self.turns.tolist()))
        return self.pool(dict(zip(turns, self._encodings.of(turns), strict=True)))

    def pool(self, encodings: Mapping[int, Encoding] | Sequence[Encoding]) -> np.ndarray:
        totals: list[np.ndarray] = []
        for turn, spans in groupby(self._spans, lambda span: span[0]):
            _, starts, ends = zip(*spans, strict=True)
            totals += encodings[turn].span_totals(starts, ends)
        return unit_layers(np.array(totals))


class TurnFeatures(Features):
    """It keeps no reference to the Doc."""

    def __init__(self, doc: Doc, sources: FeatureSources) -> None:
        self.words = Words(doc, sources)
        self.encoder, self.lexicon = sources.encoder, sources.lexicon
        self.texts = get_column(doc, "text")
        self.offsets = np.array(get_column(doc, "offset"), dtype=np.int64)
        firsts, ends = get_column(doc, "first_token"), get_column(doc, "end_token")
        self.tokens = self.words.tokens_in(firsts, ends)
        self.utterance_spans = utterance_spans(doc)
        self.encodings = TurnEncodings(self.encoder, self.texts)

    def spans(self, spans: Sequence[Span]) -> SpanFeatures:
        """Of any (turn, start, end), which count characters within the turn's text."""
        return SpanFeatures(self, spans)

    @cached_property
    def utterances(self) -> SpanFeatures:
        """A row for each of the dialogue component's utterances, or without it for each turn."""
        return SpanFeatures(self, self.utterance_spans)

    def check(self, fingerprint: Mapping[str, str], name: str) -> None:
        """Raise an error unless these are the features that the component `name` was fitted to."""
        check_fingerprint(fingerprint, self.words.sources.digest, name)

    def start_encoding(self) -> None:
        """The pieces' states are held for any spans until `finish_encoding`."""
        self.encodings.held = self.encodings.of(range(len(self)))

    def finish_encoding(self) -> None:
        _ = self.encoded
        self.encodings.held = None

    def _encode(self) -> np.ndarray:
        """Utterances are pooled now too, so that the pieces' states need not be kept."""
        encodings = self.encodings.of(range(len(self)))
        if self.utterance_spans and "encoded" not in vars(self.utterances):
            self.utterances.encoded = self.utterances.pool(encodings)
        return unit_layers(np.array([encoding.total() for encoding in encodings]))
