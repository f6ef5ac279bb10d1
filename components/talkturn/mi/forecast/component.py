"""`talkturn_outcome`: sets `change_talk_next` on the clinician's turns."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.features import Fingerprint, find_featurizer, turn_features
from talkturn.learning.batch_pipe import BatchPipe
from talkturn.learning.linear import LinearModel
from talkturn.mi.codebook import Codebook, fine_codes, load_codebook
from talkturn.mi.forecast.format_1 import TurnReader
from talkturn.mi.forecast.from_codes import code_history, code_signals
from talkturn.mi.forecast.from_text import UtteranceReader
from talkturn.mi.forecast.history import History
from talkturn.mi.forecast.logistic import Logistic
from talkturn.mi.forecast.scores import outcomes_of, score_forecasts
from talkturn.stored import bundled_state
from talkturn.transcript import CLINICIAN, PATIENT, get_column, set_column

# Each inferred clinician takes a pass over all the turns, so only the first few get forecasts.
MAX_CLINICIANS = 12


class Models(NamedTuple):
    reader: UtteranceReader | TurnReader
    from_text: Logistic
    from_codes: Logistic


class Outcome(BatchPipe):
    """It reads the words and never the coder's labels, since the coder sees later turns."""

    format_version = 2

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._models: Models | None = None
        self.fingerprint: Fingerprint = {}

    @property
    def models(self) -> Models:
        if self._models is None:
            raise self.unfitted()
        return self._models

    def annotate_batch(self, docs: list[Doc]) -> None:
        for doc, signals in zip(docs, self.signals(docs), strict=True):
            self._set_forecasts(doc, signals)

    def _set_forecasts(self, doc: Doc, signals: np.ndarray) -> None:
        roles, inferred = get_column(doc, "role"), get_column(doc, "role_inferred")
        # Inferring roles reads later turns too. So they say only which turns get a forecast,
        # and to each clinician, every other speaker without a given role is the patient.
        given = [None if guess else role for role, guess in zip(roles, inferred, strict=True)]
        speakers = get_column(doc, "speaker")
        views = [None if role else speaker for role, speaker in zip(given, speakers, strict=True)]
        forecasts = {}
        own = (view for view, role in zip(views, roles, strict=True) if role == CLINICIAN)
        for view in list(dict.fromkeys(own))[:MAX_CLINICIANS]:
            seen = [
                role or (CLINICIAN if speaker == view else PATIENT) if speaker else role
                for role, speaker in zip(given, speakers, strict=True)
            ]
            forecasts[view] = self.forecast(signals, seen, History())
        turns = enumerate(zip(views, roles, strict=True))
        values = [
            forecasts[view][i] if role == CLINICIAN and view in forecasts else None
            for i, (view, role) in turns
        ]
        english = zip(values, get_column(doc, "english"), strict=True)
        set_column(doc, "change_talk_next", [None if e is False else v for v, e in english])

    def signals(self, docs: Sequence[Doc]) -> list[np.ndarray]:
        """For each Doc, what each turn's own words say about change talk."""
        reader = self.models.reader
        for doc in docs:
            turn_features(doc).check(self.fingerprint, self.name)
        return reader.signals(docs)

    def forecast(
        self, signals: np.ndarray, roles: Sequence[str | None], history: History
    ) -> list[float | None]:
        """Go on from `history`, which is brought up to date."""
        inputs = self.models.reader.inputs(signals, roles, history)
        return self.models.from_text.forecasts(inputs, roles)

    def forecast_from_codes(
        self,
        codes: Sequence[str | None],
        subcodes: Sequence[str | None] | None = None,
        *,
        codebook: str | Path | Codebook = "talkturn",
    ) -> list[float | None]:
        """The forecast after each clinician's code of one conversation that people coded."""
        codes = fine_codes(codes, subcodes)
        behaviors = load_codebook(codebook).find_all(codes)
        roles = [behavior.role if behavior else None for behavior in behaviors]
        inputs = code_history(code_signals(codes, behaviors), roles)
        return self.models.from_codes.forecasts(inputs, roles)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        extra: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """`extra` is a corpus that may teach what change talk sounds like, but not how common."""
        from talkturn.mi.forecast.targets import Coded
        from talkturn.mi.forecast.training import fit_forecast

        featurizer = find_featurizer(nlp)

        def read(examples: Iterable[Example]) -> list[Coded]:
            return [
                Coded.read(example, featurizer, example.reference._.source or str(number))
                for number, example in enumerate(examples)
                if not np.isnan(outcomes_of(example.reference)).all()
            ]

        extras = read(extra(nlp)) if extra and nlp else []
        self._models = Models(*fit_forecast(read(get_examples()), extras))
        embeddings = () if featurizer.encoder else ("vectors",)
        self.fingerprint = featurizer.fingerprint("categories", "encoder", *embeddings)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        outcomes: list[float] = []
        forecasts = []
        for example in examples:
            outcomes.extend(outcomes_of(example.reference))
            forecasts.extend(get_column(example.predicted, "change_talk_next"))
        return {f"change_talk_{k}": v for k, v in score_forecasts(outcomes, forecasts).items()}

    def get_state(self) -> dict[str, Any]:
        if self._models is None:
            return {}
        reader, *forecasts = self._models
        rest = {"forecasts": [vars(each) for each in forecasts], "fingerprint": self.fingerprint}
        return reader.get_state() | rest

    def set_state(self, state: dict[str, Any]) -> None:
        model = LinearModel.from_state(state["signals"])
        reader = UtteranceReader(model, state["means"]) if "means" in state else TurnReader(model)
        self._models = Models(reader, *(Logistic(**each) for each in state["forecasts"]))
        self.fingerprint = state["fingerprint"]

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        return bundled_state("talkturn_outcome", stock) if stock else state | {"fingerprint": {}}


@Language.factory(
    "talkturn_outcome",
    requires=["doc.spans", "span._.role"],
    assigns=["span._.change_talk_next"],
    default_score_weights={"change_talk_auc": 1.0},
)
def make_outcome(nlp: Language, name: str) -> Outcome:
    return Outcome(name)
