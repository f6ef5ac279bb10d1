"""`talkturn_phq9`: sets `doc._.phq9` and `doc._.pruned`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.features import turn_features
from talkturn.phq9.cases import read_cases
from talkturn.phq9.detector import Detector
from talkturn.phq9.dialogue import Dialogue
from talkturn.phq9.evidence import Evidence, findings
from talkturn.phq9.lexicon import PhraseLexicon
from talkturn.phq9.passages import Passages
from talkturn.phq9.pruning import prune, relevant_turns
from talkturn.phq9.semantic_score import SemanticScorer, scorers
from talkturn.transcript import OTHER, PATIENT, get_column


class Phq9(ConversationPipe):
    """`context` is how many turns pruning keeps on each side of a relevant one."""

    def __init__(self, name: str, *, context: int = 1) -> None:
        super().__init__(name)
        if context < 0:
            raise TalkturnError(f"The context of '{name}' cannot be negative.")
        self.context = context
        self.lexicon = PhraseLexicon.empty()
        self.detector: Detector | None = None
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
        from talkturn.phq9.lexicon_files import our_entries
        from talkturn.phq9.training import fit_detector

        if nlp is None or cases is None:
            raise TalkturnError(f"'{self.name}' trains from a file. Set 'cases' in [initialize].")
        self._set_lexicon(PhraseLexicon.empty().with_entries(our_entries()))
        self.detector = fit_detector(nlp, self.lexicon, read_cases(Path(cases)))
        if lexicon:
            self.add_lexicon(lexicon)

    def add_lexicon(self, path: str | Path) -> None:
        """Add a file's phrases. They count at once, and are saved with the pipeline."""
        from talkturn.phq9.lexicon_files import read_entries

        self._set_lexicon(self.lexicon.with_entries(read_entries(Path(path))))

    def _set_lexicon(self, lexicon: PhraseLexicon) -> None:
        self.lexicon, self._scorer = lexicon, None

    def annotate(self, doc: Doc) -> None:
        if self.detector is None:
            raise self.unfitted()
        features = turn_features(doc)
        self.detector.check(features)
        if self._scorer is None or self._scorer.vectors is not doc.vocab.vectors:
            self._scorer = SemanticScorer(self.lexicon.terms_by_item(), doc.vocab.vectors)
        scorers[doc] = self._scorer
        passages, roles = Passages.of(doc, features, self.lexicon), get_column(doc, "role")
        evidence: list[Evidence] = []
        relevant: set[int] = set()
        if len(passages):
            dialogue = Dialogue(self.detector, passages, roles)
            evidence = dialogue.evidence()
            relevant = relevant_turns(passages, dialogue.relevance, evidence)
        # If nobody is known to speak for the patient, "not found" could be false.
        has_patient = PATIENT in roles or OTHER in roles or None not in roles
        doc._.phq9 = findings(evidence, features.texts) if has_patient else None
        doc._.pruned = prune(doc, relevant, context=self.context)

    def get_state(self) -> dict[str, Any]:
        if self.detector is None:
            return {}
        return {"lexicon": vars(self.lexicon), "detector": self.detector.get_state()}

    def set_state(self, state: dict[str, Any]) -> None:
        self._set_lexicon(PhraseLexicon(**state["lexicon"]))
        self.detector = Detector.from_state(state["detector"])


@Language.factory("talkturn_phq9", default_config={"context": 1})
def make_phq9(nlp: Language, name: str, context: int) -> Phq9:
    return Phq9(name, context=context)
