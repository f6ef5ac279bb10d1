"""Where a passage speaks of an item, and the features of what it says there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from talkturn.dialogue import Place
from talkturn.features.ngrams import KeyRows
from talkturn.phq9.items import ITEM_NAMES, SUICIDE
from talkturn.phq9.lexicon import ADDED, KINDS, SYMPTOM, TOPIC
from talkturn.phq9.passages import Passages

# The kind of a mention that no phrase of the lexicon shows.
GUESS = "guess"
MOST_MENTIONS = 4
BEFORE, AFTER = 8, 5
_KINDS = (*KINDS, GUESS)
# The last of these before a mention mostly tells whose symptom it is.
_PERSONS = {
    word: person
    for person, words in enumerate(
        ("i me myself", "you your yourself", "he she they himself herself"), 1
    )
    for word in words.split()
}
# What a flag and a unit vector count for beside the n-grams, which together have unit length.
FLAG, VECTOR = 0.35, 0.6
# Negation, time and person carry over to new wording better than n-grams, so they count for more.
MENTION_FLAG = 0.7


class Mention(NamedTuple):
    """`words` count the dialogue's words."""

    row: int
    item: int
    words: range
    kind: str
    is_added: bool = False

    def place(self, passages: Passages) -> Place:
        start, end = passages.words.starts[self.words[0]], passages.words.ends[self.words[-1]]
        return Place(passages.turns[self.row], int(start), int(end))


def find_mentions(passages: Passages, row: int, item: int, direction: np.ndarray) -> list[Mention]:
    """The item's phrases, or else the word whose vector lies furthest in its `direction`."""
    found = [
        Mention(row, item, range(first, end), label.split()[1], label.endswith(ADDED))
        for label, *_, first, end in passages.matches.get((row, item), ())
    ]
    if found and item == SUICIDE and (harmless := passages.context.get((row, "harmless"))):
        covered = {word for each in harmless for word in range(each.first_word, each.end_word)}
        found = [mention for mention in found if covered.isdisjoint(mention.words)]
        if not found:
            return []
    if found:
        telling = [mention for mention in found if mention.kind != TOPIC]
        return (telling or found)[-MOST_MENTIONS:]
    words = passages.spoken.keys[slice(*passages.spoken.rows.searchsorted([row, row + 1]))]
    if not len(words):
        return []
    word = int(words[np.argmax(passages.word_vectors(words) @ direction)])
    return [Mention(row, item, range(word, word + 1), GUESS)]


def _flags(passages: Passages, mention: Mention, clause: range) -> list[bool]:
    """What is asserted, of each kind of phrase apart: "not sad" and "not happy" differ."""
    dialogue, row = passages.dialogue, mention.row
    asserted = [cue is not None for cue in dialogue.assertions.of(mention.words)]
    is_negated = asserted[0]
    tones = [False] * 4
    for column, tone in enumerate(("good", "bad")):
        for match in passages.context.get((row, tone), ()):
            if match.first_word in clause and match.first_word not in mention.words:
                negated = dialogue.assertions.of(range(match.first_word, match.end_word)).negated
                tones[2 * column + (negated is not None)] = True
    by_kind = [
        mention.kind == kind and flag
        for kind in _KINDS
        for flag in (not is_negated, is_negated, *tones)
    ]
    before = passages.words.norms[passages.first_words[row] : mention.words.stop]
    person = next((_PERSONS[word] for word in reversed(before) if word in _PERSONS), None)
    is_plain = not any(asserted) and mention.kind == SYMPTOM
    asks_next = passages.turns[row + 1 : row + 2] == [passages.turns[row]] and passages.asks(
        row + 1
    )
    return [
        *asserted[1:],
        *by_kind,
        *(mention.item == item for item in range(len(ITEM_NAMES))),
        *((row, kind) in passages.context for kind in ("over", "now")),
        *(person == each for each in (1, 2, 3)),
        *(person == each and is_plain for each in (1, 2, 3, None)),
        person == 1 and not any(asserted),
        asks_next and passages.asks(row),
    ]


def _side_by_side(parts: KeyRows, size: int) -> KeyRows:
    """Each `size` rows as one. Each one's keys are changed so that they get their own weights."""
    rows, numbers = np.divmod(parts.rows, size)
    return KeyRows(parts.keys + numbers.astype(np.uint32), rows, parts.count // size)


def featurize_mentions(
    passages: Passages, mentions: Sequence[Mention]
) -> tuple[KeyRows, np.ndarray]:
    """The n-grams of the sentence, and of the clause before, in and after the mention."""
    sentences, clauses = passages.dialogue.sentences, passages.dialogue.clauses
    ranges, flags = [], []
    for mention in mentions:
        start, stop = mention.words.start, mention.words.stop
        first = clauses.first_words[clauses.of_word(start)]
        end = clauses.end_words[clauses.of_word(stop - 1)]
        whole = passages.first_words[mention.row], passages.end_words[mention.row]
        if mention.kind != GUESS:
            sentence = sentences.words(sentences.of_word(start))
            whole = max(whole[0], sentence.start), min(whole[1], sentence.stop)
        left, right = (max(first, start - BEFORE), start), (stop, min(end, stop + AFTER))
        ranges.append([whole, left, (start, stop), right])
        flags.append(_flags(passages, mention, range(first, end)))
    firsts, ends = np.array(ranges).reshape(-1, 2).T.tolist()
    parts = passages.ngrams_of(passages.spoken_in(firsts, ends))
    encoded = passages.encoded[[mention.row for mention in mentions]]
    return _side_by_side(parts, len(ranges[0])), np.hstack(
        [np.array(flags, np.float32) * MENTION_FLAG, encoded * VECTOR]
    )
