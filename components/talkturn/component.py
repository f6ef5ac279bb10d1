"""What every talkturn component shares: finding the turns, and versioned saving."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.stored import STATE_FILE, pack_state, stock_size, unpack_state
from talkturn.threads import one_blas_thread
from talkturn.transcript import ensure_turns

BATCH_TOKENS = 4_000


def batch_by_tokens(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """In their order, which spaCy's `minibatch_by_words` does not keep."""
    batch, tokens = [], 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc) + 1
        if tokens >= BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


class ConversationPipe(Pipe):
    """A subclass writes `annotate` and, if it learns, `get_state` and `set_state`.

    State is plain values and NumPy arrays, so that loading never unpickles. Settings stay out of
    it, so that `spacy.load(config=...)` can change them.
    """

    format_version = 1

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        ensure_turns(doc)
        with one_blas_thread():
            self.annotate(doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """One component at a time over several short Docs keeps its code in the CPU's caches."""
        for batch in batch_by_tokens(stream):
            with one_blas_thread():
                done = list(super().pipe(batch, batch_size=batch_size))
            yield from done

    def annotate(self, doc: Doc) -> None:
        raise NotImplementedError

    def get_state(self) -> dict[str, Any]:
        """What was learned; empty before fitting."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """Take back a state that is not empty."""

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """An older format's state in the current one. Whoever raises `format_version` writes this.

        `stock` is "sm" or "md" if the state is exactly as released, so that `bundled_state` can
        replace it. Otherwise it holds something of the user's, which must be kept.
        """
        raise NotImplementedError

    def unfitted(self) -> TalkturnError:
        return TalkturnError(
            f"The component '{self.name}' is not trained. Take it from talkturn.load(), "
            "or fit it with nlp.initialize()."
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack_state(self.get_state(), self.format_version)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state, saved_format = unpack_state(data, self.name, self.format_version)
        if state and saved_format < self.format_version:
            state = self.migrate(state, saved_format, stock=stock_size(data))
        if state:
            self.set_state(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / STATE_FILE).read_bytes())
