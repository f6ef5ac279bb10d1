"""`talkturn_roles`: infers the role of each speaker whose name does not give it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.features.component import find_featurizer, turn_features
from talkturn.features.ngrams import KeyRows, hash_ngrams
from talkturn.learning.linear import LinearModel
from talkturn.roles.assignment import assign_roles, pool_evidence
from talkturn.transcript import ROLES, get_column, set_column
from talkturn.transcript.names import identify_speakers

MAX_NGRAMS = 20_000


class RoleInferrer(ConversationPipe):
    """Scores each turn's n-grams, and pools the scores by speaker. It changes no known role."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.model: LinearModel | None = None
        self.fingerprint: dict[str, str] = {}

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn each turn twice: as it is, and with no punctuation, as recognisers give it."""
        from sklearn.linear_model import LogisticRegression

        featurizer = find_featurizer(nlp)
        self.fingerprint = featurizer.fingerprint()
        rows, roles = [], []
        for example in get_examples():
            features = featurizer.featurize(example.predicted)
            is_punctuation = example.predicted.to_array("IS_PUNCT").astype(bool)
            words = features.tokens.where(~is_punctuation[features.tokens.keys])
            rows += [features.ngrams, hash_ngrams(features.words.words_of(words))]
            roles += get_column(example.predicted, "role") * 2
        if not set(roles) >= set(ROLES):
            raise TalkturnError(f"'{self.name}' needs turns of each role: {', '.join(ROLES)}.")
        targets = np.array([ROLES.index(role) if role else -1 for role in roles])
        known, ngrams = targets >= 0, KeyRows.stack(rows)
        ngrams = ngrams.where(known[ngrams.rows])
        ngrams = KeyRows(ngrams.keys, (known.cumsum() - 1)[ngrams.rows], int(known.sum()))
        estimator = LogisticRegression(C=0.5, class_weight="balanced", max_iter=300)
        self.model = LinearModel.fit(
            estimator, ngrams, np.zeros((ngrams.count, 0)), targets[known], max_keys=MAX_NGRAMS
        )

    def annotate(self, doc: Doc) -> None:
        speakers, roles = get_column(doc, "speaker"), get_column(doc, "role")
        unknown = [
            bool(speaker) and not role for speaker, role in zip(speakers, roles, strict=True)
        ]
        if not any(unknown):
            return
        speakers = [key or "" for key in identify_speakers(speakers)]
        by_speaker = {name: role for name, role in zip(speakers, roles, strict=True) if role}
        by_speaker |= self._infer(doc, speakers, by_speaker)
        inferred = get_column(doc, "role_inferred")
        for turn in np.flatnonzero(unknown).tolist():
            roles[turn] = by_speaker.get(speakers[turn])
            inferred[turn] = roles[turn] is not None
        set_column(doc, "role", roles)
        set_column(doc, "role_inferred", inferred)

    def _infer(self, doc: Doc, speakers: list[str], known: dict[str, str]) -> dict[str, str]:
        """A speaker who says nothing gets no role."""
        if self.model is None:
            raise self.unfitted()
        features = turn_features(doc)
        features.check(self.fingerprint, self.name)
        ngrams = features.ngrams
        spoken = np.flatnonzero(ngrams.lengths).tolist()
        turns = [turn for turn in spoken if speakers[turn] and speakers[turn] not in known]
        if not turns:
            return {}
        numbers: dict[str, int] = {}
        rows = np.array([numbers.setdefault(speakers[turn], len(numbers)) for turn in turns])
        scores = self.model.scores(ngrams, np.zeros((ngrams.count, 0)))
        roles = assign_roles(pool_evidence(scores[turns], rows), set(known.values()))
        return dict(zip(numbers, roles, strict=True))

    def get_state(self) -> dict[str, Any]:
        return {**self.model.get_state(), "fingerprint": self.fingerprint} if self.model else {}

    def set_state(self, state: dict[str, Any]) -> None:
        weights = dict(state)
        self.fingerprint = weights.pop("fingerprint", {})
        self.model = LinearModel.from_state(weights)


@Language.factory("talkturn_roles", requires=[], assigns=["span._.role", "span._.role_inferred"])
def make_roles(nlp: Language, name: str) -> RoleInferrer:
    return RoleInferrer(name)
