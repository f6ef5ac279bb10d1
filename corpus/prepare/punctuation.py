"""Trains the dialogue layer's punctuator on punctuated speech, which needs no labels.

python -m corpus.prepare.punctuation ASSETS [--hold-out primock57 --output FILE]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from thinc.api import Adam, fix_random_seed

from corpus import sources
from corpus.prepare.dialogue_format import written_dialogues
from talkturn.dialogue import Dialogue, read_turns
from talkturn.dialogue.punctuation import (
    FIRST_WORD,
    GAP,
    UNKNOWN,
    WEIGHTS,
    Punctuator,
    build_network,
)
from talkturn.threads import one_blas_thread
from talkturn.transcript import Conversation, Turn

CORPORA = {
    "primock57": sources.primock57,
    "aci-bench": sources.aci_bench,
    "mts-dialog": sources.mts_dialog,
    "annomi": sources.annomi,
}
WORDS, EPOCHS, PIECE, PIECES = 3000, 8, 64, 24
# Words are hidden at this rate, so that the network learns to read past unknown ones.
WORD_DROPOUT = 0.06
QUESTION_WEIGHT = 0.3


def is_punctuated(conversation: Conversation) -> bool:
    ends = [turn.text.rstrip()[-1:] in (".", "?", "!") for turn in conversation.turns]
    return sum(ends) > len(ends) / 2


def conversations(assets: Path, hold_out: str | None) -> Iterator[Conversation]:
    for name, read in CORPORA.items():
        if name != hold_out:
            yield from (record.conversation for record in read(assets) if record.split != "test")
    yield from (conversation for conversation, _ in written_dialogues())
    # Writing, for its many sentences.
    for row in sources.read_rows(assets / "counsel-chat" / "20200325_counsel_chat.csv"):
        texts = row["questionText"], row["answerText"]
        yield Conversation("", [Turn(str(n), text) for n, text in enumerate(texts) if text])


def targets(dialogue: Dialogue) -> np.ndarray:
    """For each word that is no punctuation, whether it opens a sentence and whether that asks."""
    words = dialogue.words
    after_stop = words.are("stop", at=-1) & ~words.are("trailing_off", at=-1)
    sentence = np.cumsum(words.opens_turn | after_stop)
    asks = np.bincount(sentence, words.are("question_mark")) > 0
    asks[sentence[dialogue.sentences.firsts]] |= dialogue.sentences.is_question
    spoken = sentence[words.is_word]
    return np.column_stack([np.diff(spoken, prepend=0) > 0, asks[spoken]])


def train(talks: list[Conversation]) -> Punctuator:
    fix_random_seed(0)
    random = np.random.default_rng(0)
    read = [
        read_turns((turn.speaker, turn.text) for turn in talk.turns)
        for talk in filter(is_punctuated, talks)
    ]
    spoken = [(each.words, each.words.is_word) for each in read]
    keys = np.concatenate([words.norm_keys[kept] for words, kept in spoken])
    turns = np.concatenate(
        [words.turns[kept] + (n << 20) for n, (words, kept) in enumerate(spoken)]
    )
    distinct, counts = np.unique(keys, return_counts=True)
    listed = np.sort(distinct[np.argsort(-counts, kind="stable")[:WORDS]])
    punctuator = Punctuator(listed, build_network(FIRST_WORD + len(listed), dropout=0.15))
    rows, slots = punctuator.rows(keys, turns)
    truth = np.zeros((len(rows), 2), dtype=np.float32)
    truth[slots] = np.concatenate([targets(each) for each in read])
    network, optimizer = punctuator.network.initialize(), Adam(0.004, L2=1e-4)
    steps = EPOCHS * len(rows) // (PIECE * PIECES)
    for step in range(steps):
        optimizer.learn_rate = 0.005 * (1 - step / steps)
        at = (random.integers(len(rows) - PIECE, size=(PIECES, 1)) + np.arange(PIECE)).ravel()
        is_word = rows[at] != GAP
        hidden = is_word & (random.random(len(at)) < WORD_DROPOUT)
        logits, backprop = network.begin_update(np.where(hidden, UNKNOWN, rows[at]))
        errors = (network.ops.sigmoid(logits) - truth[at]) * is_word[:, None] * [1, QUESTION_WEIGHT]
        backprop(errors.astype(np.float32) / PIECES)
        network.finish_update(optimizer)
    return punctuator


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--hold-out", choices=CORPORA)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    with one_blas_thread():
        found = conversations(options.assets, options.hold_out)
        train(list(found)).save(options.output)
