"""`talkturn_facts`: sets `doc._.facts`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError

if TYPE_CHECKING:
    from talkturn.facts.vocabulary import Vocabulary

KINDS = ("symptom", "history", "social")


class Facts(ConversationPipe):
    """It needs no training. Its state is the concepts that a user added."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._added: list[dict[str, Any]] = []
        self._vocabulary: Vocabulary | None = None

    def add_concept(
        self,
        name: str,
        phrases: Iterable[str] = (),
        *,
        kind: str = "symptom",
        red_flag: bool = False,
    ) -> None:
        """Add a concept, or more phrases for a known one. They are saved with the pipeline."""
        phrases = [phrases] if isinstance(phrases, str) else list(phrases)
        if kind not in KINDS:
            raise TalkturnError(f"A concept's kind is one of {', '.join(KINDS)}, not '{kind}'.")
        if not all(any(map(str.isalnum, each)) for each in (name, *phrases)):
            raise TalkturnError("A concept's name and each of its phrases must hold a word.")
        self._added.append({"kind": kind, "name": name, "phrases": phrases, "red_flag": red_flag})
        self._vocabulary = None

    @property
    def vocabulary(self) -> "Vocabulary":
        from talkturn.facts.vocabulary import (
            Concept,
            Vocabulary,
            bundled_concepts,
            bundled_vocabulary,
        )

        if not self._added:
            return bundled_vocabulary()
        if self._vocabulary is None:
            added = [
                Concept(each["kind"], each["name"], tuple(each["phrases"]), each["red_flag"])
                for each in self._added
            ]
            self._vocabulary = Vocabulary([*bundled_concepts(), *added])
        return self._vocabulary

    def annotate(self, doc: Doc) -> None:
        from talkturn.facts.extraction import find_facts

        doc._.facts = find_facts(doc, self.vocabulary)

    def get_state(self) -> dict[str, Any]:
        return {"concepts": self._added} if self._added else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self._added, self._vocabulary = list(state["concepts"]), None


@Language.factory(
    "talkturn_facts", requires=["span._.role", "span._.medications"], assigns=["doc._.facts"]
)
def make_facts(nlp: Language, name: str) -> Facts:
    return Facts(name)
