"""Distil small static word vectors from MiniLM.

Each word starts as its own encoding, reduced by PCA and shortened if the word is common. The
vectors are then tuned so that a turn's sum points where MiniLM's encoding of the turn does.
"""

import argparse
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from thinc.api import Adam
from tokenizers import Tokenizer

import corpus.prepare.cache_encodings  # noqa: F401
import talkturn
from corpus import sources
from corpus.prepare.vector_folder import save_vectors
from talkturn.features.encoder import Encoder
from talkturn.features.encoder_files import MINILM, find_encoder_files
from talkturn.features.turn_features import unit_length
from talkturn.transcript.tokenizer import TranscriptTokenizer

WIDTH = 96
GENERAL_WORDS = 14_000
MIN_CONVERSATIONS = 3  # A rarer word may be somebody's name.
COMMON_SHARE = 3e-3  # A word with this share of all words starts at half length.
STEPS, LEARNING_RATE = 40, 0.006


def general_words() -> list[str]:
    """The encoder's own whole words, which it lists from the commonest."""
    pieces = Tokenizer.from_file(str(find_encoder_files(MINILM)[1])).get_vocab()
    words = [piece for piece in sorted(pieces, key=pieces.__getitem__) if piece.isascii()]
    return [word for word in words if word.isalpha()][:GENERAL_WORDS]


def tune(vectors: np.ndarray, counts: csr_matrix, targets: np.ndarray) -> np.ndarray:
    """Raise the cosine between each row of `counts @ vectors` and its target."""
    optimizer = Adam(LEARNING_RATE, L2=0.0, grad_clip=0.0, eps=0.3)
    for _ in range(STEPS):
        sums = counts @ vectors
        lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-3)
        directions = sums / lengths
        cosines = (directions * targets).sum(axis=1, keepdims=True)
        gradient = counts.T @ ((directions * cosines - targets) / lengths)
        vectors, _ = optimizer((0, "vectors"), vectors, gradient)
    print(f"mean cosine to the encoder on the training turns: {cosines.mean():.3f}")
    return vectors


def distil(assets: Path, out: Path) -> None:
    nlp, encoder = talkturn.blank(), Encoder(MINILM)
    tokenizer = cast(TranscriptTokenizer, nlp.tokenizer)
    corpora = (sources.annomi, sources.aci_bench, sources.primock57, sources.mts_dialog)
    texts, turns = [], []
    conversations_with: Counter[str] = Counter()
    for record in chain.from_iterable(read(assets) for read in corpora):
        if record.split != "test":
            said = [turn.text for turn in record.conversation.turns]
            words = [[token.lower_ for token in tokenizer.words(text)] for text in said]
            conversations_with.update(set(chain.from_iterable(words)))
            texts += said
            turns += words
    spoken = [word for word, count in conversations_with.items() if count >= MIN_CONVERSATIONS]
    vocabulary = sorted({*general_words(), *filter(str.strip, spoken)})
    counts = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype="f").transform(turns)

    alone, targets = encoder.encode(vocabulary), encoder.encode(texts)
    distinct = np.unique(targets, axis=0)
    axes = PCA(WIDTH, svd_solver="covariance_eigh").fit(np.vstack([alone, distinct]))
    shares = np.asarray(counts.sum(axis=0)).reshape(-1, 1) / counts.sum()
    start = unit_length((alone - alone.mean(axis=0)) @ axes.components_.T)
    start *= COMMON_SHARE / (COMMON_SHARE + shares)
    aims = unit_length((targets - distinct.mean(axis=0)) @ axes.components_.T)
    vectors = tune(np.ascontiguousarray(start, dtype="f"), counts, aims.astype("f"))

    save_vectors(vocabulary, vectors.astype(np.float16), out)
    print(f"{len(vocabulary)} words of {WIDTH} dimensions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("out", type=Path)
    distil(**vars(parser.parse_args()))
