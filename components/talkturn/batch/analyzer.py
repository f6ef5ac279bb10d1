"""From conversations to their records, in memory that does not grow."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.errors import InputError, TalkturnError
from talkturn.loading import load
from talkturn.report.records import Record, to_record
from talkturn.transcript import Conversation, Turn, make_doc

if TYPE_CHECKING:
    from talkturn.report.corrections import Review

# These read the topics and codes.
AFTER_REVIEW = ("talkturn_outcome", "talkturn_fidelity", "talkturn_summarizer")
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

    def __call__(
        self, batch: Sequence[Conversation], reviews: "Mapping[str, Review] | None" = None
    ) -> Sequence[Record | InputError]:
        """A conversation's own fault is returned. A fault of the pipeline is raised."""
        if not batch:
            return []
        nlp = self.nlp
        try:
            return self._analyze(nlp, batch, reviews or {})
        except Exception as error:
            if len(batch) > 1:
                return [result for each in batch for result in self([each], reviews)]
            self._analyze(nlp, [PROBE], {})
            # Only talkturn's own messages are sure not to quote what was said.
            cause = str(error) if isinstance(error, TalkturnError) else type(error).__name__
            name = batch[0].id
            failure = f"the conversation '{name}' could not be analysed ({cause})"
            return [InputError(batch[0].source or name, failure)]

    def _analyze(
        self, nlp: Language, batch: Sequence[Conversation], reviews: "Mapping[str, Review]"
    ) -> list[Record]:
        with nlp.memory_zone() if len(nlp.vocab) > self._vocab_limit else nullcontext():
            docs = [make_doc(nlp, conversation) for conversation in batch]
            return [
                to_record(_reviewed(nlp, doc, reviews[doc._.id]) if doc._.id in reviews else doc)
                for doc in nlp.pipe(docs, batch_size=len(docs))
            ]


def _reviewed(nlp: Language, doc: Doc, review: "Review") -> Doc:
    from talkturn.report.corrections import apply_review

    apply_review(doc, review)
    for name, component in nlp.pipeline:
        if nlp.get_pipe_meta(name).factory in AFTER_REVIEW:
            doc = component(doc)
    return doc
