"""`talkturn_phq9`: sets `doc._.phq9`, `doc.spans["phq9"]` and `doc._.pruned`."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.dialogue import read
from talkturn.errors import TalkturnError
from talkturn.features import find_featurizer, turn_features
from talkturn.features.fingerprint import digest
from talkturn.learning.batch_pipe import BatchPipe
from talkturn.phq9.cases import read_cases
from talkturn.phq9.detector import Detector
from talkturn.phq9.evidence import Evidence, cue_spans, findings
from talkturn.phq9.format1 import RELEASED_DETECTORS, HashedPhrases
from talkturn.phq9.lexicon import Lexicon
from talkturn.phq9.passages import Passages
from talkturn.phq9.pruning import prune, relevant_turns
from talkturn.phq9.questions import Questions
from talkturn.phq9.semantic_score import SemanticScorer, scorers
from talkturn.phq9.statements import Statements
from talkturn.stored import bundled_state
from talkturn.transcript import OTHER, PATIENT, add_notice, get_column

NO_PATIENT = "Nobody is known to be the patient, so only talk of suicide was read for the PHQ-9."


class Phq9(BatchPipe):
    """`context` is how many turns pruning keeps on each side of a relevant one."""

    format_version = 2

    def __init__(self, name: str, *, context: int = 1) -> None:
        super().__init__(name)
        if context < 0:
            raise TalkturnError(f"The context of '{name}' cannot be negative.")
        self.context = context
        self.lexicon = Lexicon()
        self.detector: Detector | None = None
        self.fingerprint: dict[str, str] = {}
        self._scorer: SemanticScorer | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cases: str | None = None,
        lexicon: str | None = None,
    ) -> None:
        """`cases` is the path of the training file, and `lexicon` that of more phrases."""
        from talkturn.phq9.lexicon_files import our_phrases
        from talkturn.phq9.training import fit_detector

        if nlp is None or cases is None:
            raise TalkturnError(f"'{self.name}' trains from a file. Set 'cases' in [initialize].")
        self._set_lexicon(Lexicon(our_phrases()))
        self.detector = fit_detector(nlp, self.lexicon, read_cases(Path(cases)))
        self.fingerprint = find_featurizer(nlp).fingerprint("vectors", "encoder")
        if lexicon:
            self.add_lexicon(lexicon)

    def add_lexicon(self, path: str | Path) -> None:
        """Add a file's phrases. They count at once, and are saved with the pipeline."""
        from talkturn.phq9.lexicon_files import read_entries

        self._set_lexicon(self.lexicon.with_entries(read_entries(Path(path))))

    def _set_lexicon(self, lexicon: Lexicon) -> None:
        self.lexicon, self._scorer = lexicon, None

    def annotate_batch(self, docs: list[Doc]) -> None:
        """A step at a time over all Docs keeps its code in the CPU's caches."""
        if self.detector is None:
            raise self.unfitted()
        for doc in docs:
            turn_features(doc).check(self.fingerprint, self.name)
        spoken = [doc for doc in docs if len(read(doc).words)]
        passages = [Passages(read(doc), turn_features(doc), self.lexicon) for doc in spoken]
        statements = [
            Statements(self.detector, each, relevance * _is_english(each), get_column(doc, "role"))
            for doc, each, relevance in zip(
                spoken, passages, self.detector.relevance(passages), strict=True
            )
        ]
        found = dict(zip(spoken, map(_evidence, statements), strict=True))
        for doc in docs:
            self._set_annotations(doc, *found.get(doc, ([], set())))

    def _set_annotations(self, doc: Doc, evidence: list[Evidence], relevant: set[int]) -> None:
        if self._scorer is None or self._scorer.vectors is not doc.vocab.vectors:
            self._scorer = SemanticScorer(self.lexicon.terms_by_item(), doc.vocab.vectors)
        scorers[doc] = self._scorer
        roles = get_column(doc, "role")
        # If nobody is known to speak for the patient, "not found" could be false.
        has_patient = PATIENT in roles or OTHER in roles or None not in roles
        if evidence and not has_patient:
            add_notice(doc, NO_PATIENT)
        english = zip(get_column(doc, "english"), roles, strict=True)
        is_unread = {is_english for is_english, role in english if role == PATIENT} == {False}
        is_known = evidence or (has_patient and not is_unread)
        doc._.phq9 = findings(evidence, get_column(doc, "text")) if is_known else None
        doc.spans["phq9"] = cue_spans(doc, evidence)
        doc._.pruned = prune(read(doc), relevant, context=self.context)

    def get_state(self) -> dict[str, Any]:
        if self.detector is None:
            return {}
        return {
            "lexicon": self.lexicon.get_state(),
            "detector": self.detector.get_state(),
            "fingerprint": self.fingerprint,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._set_lexicon(Lexicon(**state["lexicon"]))
        self.detector = Detector.from_state(state["detector"])
        self.fingerprint = state["fingerprint"]

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """The bundled weights of today, with the phrases that the user had added."""
        detector, old = state["detector"], state["lexicon"]
        current = bundled_state("talkturn_phq9", "md" if detector["by_encoder"] else "sm")
        if digest(detector["by_words"]["bias"].tobytes()) not in RELEASED_DETECTORS:
            warnings.warn(
                f"'{self.name}' was trained by talkturn 0.1, and now has the bundled weights. "
                "To teach it your cases, train it again from configs/phq9.cfg.",
                stacklevel=2,
            )
        hashed = {"keys": old["keys"], "meanings": old["meanings"]}
        if HashedPhrases(**hashed).has_added:
            current["lexicon"]["hashed"] = hashed
        return current


def _is_english(passages: Passages) -> np.ndarray:
    return ~np.asarray(passages.words.is_foreign)[passages.turns, None]


def _evidence(statements: Statements) -> tuple[list[Evidence], set[int]]:
    """With the turns that bear on mental health."""
    found = dict(statements.evidence())
    Questions(statements).add_answers(found)
    evidence = sorted(found.values(), key=lambda each: (each.cue, each.item))
    return evidence, relevant_turns(statements.passages, statements.relevance, evidence)


@Language.factory(
    "talkturn_phq9",
    default_config={"context": 1},
    requires=["doc.spans", "span._.role"],
    assigns=["doc._.phq9", "doc._.pruned", "doc._.word_semantic_scores", "doc.spans"],
)
def make_phq9(nlp: Language, name: str, context: int) -> Phq9:
    return Phq9(name, context=context)
