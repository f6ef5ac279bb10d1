"""`talkturn_medications`: sets `turn._.medications`, `doc.spans["medications"]` and `doc.ents`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from talkturn.component import STATE_FILE, ConversationPipe
from talkturn.loading import pipeline_path
from talkturn.stored import bundled_state
from talkturn.transcript import get_column, set_column, token_ranges

if TYPE_CHECKING:
    from talkturn.medications.finder import MedicationFinder
    from talkturn.medications.vocabulary import Vocabulary

FACTORY, SPANS_KEY, ENTITY = "talkturn_medications", "medications", "DRUG"


class Medications(ConversationPipe):
    """Until it is given a vocabulary, it uses that of the bundled pipelines."""

    format_version = 2

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._finder: MedicationFinder | None = None

    @property
    def finder(self) -> "MedicationFinder":
        """The same work on plain strings."""
        if self._finder is None and (pipeline_path("sm") / FACTORY / STATE_FILE).is_file():
            self.from_disk(pipeline_path("sm") / FACTORY)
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
        from talkturn.dialogue import read

        roles, english = get_column(doc, "role"), get_column(doc, "english")
        drugs: list[list[dict[str, Any]]] = [[] for _ in roles]
        classes: list[list[dict[str, Any]]] = [[] for _ in roles]
        for turn, found in self.finder.in_conversation(read(doc), roles, english):
            (classes if found["category"] == "CLASS" else drugs)[turn].append(found)
        set_column(doc, "medications", drugs)
        set_column(doc, "medication_classes", classes)
        _set_spans(doc, drugs)

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """The current names, with those that the user added or changed."""
        from talkturn.medications.vocabulary import Vocabulary

        current = bundled_state(FACTORY, "sm")
        if stock:
            return current
        vocabulary = Vocabulary.from_state(state)
        vocabulary.update(Vocabulary.from_state(current))
        return vocabulary.get_state()

    def get_state(self) -> dict[str, Any]:
        return self._finder.vocabulary.get_state() if self._finder else {}

    def set_state(self, state: dict[str, Any]) -> None:
        from talkturn.medications.vocabulary import Vocabulary

        self._use(Vocabulary.from_state(state))

    def _use(self, vocabulary: "Vocabulary") -> None:
        from talkturn.medications.finder import MedicationFinder

        self._finder = MedicationFinder(vocabulary)


def _set_spans(doc: Doc, drugs: list[list[dict[str, Any]]]) -> None:
    """An entity that another component set is left as it is."""
    found = [
        (offset + each["start"], offset + each["end"], each)
        for offset, mentions in zip(get_column(doc, "offset"), drugs, strict=True)
        for each in mentions
    ]
    spans, entities = [], []
    if found:
        starts, ends, mentions = zip(*found, strict=True)
        taken = doc.to_array("ENT_TYPE") != 0
        for first, end, each in zip(*token_ranges(doc, starts, ends), mentions, strict=True):
            ingredient = each["ingredient"] or ""
            spans.append(Span(doc, first, end, label=each["status"].upper(), span_id=ingredient))
            if not taken[first:end].any():
                taken[first:end] = True
                entities.append(Span(doc, first, end, label=ENTITY, span_id=ingredient))
        doc.set_ents(entities, default="unmodified")
    doc.spans[SPANS_KEY] = spans


@Language.factory(
    FACTORY, requires=["span._.role"], assigns=["span._.medications", "doc.ents", "doc.spans"]
)
def make_medications(nlp: Language, name: str) -> Medications:
    return Medications(name)
