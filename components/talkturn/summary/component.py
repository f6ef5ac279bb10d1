"""`talkturn_summarizer`: writes `doc._.summary`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError

if TYPE_CHECKING:
    from talkturn.summary.summarize import Models

FOCUSES = ("visit", "phq9")


class Summarizer(ConversationPipe):
    """`words` and `focus` may be changed at any time."""

    def __init__(self, name: str, *, words: int = 400, focus: str = "visit") -> None:
        super().__init__(name)
        self.words, self.focus = words, focus
        self.models: Models | None = None
        self._check_settings()

    def _check_settings(self) -> None:
        if self.focus not in FOCUSES:
            raise TalkturnError(f"The summary's focus is visit or phq9, not '{self.focus}'.")
        if self.words < 1:
            raise TalkturnError("A summary needs a length of one word or more.")

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        notes: str | None = None,
        sections: list[str] | None = None,
    ) -> None:
        """`notes` is a JSON-lines file of conversations and notes; `sections` orders theirs."""
        from talkturn.summary.training import fit_models

        if notes and nlp:
            self.models = fit_models(nlp, Path(notes), sections)
        elif self.models is None:
            raise TalkturnError(f"Set 'notes' in [initialize.components.{self.name}] to train it.")

    def annotate(self, doc: Doc) -> None:
        from talkturn.summary.summarize import summarize

        if self.models is None:
            raise self.unfitted()
        self._check_settings()
        doc._.summary = summarize(doc, self.models, words=self.words, focus=self.focus)

    def get_state(self) -> dict[str, Any]:
        return self.models.get_state() if self.models else {}

    def set_state(self, state: dict[str, Any]) -> None:
        from talkturn.summary.summarize import Models

        self.models = Models.from_state(state)


@Language.factory(
    "talkturn_summarizer",
    default_config={"words": 400, "focus": "visit"},
    assigns=["doc._.summary"],
)
def make_summarizer(nlp: Language, name: str, words: int, focus: str) -> Summarizer:
    return Summarizer(name, words=words, focus=focus)
