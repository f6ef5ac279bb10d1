"""`talkturn_summarizer`: writes `doc._.summary`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.errors import TalkturnError
from talkturn.learning.batch_pipe import BatchPipe
from talkturn.stored import bundled_state

if TYPE_CHECKING:
    from talkturn.summary.salience import Salience

FOCUSES = ("visit", "phq9")


class Summarizer(BatchPipe):
    """`words` and `focus` may be changed at any time."""

    format_version = 2

    def __init__(self, name: str, *, words: int = 400, focus: str = "visit") -> None:
        super().__init__(name)
        self.words, self.focus = words, focus
        self.salience: Salience | None = None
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
        from talkturn.summary.training import fit_salience

        if notes and nlp:
            self.salience = fit_salience(nlp, Path(notes), sections)
        elif self.salience is None:
            raise TalkturnError(f"Set 'notes' in [initialize.components.{self.name}] to train it.")

    def annotate_batch(self, docs: list[Doc]) -> None:
        from talkturn.summary.summarize import summarize

        if self.salience is None:
            raise self.unfitted()
        self._check_settings()
        summarize(docs, self.salience, words=self.words, focus=self.focus)

    def get_state(self) -> dict[str, Any]:
        return self.salience.get_state() if self.salience else {}

    def set_state(self, state: dict[str, Any]) -> None:
        from talkturn.summary.salience import Salience

        self.salience = Salience.from_state(state)

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """Format 1 also held a punctuator, whose work the dialogue layer now does."""
        return bundled_state("talkturn_summarizer", stock) if stock else state["salience"]


@Language.factory(
    "talkturn_summarizer",
    default_config={"words": 400, "focus": "visit"},
    requires=[],
    assigns=["doc._.summary"],
)
def make_summarizer(nlp: Language, name: str, words: int, focus: str) -> Summarizer:
    return Summarizer(name, words=words, focus=focus)
