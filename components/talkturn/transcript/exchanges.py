"""The sentences of each turn, and questions paired with their answers."""

from bisect import bisect_left
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from talkturn.transcript.columns import get_column
from talkturn.transcript.sentence_cuts import Words


@dataclass(frozen=True)
class Sentences:
    """Parallel lists. Tokens count from the start of the Doc, characters from that of the turn."""

    turns: list[int] = field(default_factory=list)
    first_tokens: list[int] = field(default_factory=list)
    end_tokens: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    is_question: list[bool] = field(default_factory=list)
    # Nothing but words like "okay" and "mm-hmm".
    is_filler: list[bool] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.turns)

    def of_turn(self, turn: int) -> range:
        return range(bisect_left(self.turns, turn), bisect_left(self.turns, turn + 1))


@dataclass(frozen=True, slots=True)
class Exchange:
    """Indexes of sentences. A question that got no reply has an empty answer."""

    question: list[int]
    answer: list[int]


_sentences: WeakKeyDictionary[Doc, Sentences] = WeakKeyDictionary()


def sentences(doc: Doc) -> Sentences:
    if doc not in _sentences:
        _sentences[doc] = _split(doc)
    return _sentences[doc]


def _split(doc: Doc) -> Sentences:
    table = doc.to_array(["LOWER", "IS_SPACE", "IDX", "LENGTH"]).reshape(-1, 4)
    positions = np.arange(len(table))
    turn_of = np.searchsorted(get_column(doc, "first_token"), positions, side="right") - 1
    turn_ends = np.array([*get_column(doc, "end_token"), 0])
    tokens = np.flatnonzero((positions < turn_ends[turn_of]) & (table[:, 1] == 0))
    if not len(tokens):
        return Sentences()
    words = Words(table[tokens, 0], turn_of[tokens])
    cuts = words.sentence_starts()
    firsts, lasts = tokens[cuts], tokens[np.append(cuts[1:], len(tokens)) - 1]
    offsets = np.array(get_column(doc, "offset"))[turn_of[firsts]]
    turns = turn_of[firsts].tolist()
    starts = (table[firsts, 2].astype(int) - offsets).tolist()
    ends = (table[lasts, 2:].sum(axis=1).astype(int) - offsets).tolist()
    texts = get_column(doc, "text")
    return Sentences(
        turns,
        firsts.tolist(),
        (lasts + 1).tolist(),
        starts,
        ends,
        [texts[turn][start:end] for turn, start, end in zip(turns, starts, ends, strict=True)],
        words.questions(cuts).tolist(),
        np.logical_and.reduceat(words.are("filler"), cuts).tolist(),
    )


def exchanges(doc: Doc) -> list[Exchange]:
    """An answer runs on until the asker says more than "okay", or someone asks anew."""
    found = sentences(doc)
    paired: list[Exchange] = []
    current: Exchange | None = None
    asker = None
    for turn, speaker in enumerate(get_column(doc, "speaker")):
        said = found.of_turn(turn)
        asked = [index for index in said if found.is_question[index]]
        replies = speaker is None or speaker != asker
        if current and replies:
            if asked and asked[-1] != said[-1] and not current.answer:
                asked = []  # An echo, as in "My sleep? Terrible."
            current.answer.extend(range(said.start, asked[0] if asked else said.stop))
        elif current and not current.answer:
            current.question.extend(asked)
            continue
        elif not all(found.is_filler[index] for index in said):
            current = None
        if asked:
            current, asker = Exchange(asked, []), speaker
            paired.append(current)
    return paired
