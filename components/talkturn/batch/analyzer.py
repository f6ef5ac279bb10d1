"""From a conversation to its line of JSON, in memory that does not grow."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from spacy.language import Language

from talkturn.errors import InputError, TalkturnError
from talkturn.loading import load
from talkturn.report.records import to_json, to_record
from talkturn.transcript import Conversation, Turn, make_doc

# In a memory zone the tokenizer caches nothing and words are made anew each time, which is slow.
# So the first words met, which are the common ones, are kept, and only later ones are forgotten.
KEPT_WORDS = 20_000
PROBE = Conversation("probe", [Turn("Doctor", "How are you?"), Turn("Patient", "Tired.")])


class Analyzer:
    """The pipeline is loaded on first use. `config` overrides its settings."""

    def __init__(self, pipeline: str, config: Mapping[str, Any] | None = None) -> None:
        self.pipeline, self.config = pipeline, dict(config or {})
        self._nlp: Language | None = None
        self._vocab_limit = 0

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Analyzer, (self.pipeline, self.config)

    @property
    def nlp(self) -> Language:
        if self._nlp is None:
            self._nlp = load(self.pipeline, config=self.config)
            self._vocab_limit = len(self._nlp.vocab) + KEPT_WORDS
        return self._nlp

    def __call__(self, conversation: Conversation) -> str | InputError:
        """A conversation's own fault is returned. A fault of the pipeline is raised."""
        nlp = self.nlp
        try:
            return self._analyze(nlp, conversation)
        except Exception as error:
            self._analyze(nlp, PROBE)
            # Only talkturn's own messages are sure not to quote what was said.
            cause = str(error) if isinstance(error, TalkturnError) else type(error).__name__
            return InputError(
                conversation.source or conversation.id,
                f"the conversation '{conversation.id}' could not be analysed ({cause})",
            )

    def _analyze(self, nlp: Language, conversation: Conversation) -> str:
        with nlp.memory_zone() if len(nlp.vocab) > self._vocab_limit else nullcontext():
            return to_json(to_record(nlp(make_doc(nlp, conversation))))
