"""The paper's two views of wording: what marks each intent, and what marks each role."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from talkturn.dialogue import stem
from talkturn.intents.lda import content_words, stems
from talkturn.intents.masking import TypedSpans
from talkturn.intents.scores import commonest
from talkturn.intents.terms import chi_square
from talkturn.intents.words import count_terms, ngrams

SIGNIFICANCE, FEATURES_AN_INTENT = 0.05, 50


class Feature(NamedTuple):
    """`messages` counts the intent's messages that hold the feature."""

    intent: str
    feature: str
    messages: int
    chi_square: float
    p: float


class RoleTerm(NamedTuple):
    """`coefficient` runs from -1, most like a provider, to 1, most like a patient."""

    term: str
    coefficient: float
    patient_messages: int
    provider_messages: int


def features_of(text: str, taggings: Sequence[TypedSpans]) -> set[str]:
    """The 1- to 3-grams of the words, and again with each tagging's types in place of words."""
    readings = (list(_tokens(text, spans)) for spans in ((), *taggings))
    return {gram for tokens in readings for gram in ngrams(tokens, 3, joiner="_")}


def sublanguage(
    texts: Sequence[str], intents: Sequence[str], tag: Callable[[str], Sequence[TypedSpans]]
) -> list[Feature]:
    """Each intent's features that are commoner in it than in the rest, at P < .05."""
    present, names = count_terms((features_of(text, tag(text)) for text in texts), min_messages=2)
    found = []
    known, numbers = np.unique(intents, return_inverse=True)
    for number, intent in enumerate(known.tolist()):
        statistics, within = chi_square(present, numbers == number)
        statistics[within < 2] = 0
        for index in np.argsort(-statistics, kind="stable")[:FEATURES_AN_INTENT]:
            statistic = float(statistics[index])
            if (p := math.erfc(math.sqrt(statistic / 2))) < SIGNIFICANCE:
                found.append(Feature(intent, names[index], int(within[index]), statistic, p))
    return found


def role_terms(patients: Sequence[str], providers: Sequence[str]) -> list[RoleTerm]:
    """Stems by their L2-penalised logistic regression coefficient, the patients' first."""
    from sklearn.linear_model import LogisticRegression

    texts = [*patients, *providers]
    present, terms = count_terms((set(stems(text)) for text in texts), min_messages=2)
    if not (patients and providers and terms):
        return []
    is_patient = np.arange(len(texts)) < len(patients)
    model = LogisticRegression(class_weight="balanced", max_iter=500).fit(present, is_patient)
    scaled = model.coef_[0] / max(np.abs(model.coef_).max(), 1e-6)
    counts = [(present.T @ side.astype(int)).astype(int) for side in (is_patient, ~is_patient)]
    spellings = _commonest_spellings(texts)
    return [
        RoleTerm(spellings[terms[at]], float(scaled[at]), int(counts[0][at]), int(counts[1][at]))
        for at in np.argsort(-scaled, kind="stable")
    ]


def _tokens(text: str, spans: TypedSpans) -> Iterator[str]:
    position = 0
    for start, end, label in spans:
        yield from content_words(text[position:start].replace("?", " question "))
        yield label.upper()
        position = end
    yield from content_words(text[position:].replace("?", " question "))


def _commonest_spellings(texts: Sequence[str]) -> dict[str, str]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(word for text in texts for word in content_words(text)).items():
        spellings[stem(word)][word] = count
    return {key: commonest(words) for key, words in spellings.items()}
