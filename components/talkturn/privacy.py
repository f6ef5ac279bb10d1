"""Saving a pipeline without the words that it has read.

spaCy saves every token that a pipeline has seen, patients' names among them. A component that
is sourced into another pipeline is never told of its host, so the guard has to stand on
`Language` itself. It leaves a pipeline with no part of talkturn alone.
"""

from collections.abc import Iterable
from functools import wraps
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.strings import StringStore

_to_disk, _to_bytes = Language.to_disk, Language.to_bytes


def guard_saving() -> None:
    Language.to_disk = _private_to_disk  # type: ignore[method-assign,assignment]
    Language.to_bytes = _private_to_bytes  # type: ignore[method-assign,assignment]


@wraps(_to_disk)
def _private_to_disk(self: Language, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
    exclude = list(exclude)
    if not _would_leak(self, exclude):
        return _to_disk(self, path, exclude=exclude)
    _to_disk(self, path, exclude=[*exclude, "strings"])
    _needed_strings(self).to_disk(Path(path) / "vocab" / "strings.json")


@wraps(_to_bytes)
def _private_to_bytes(self: Language, *, exclude: Iterable[str] = ()) -> bytes:
    exclude = list(exclude)
    if not _would_leak(self, exclude):
        return _to_bytes(self, exclude=exclude)
    parts = srsly.msgpack_loads(_to_bytes(self, exclude=[*exclude, "strings"]))
    vocab = srsly.msgpack_loads(parts["vocab"]) | {"strings": _needed_strings(self).to_bytes()}
    return srsly.msgpack_dumps(parts | {"vocab": srsly.msgpack_dumps(vocab)})


def _would_leak(nlp: Language, exclude: list[str]) -> bool:
    if "vocab" in exclude or "strings" in exclude:
        return False
    parts = [nlp.tokenizer, *(component for _, component in nlp.components)]
    classes = (base for part in parts for base in type(part).__mro__)
    return any(base.__module__.startswith("talkturn.") for base in classes)


def _needed_strings(nlp: Language) -> StringStore:
    """The words that have vectors, and the labels, which spaCy's tagger expects to find."""
    strings = nlp.vocab.strings
    words = [strings[key] for key in getattr(nlp.vocab.vectors, "key2row", ()) if key in strings]
    # Merging tokens gives the merged phrase, often a name, a vector.
    words = [word for word in words if word.isalnum()]
    labels = [label for _, pipe in nlp.components for label in getattr(pipe, "labels", ())]
    return StringStore([*words, *(label for label in labels if isinstance(label, str))])
