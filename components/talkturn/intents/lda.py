"""The paper's model: LDA with an asymmetric prior on topics and a symmetric one on words.

scikit-learn's takes only a symmetric prior, so this is batch variational Bayes (Blei et al. 2003).
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import digamma
from spacy.lang.en.stop_words import STOP_WORDS

from talkturn.dialogue import stem
from talkturn.intents.words import count_terms, split_words

PAPER_TOPICS = 50
PASSES, STEPS_A_PASS, FINAL_STEPS, BLOCK_ROWS = 20, 15, 50, 500

# spaCy's list holds these, and the paper's topics do too.
_STOP_WORDS = STOP_WORDS - {"please", "take", "call", "keep", "see"}


def content_words(text: str) -> list[str]:
    words = (word.partition("'")[0] for word in split_words(text.lower().replace("n't", " not")))
    return [word for word in words if len(word) > 1 and word.isalpha() and word not in _STOP_WORDS]


def stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def asymmetric_prior(count: int) -> np.ndarray:
    """Gensim's: topic k has a weight of 1 / (k + sqrt(K)), and the weights add up to 1."""
    weights = 1 / (np.arange(count) + np.sqrt(count))
    return weights / weights.sum()


class TopicModel:
    """LDA on messages that are lower-cased, rid of stop words and stemmed."""

    def __init__(self, texts: Iterable[str], count: int) -> None:
        counts, self.stems = count_terms(map(stems, texts))
        self.prior = asymmetric_prior(count)
        self.topics = fit_topics(counts, self.prior, word_prior=1 / count)

    def shares(self, texts: Iterable[str]) -> np.ndarray:
        """Messages by topics. Each row adds up to 1."""
        known = set(self.stems)
        rows = [[word for word in stems(text) if word in known] for text in texts]
        # A first row of every stem makes the columns those of the model.
        return infer_shares(count_terms([self.stems, *rows])[0][1:], self.topics, self.prior)


def fit_topics(counts: csr_matrix, prior: np.ndarray, *, word_prior: float) -> np.ndarray:
    """Each topic's Dirichlet weights of the words."""
    topics = _seeded_topics(counts, len(prior))
    blocks = [counts[first : first + BLOCK_ROWS] for first in range(0, counts.shape[0], BLOCK_ROWS)]
    for _ in range(PASSES):
        by_word = _exp_expected_log(topics).T
        expected = np.zeros_like(by_word)
        for block in blocks:
            _, weights, ratios = _infer(block, by_word, prior, STEPS_A_PASS)
            expected += ratios.T @ weights
        topics = word_prior + (expected * by_word).T
    return topics


def infer_shares(counts: csr_matrix, topics: np.ndarray, prior: np.ndarray) -> np.ndarray:
    mixture = _infer(counts, _exp_expected_log(topics).T, prior, FINAL_STEPS)[0]
    return mixture / mixture.sum(axis=1, keepdims=True)


def _seeded_topics(counts: csr_matrix, count: int) -> np.ndarray:
    """Start each topic from a message whose words are new, or the prior's first takes them all."""
    random = np.random.default_rng(0)
    topics, unused = random.gamma(100, 0.01, (count, counts.shape[1])), np.ones(counts.shape[1])
    lengths = np.maximum(counts @ unused, 1)
    for topic in topics:
        odds = (counts @ unused / lengths) ** 2 + 1e-6
        words = counts[random.choice(len(odds), p=odds / odds.sum())].indices
        topic[words] += 2
        unused[words] = 0
    return topics


def _infer(
    counts: csr_matrix, by_word: np.ndarray, prior: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, csr_matrix]:
    counts = counts.astype(float)  # This may reorder the entries, so it comes first.
    rows, words = counts.tocoo().row, by_word[counts.indices]
    mixture, ratios = np.ones((counts.shape[0], len(prior))), counts.copy()
    for _ in range(steps):
        weights = _exp_expected_log(mixture)
        ratios.data = counts.data / (np.einsum("ij,ij->i", weights[rows], words) + 1e-100)
        mixture = prior + weights * (ratios @ by_word)
    return mixture, weights, ratios


def _exp_expected_log(dirichlet: np.ndarray) -> np.ndarray:
    return np.exp(digamma(dirichlet) - digamma(dirichlet.sum(axis=1, keepdims=True)))
