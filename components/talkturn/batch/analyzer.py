"""From conversations to their records, in memory that does not grow."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from spacy.language import Language

from talkturn.errors import InputError, TalkturnError
from talkturn.loading import load
from talkturn.report.records import Record, to_record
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

    def __call__(self, batch: Sequence[Conversation]) -> Sequence[Record | InputError]:
        """A conversation's own fault is returned. A fault of the pipeline is raised."""
        if not batch:
            return []
        nlp = self.nlp
        try:
            return self._analyze(nlp, batch)
        except Exception as error:
            if len(batch) > 1:
                return [result for conversation in batch for result in self([conversation])]
            self._analyze(nlp, [PROBE])
            # Only talkturn's own messages are sure not to quote what was said.
            cause = str(error) if isinstance(error, TalkturnError) else type(error).__name__
            name = batch[0].id
            failure = f"the conversation '{name}' could not be analysed ({cause})"
            return [InputError(batch[0].source or name, failure)]

    def _analyze(self, nlp: Language, batch: Sequence[Conversation]) -> list[Record]:
        with nlp.memory_zone() if len(nlp.vocab) > self._vocab_limit else nullcontext():
            docs = [make_doc(nlp, conversation) for conversation in batch]
            return [to_record(doc) for doc in nlp.pipe(docs, batch_size=len(docs))]
