"""The measures of Gaur et al. 2021, and recall of PriMock57's highlights."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer
from scipy.spatial.distance import jensenshannon
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string

from talkturn.dialogue.forms import CLASSES, normalize
from talkturn.features.turn_features import unit_length
from talkturn.phq9.semantic_score import SemanticScorer

TOPICS = 18
# A topic with this share of a text is one of its themes.
THEME = 0.1

_rouge = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
_stems = DefaultTokenizer(use_stemmer=True).tokenize


def words_of(text: str) -> list[str]:
    return re.findall(
        r"[^\W_]+(?:'[a-z]+)?", re.sub(r" (?=n't)", "", text.lower().replace("’", "'"))
    )


def is_content(word: str) -> bool:
    return word not in STOP_WORDS and "'" not in word and normalize(word) not in CLASSES["filler"]


def rouge(summary: str, reference: str) -> dict[str, float]:
    """F1 in percent, with Porter stemming."""
    scores = _rouge.score(reference, summary)
    return {f"ROUGE-{name[-1]}": 100 * score.fmeasure for name, score in scores.items()}


def flesch(text: str) -> float:
    """Reading ease. A syllable is a run of vowels, but for a silent final e."""
    words = re.findall(r"[a-z']+", text.lower()) or [""]
    syllables = sum(
        max(len(re.findall(r"[aeiouy]+", re.sub(r"(?<!l)e$", "", w))), 1) for w in words
    )
    sentences = max(len(re.findall(r"[.?!]+(?!\w)", text)), 1)
    return 206.835 - 1.015 * len(words) / sentences - 84.6 * syllables / len(words)


def highlight_recall(summary: str, highlights: Iterable[str]) -> float:
    """The mean share, in percent, of a highlight's content words that the summary holds."""
    held = set(_stems(summary))
    contents = [_stems(" ".join(filter(is_content, words_of(h)))) for h in highlights]
    shares = [np.mean([stem in held for stem in stems]) for stems in contents if stems]
    return 100 * float(np.mean(shares))


def is_subsequence(part: Iterable[str], whole: Iterable[str]) -> bool:
    remaining = iter(whole)
    return all(word in remaining for word in part)


def contextual_similarity(summary: str, reference: str, scorer: SemanticScorer) -> float:
    """The cosine of the texts' mean vectors, retrofitted to the PHQ-9 lexicon."""
    rows, retrofitted = scorer.retrofitted
    table = scorer.vectors

    def vector(text: str) -> np.ndarray:
        total = np.zeros(table.shape[1])
        for word in filter(is_content, words_of(text)):
            if word in rows:
                total += retrofitted[rows[word]]
            elif hash_string(word) in table:
                total += unit_length(table[hash_string(word)].astype(np.float32))
        return unit_length(total)

    return float(vector(summary) @ vector(reference))


class Themes:
    """An LDA model of pruned conversations."""

    def __init__(self, texts: Sequence[str]) -> None:
        topics = LatentDirichletAllocation(TOPICS, random_state=0)
        self.model = make_pipeline(CountVectorizer(stop_words="english", min_df=2), topics)
        self.model.fit(texts)

    def compare(self, summary: str, reference: str) -> dict[str, float]:
        ours, theirs = self.model.transform([summary, reference])
        shared, either = (ours > THEME) & (theirs > THEME), (ours > THEME) | (theirs > THEME)
        return {
            "Jensen-Shannon": jensenshannon(ours, theirs, base=2) ** 2,
            "thematic overlap": 100 * shared.sum() / max(either.sum(), 1),
        }
