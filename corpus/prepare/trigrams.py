"""Counts the word trigrams from which the summarizer judges linguistic quality.

python -m corpus.prepare.trigrams ASSETS
"""

import argparse
from pathlib import Path

import numpy as np

from corpus.prepare.punctuation import conversations
from talkturn.dialogue import read_turns
from talkturn.features.ngrams import KeyRows, token_ranges
from talkturn.summary.trigrams import WEIGHTS, Trigrams

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    sentences = []
    for talk in conversations(parser.parse_args().assets, hold_out=None):
        dialogue = read_turns((turn.speaker, turn.text) for turn in talk.turns)
        words, found = dialogue.words, dialogue.sentences
        places = token_ranges(found.first_words, found.end_words).where(
            words.is_word & ~words.is_noise
        )
        sentences.append(KeyRows(words.norm_keys[places.keys], places.rows, places.count))
    np.savez_compressed(WEIGHTS, **Trigrams.fit(KeyRows.stack(sentences))._asdict())
