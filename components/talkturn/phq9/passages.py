"""The stretches of talk that the detector reads: short turns whole, and long turns in parts."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from spacy.tokens import Doc

from talkturn.features import TurnFeatures
from talkturn.features.ngrams import KeyRows, hash_ngrams
from talkturn.phq9.items import ITEMS
from talkturn.phq9.lexicon import KINDS, Match, PhraseLexicon
from talkturn.phq9.word_forms import corrected, spelling, word_forms
from talkturn.transcript.columns import stored_columns
from talkturn.transcript.exchanges import Sentences, sentences

# In tokens. A passage is long enough to hold "but that was years ago", and short enough that one
# symptom is not lost in it.
LONGEST_WHOLE_TURN, LONGEST_PART = 48, 32


def cut_passages(found: Sentences) -> list[range]:
    """Ranges of sentences, which cover them all."""
    firsts, ends = found.first_tokens, found.end_tokens
    passages, start = [], 0
    for _, group in groupby(found.turns):
        stop = start + len(list(group))
        if ends[stop - 1] - firsts[start] > LONGEST_WHOLE_TURN:
            for index in range(start + 1, stop):
                if ends[index] - firsts[start] > LONGEST_PART:
                    passages.append(range(start, index))
                    start = index
        passages.append(range(start, stop))
        start = stop
    return passages


@dataclass
class Passages:
    """What the models see of each passage. Case and punctuation are no part of it."""

    doc: Doc
    features: TurnFeatures
    lexicon: PhraseLexicon
    sentences: Sentences
    ranges: list[range]
    # In a pipeline other components read each turn's vector, so a whole turn costs nothing more.
    turns_are_encoded: bool = True

    def __post_init__(self) -> None:
        found = self.sentences
        self.turns = [found.turns[part.start] for part in self.ranges]
        self._tokens = self.features.tokens_in(
            [found.first_tokens[part.start] for part in self.ranges],
            [found.end_tokens[part.stop - 1] for part in self.ranges],
        )
        types = self.features.token_types[self._tokens.keys]
        self._texts = list(self.features.type_texts)
        has_vector = self.features.type_vectors.any(axis=1)
        for unknown in np.flatnonzero(~has_vector).tolist() if has_vector.any() else ():
            self._texts[unknown] = corrected(self._texts[unknown])
        self._forms = word_forms(self._texts)[types]
        self.words = self._tokens.where(self._forms["is_word"])
        self._word_starts = np.searchsorted(self.words.rows, np.arange(len(self) + 1)).tolist()
        self._embeddings: dict[int, np.ndarray] = {}

    @classmethod
    def of(cls, doc: Doc, features: TurnFeatures, lexicon: PhraseLexicon) -> "Passages":
        return cls(doc, features, lexicon, sentences(doc), cut_passages(sentences(doc)))

    def __len__(self) -> int:
        return len(self.ranges)

    def span(self, row: int) -> tuple[int, int]:
        """Characters within the turn."""
        part = self.ranges[row]
        return self.sentences.starts[part.start], self.sentences.ends[part.stop - 1]

    def part(self, row: int, first: int, end: int) -> "Passages":
        """Some tokens of a passage, to be read by themselves."""
        turn, span = self.turns[row], self.doc[first:end]
        offset = stored_columns(self.doc)["offset"][turn]
        starts, ends = [span.start_char - offset], [span.end_char - offset]
        alone = Sentences([turn], [first], [end], starts, ends, [span.text], [False], [False])
        return replace(self, sentences=alone, ranges=[range(1)], turns_are_encoded=False)

    def is_whole_turn(self, row: int) -> bool:
        return self.turns[row] not in self.turns[row - 1 : row] + self.turns[row + 1 : row + 2]

    def is_filler(self, row: int) -> bool:
        return all(self.sentences.is_filler[index] for index in self.ranges[row])

    def asks(self, row: int) -> bool:
        return any(self.sentences.is_question[index] for index in self.ranges[row])

    def word_tokens(self, row: int) -> np.ndarray:
        return self.words.keys[self._word_starts[row] : self._word_starts[row + 1]]

    def spellings(self, row: int) -> list[str]:
        types = self.features.token_types[self.word_tokens(row)].tolist()
        return [spelling(self._texts[word]) for word in types]

    def sentence_words(self, row: int, index: int) -> list[str]:
        """The spellings of one sentence of a passage."""
        bounds = self.sentences.first_tokens[index], self.sentences.end_tokens[index]
        return self.spellings(row)[slice(*np.searchsorted(self.word_tokens(row), bounds))]

    @cached_property
    def matches(self) -> dict[tuple[int, int], list[Match]]:
        """By row and item. `start` and `end` are tokens of the Doc."""
        kept = self._tokens.where(self._forms["in_phrases"])
        stems = KeyRows(self._forms["stem"][self._forms["in_phrases"]], kept.rows, len(self))
        found: dict[tuple[int, int], list[Match]] = {}
        for match in self.lexicon.find(stems):
            start, end = int(kept.keys[match.start]), int(kept.keys[match.end - 1]) + 1
            found.setdefault((match.row, match.item), []).append(
                match._replace(start=start, end=end)
            )
        return found

    def best_kind(self, row: int, item: int) -> str | None:
        """The most telling kind of lexicon phrase that the passage has for the item."""
        matches = self.matches.get((row, item))
        return KINDS[min(match.kind for match in matches)] if matches else None

    @cached_property
    def match_flags(self) -> np.ndarray:
        flags = np.zeros((len(self), len(ITEMS), len(KINDS)), dtype=np.float32)
        for (row, item), matches in self.matches.items():
            for match in matches:
                flags[row, item, match.kind] = 1
        return flags.reshape(len(self), len(ITEMS) * len(KINDS))

    @cached_property
    def ngrams(self) -> KeyRows:
        stems = self._forms["stem"][self._forms["is_word"]]
        return hash_ngrams(KeyRows(stems, self.words.rows, len(self)))

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.features.vectors_of(self.words)

    def embeddings(self, rows: list[int]) -> np.ndarray:
        """The encoder's vectors if there is one, or else the static ones."""
        encoder = self.features.encoder
        if encoder is None:
            return self.vectors[rows]
        new = [row for row in dict.fromkeys(rows) if row not in self._embeddings]
        parts = [row for row in new if not (self.turns_are_encoded and self.is_whole_turn(row))]
        texts = [self.features.texts[self.turns[row]][slice(*self.span(row))] for row in parts]
        self._embeddings.update(zip(parts, encoder.encode(texts), strict=True))
        for row in new:
            if row not in self._embeddings:
                self._embeddings[row] = self.features.embeddings[self.turns[row]]
        return np.array([self._embeddings[row] for row in rows]).reshape(-1, encoder.width)
