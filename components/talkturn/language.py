"""English, saved without the words that it has read."""

from collections.abc import Callable, Iterable
from pathlib import Path

import spacy
from spacy.lang.en import English
from spacy.language import Language
from spacy.strings import StringStore


class PrivateEnglish(English):
    """spaCy saves every token that a pipeline has seen, patients' names among them.

    This class saves only the words that have vectors.
    """

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        exclude = list(exclude)
        super().to_disk(path, exclude=[*exclude, "strings"])
        if "vocab" not in exclude:
            strings = self.vocab.strings
            words = [strings[key] for key in self.vocab.vectors.key2row if key in strings]
            StringStore(words).to_disk(Path(path) / "vocab" / "strings.json")

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return super().to_bytes(exclude=[*exclude, "strings"])


@spacy.registry.callbacks("talkturn.PrivateLanguage.v1")
def make_private_language() -> Callable[[Language], Language]:
    return _as_private


def _as_private(nlp: Language) -> Language:
    return PrivateEnglish(
        nlp.vocab,
        meta=nlp.meta,
        create_tokenizer=lambda _: nlp.tokenizer,
        batch_size=nlp.batch_size,
    )


def blank() -> Language:
    """A pipeline with no components that finds turns and is safe to save."""
    settings = {
        "tokenizer": {"@tokenizers": "talkturn.TranscriptTokenizer.v1"},
        "after_creation": {"@callbacks": "talkturn.PrivateLanguage.v1"},
    }
    return spacy.blank("en", config={"nlp": settings})
