"""What the salience model reads of each statement, for a batch of conversations at once."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, repeat

import numpy as np
from spacy.strings import hash_string
from spacy.vectors import Vectors

from talkturn.dialogue.arrays import changes, previous
from talkturn.features.ngrams import KeyRows, combine, hash_ngrams, token_ranges
from talkturn.features.words import unit_length
from talkturn.summary.parts import WORDS
from talkturn.summary.statements import Statements
from talkturn.summary.wordgraph import importance, slice_numbers
from talkturn.transcript import CLINICIAN

# Places in the conversation that get a weight of their own.
STAGES = 7
WHOLE_VISIT = 500  # Words, once fillers are gone.
# What is left of the worth of a statement that breaks off.
BROKEN = 0.6
_FIGURE = np.uint64(hash_string("0"))
_DANGLING = frozenset(map(hash_string, WORDS["dangling"]))


def _slices(statements: Statements) -> np.ndarray:
    """Each statement's slice. A pair opens with an answer, or with another speaker."""
    speakers = statements.dialogue.speakers
    opens = (
        bool(each.exchange and each.asked) or speakers[before.turn] != speakers[each.turn]
        for before, each in pairwise(statements.all)
    )
    pairs = list(accumulate(opens, initial=0))
    return slice_numbers(pairs[-1] + 1)[pairs]


class StatementFeatures:
    """A row for each statement, which never depends on the other conversations.

    `words` has each row's places in its conversation's `Words`. Each conversation has a statement.
    """

    def __init__(
        self, conversations: Sequence[Statements], roles: Sequence[Sequence[str | None]]
    ) -> None:
        sizes = [len(each.all) for each in conversations]
        self.ends, self._owners = np.cumsum(sizes), np.arange(len(sizes)).repeat(sizes)
        self._firsts = self.ends - sizes
        said = [(n, statement) for n, each in enumerate(conversations) for statement in each.all]
        self.by_clinician = np.array([roles[n][each.turn] == CLINICIAN for n, each in said])
        self._answers = np.array([bool(each.asked) for _, each in said])
        spans = [
            conversations[n].parts.spans[p] for n, each in said for p in each.asked + each.said
        ]
        places = token_ranges([span.start for span in spans], [span.stop for span in spans])
        rows = np.arange(len(said)).repeat([len(s.asked) + len(s.said) for _, s in said])
        rows, words = rows[places.rows], [each.words for each in conversations]
        at = places.keys + np.cumsum([0, *map(len, words)])[self._owners[rows]]
        quoted = [each.parts.quoter.kept_in_answer & each.words.is_word for each in conversations]
        kept = np.concatenate(quoted)[at]
        self.words, at = KeyRows(places.keys, rows, len(said)).where(kept), at[kept]
        self.lengths = np.maximum(self.words.lengths, 1)
        self.is_content = np.concatenate([each.is_content for each in words])[at]
        self.is_number = np.concatenate([each.are("number") for each in words])[at]
        self._letters = np.concatenate([each.ends - each.starts for each in words])[at]
        self._norms = np.concatenate([each.norm_keys for each in words])[at]
        self._stems = np.concatenate([each.stem_keys for each in words])[at]
        keys = np.where(self.is_number & self.is_content, _FIGURE, self._norms)
        self._distinct, types = np.unique(keys, return_inverse=True)
        self._types = KeyRows(types, self.words.rows, len(said))
        self.ngrams = hash_ngrams(KeyRows(keys, self.words.rows, len(said)))
        slices = np.concatenate(list(map(_slices, conversations))) + self._firsts[self._owners]
        self.importance = importance(self._types, slices)

    def means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.words.rows, values, self.words.count) / self.lengths

    def dense(self, vectors: Vectors) -> np.ndarray:
        lengths, content, stages = self.lengths, self.is_content, self._stages()
        own_types = self._owners[self.words.rows] * len(self._distinct) + self._types.keys
        _, types, counts = np.unique(own_types, return_inverse=True, return_counts=True)
        counts, rank = counts[types], np.log(self.importance)
        of_words = [content, np.minimum(self._letters, 12) / 6, self.is_number]
        of_words += [content * np.log(counts), content & (counts > 1), rank, content * rank]
        shape = [stages, stages * self.by_clinician[:, None], self._answers]
        shape += [np.log(lengths), 3 / lengths]
        return np.column_stack(
            [0.3 * np.column_stack(shape), *map(self.means, of_words), 2 * self._meaning(vectors)]
        )

    def _stages(self) -> np.ndarray:
        lengths, owners = self.lengths, self._owners
        before, totals = lengths.cumsum() - lengths, np.bincount(owners, lengths)[owners, None]
        place = (before - before[self._firsts][owners] + lengths / 2)[:, None] / totals
        stages = np.maximum(0, 1 - abs(place * (STAGES - 1) - np.arange(STAGES)))
        # A short text may be any part of a visit, so its end is no farewell.
        is_whole = (2 * totals / WHOLE_VISIT - 1).clip(0, 1)
        return is_whole * stages + (1 - is_whole) / STAGES

    def _meaning(self, vectors: Vectors) -> np.ndarray:
        """The unit vectors of the content words, added up and shared among all the words."""
        found = np.array(list(map(vectors.key2row.get, self._distinct.tolist(), repeat(-1))), int)
        words = self._types.where(self.is_content & (found >= 0)[self._types.keys])
        table = np.zeros((len(found), vectors.shape[1]), dtype=np.float32)
        table[found >= 0] = vectors.data[found[found >= 0]]
        return words.sum(unit_length(table)[words.keys]) / self.lengths[:, None]

    def novelty(self) -> np.ndarray:
        """The share of a statement's word pairs that no earlier one has. Less if it breaks off."""
        count, lengths = self.words.count, self.words.lengths
        stems, rows = self._stems[self.is_content], self.words.rows[self.is_content]
        before = previous(stems) * ~changes(rows)
        counted = (before > 0) | (np.bincount(rows, minlength=1)[rows] == 1)
        pairs, rows = combine(before, stems)[counted], rows[counted]
        own_pairs = combine(pairs, self._owners[rows].astype(np.uint64))
        firsts = np.unique(own_pairs, return_index=True)[1]
        new, held = (np.bincount(each, minlength=count) for each in (rows[firsts], rows))
        novelty = np.where(held > 0, new / np.maximum(held, 1), 1)
        endings = self._norms[lengths.cumsum()[lengths > 0] - 1].tolist()
        novelty[lengths > 0] *= [BROKEN if ending in _DANGLING else 1 for ending in endings]
        return novelty
