"""What every talkturn component shares: finding the turns, and versioned saving."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.threads import one_blas_thread
from talkturn.transcript import ensure_turns

STATE_FILE = "state.msgpack"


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

    def annotate(self, doc: Doc) -> None:
        raise NotImplementedError

    def get_state(self) -> dict[str, Any]:
        """What was learned; empty before fitting."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """Take back a state that is not empty."""

    def unfitted(self) -> TalkturnError:
        return TalkturnError(
            f"The component '{self.name}' is not trained. Take it from talkturn.load(), "
            "or fit it with nlp.initialize()."
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"format": self.format_version, "state": self.get_state()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved = srsly.msgpack_loads(data)
        if saved["format"] > self.format_version:
            raise TalkturnError(f"A newer talkturn saved '{self.name}'. Upgrade talkturn.")
        if saved["state"]:
            self.set_state(saved["state"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / STATE_FILE).read_bytes())
