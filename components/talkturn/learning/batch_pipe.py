"""A component that annotates several Docs at once."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from talkturn.component import ConversationPipe, batch_by_tokens
from talkturn.threads import one_blas_thread
from talkturn.transcript import ensure_turns


class BatchPipe(ConversationPipe):
    """A subclass writes `annotate_batch`. What a Doc gets must not depend on the others."""

    def annotate_batch(self, docs: list[Doc]) -> None:
        raise NotImplementedError

    def annotate(self, doc: Doc) -> None:
        self.annotate_batch([doc])

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in batch_by_tokens(stream):
            try:
                for doc in batch:
                    ensure_turns(doc)
                with one_blas_thread():
                    self.annotate_batch(batch)
            except Exception:
                # One at a time, spaCy's error handler gets the Doc that failed.
                batch = list(super().pipe(batch, batch_size=batch_size))
            yield from batch
