"""`talkturn_medications`: sets `turn._.medications`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import STATE_FILE, ConversationPipe
from talkturn.loading import pipeline_path
from talkturn.transcript import get_column, set_column

if TYPE_CHECKING:
    from talkturn.medications.finder import MedicationFinder
    from talkturn.medications.vocabulary import Vocabulary

FACTORY = "talkturn_medications"


class Medications(ConversationPipe):
    """Until it is given a vocabulary, it uses that of the bundled pipelines."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._finder: MedicationFinder | None = None

    @property
    def finder(self) -> "MedicationFinder":
        """The same work on plain strings."""
        bundled = pipeline_path("sm") / FACTORY
        if self._finder is None and (bundled / STATE_FILE).is_file():
            self.from_disk(bundled)
        if self._finder is None:
            raise self.unfitted()
        return self._finder

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        compile_vocabulary: bool = False,
        rxnorm: str | None = None,
    ) -> None:
        """`compile_vocabulary` needs the `vocabulary` extra. `rxnorm` is a RXNCONSO.RRF file."""
        from talkturn.medications import sources

        if compile_vocabulary or not (self._finder or (pipeline_path("sm") / FACTORY).is_dir()):
            self._use(sources.compile_vocabulary())
        self._use(self.finder.vocabulary)
        if rxnorm:
            self.add_rxnorm(rxnorm)

    def add_rxnorm(self, path: str | Path) -> None:
        """Add the RxCUIs and names of a RXNCONSO.RRF file. They are saved with the pipeline."""
        from talkturn.medications.rxnorm import add_rxnorm

        add_rxnorm(self.finder.vocabulary, path)
        self._use(self.finder.vocabulary)

    def annotate(self, doc: Doc) -> None:
        from talkturn.medications.dialogue import find_in_turns

        columns = [get_column(doc, name) for name in ("text", "speaker", "role")]
        set_column(doc, "medications", find_in_turns(self.finder, *columns))

    def get_state(self) -> dict[str, Any]:
        return self._finder.vocabulary.get_state() if self._finder else {}

    def set_state(self, state: dict[str, Any]) -> None:
        from talkturn.medications.vocabulary import Vocabulary

        self._use(Vocabulary.from_state(state))

    def _use(self, vocabulary: "Vocabulary") -> None:
        from talkturn.medications.finder import MedicationFinder

        self._finder = MedicationFinder(vocabulary)


@Language.factory(FACTORY, assigns=["span._.medications"])
def make_medications(nlp: Language, name: str) -> Medications:
    return Medications(name)
