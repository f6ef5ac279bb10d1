"""The sequences, resampling and probabilistic models of Hasan et al.'s outcome paper."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from talkturn.errors import import_extra
from talkturn.mi.codebook import PATIENT_GROUPS

# Codes are numbered from 1, and 0 pads. The paper's sequences had about ten codes.
Codes = tuple[int, ...]
MAX_LENGTH = 12
HIDDEN_STATES = 4


def split_sequences(
    codes: Sequence[str], *, previous_outcome: bool = False
) -> Iterator[tuple[list[str], bool]]:
    """The codes before each change talk (successful), sustain talk or the end (unsuccessful).

    An outcome's code is never in its own sequence. With `previous_outcome` it opens the next one.
    """
    opening: list[str] = []
    sequence: list[str] = []
    for code in codes:
        if code in ("change", "sustain"):
            if sequence:
                yield opening + sequence, code == "change"
            opening, sequence = [code] if previous_outcome else [], []
        else:
            sequence.append(code)
    while sequence and sequence[-1] in PATIENT_GROUPS:  # Ending on these would give the class away.
        sequence.pop()
    if sequence:
        yield opening + sequence, False


def resample(
    sequences: list[Codes], outcomes: np.ndarray, *, method: str, codes: int
) -> tuple[list[Codes], np.ndarray]:
    """Balance the classes by cluster centroids ("under") or borderline SMOTE ("over").

    Both work on one-hot rows, aligned at the end. A new row's likeliest codes are its sequence.
    """
    if method == "under":
        module = import_extra("imblearn.under_sampling", extra="papers")
        sampler = module.ClusterCentroids(voting="soft", random_state=0)
    else:
        module = import_extra("imblearn.over_sampling", extra="papers")
        sampler = module.BorderlineSMOTE(random_state=0)
    padded = np.array([(0,) * (MAX_LENGTH - len(sequence)) + sequence for sequence in sequences])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Number of distinct clusters")  # Short sequences recur.
        rows, outcomes = sampler.fit_resample(
            np.eye(codes + 1)[padded].reshape(len(padded), -1), outcomes
        )
    decoded = rows.reshape(len(rows), MAX_LENGTH, codes + 1).argmax(axis=2)
    return [tuple(row[row > 0].tolist()) for row in decoded], outcomes


class MarkovChain:
    """Counts are add-one smoothed, so that an unseen transition does not decide alone."""

    def __init__(self, sequences: list[Codes], *, codes: int, order: int) -> None:
        self.codes, self.order = codes, order
        self.steps = Counter(step for sequence in sequences for step in self._steps(sequence))
        self.contexts = Counter(step[:-1] for step in self.steps.elements())

    def _steps(self, sequence: Codes) -> list[Codes]:
        padded = (0,) * self.order + sequence
        return [padded[start : start + self.order + 1] for start in range(len(sequence))]

    def log_likelihood(self, sequence: Codes) -> float:
        return sum(
            math.log((self.steps[step] + 1) / (self.contexts[step[:-1]] + self.codes))
            for step in self._steps(sequence)
        )


class HiddenMarkovModel:
    """Fitted by Baum-Welch, and scored on its Viterbi path."""

    def __init__(self, sequences: list[Codes], *, codes: int) -> None:
        priors = dict.fromkeys(("startprob_prior", "transmat_prior", "emissionprob_prior"), 1.1)
        self.model = import_extra("hmmlearn.hmm", extra="papers").CategoricalHMM(
            HIDDEN_STATES, n_features=codes, random_state=0, implementation="scaling", **priors
        )
        self.model.fit(np.concatenate(sequences)[:, None] - 1, [len(each) for each in sequences])

    def log_likelihood(self, sequence: Codes) -> float:
        return self.model.decode(np.array(sequence)[:, None] - 1)[0]


class LikelihoodRatio:
    """A model for each class. Above 0, a sequence is taken for successful (the paper's Eq. 3)."""

    def __init__(
        self,
        model: type[MarkovChain | HiddenMarkovModel],
        sequences: list[Codes],
        outcomes: np.ndarray,
        **settings: int,
    ) -> None:
        self.failure, self.success = (
            model([sequences[row] for row in np.flatnonzero(outcomes == outcome)], **settings)
            for outcome in (False, True)
        )

    def scores(self, sequences: list[Codes]) -> np.ndarray:
        found = {
            sequence: self.success.log_likelihood(sequence) - self.failure.log_likelihood(sequence)
            for sequence in set(sequences)
        }
        return np.array([found[sequence] for sequence in sequences])
