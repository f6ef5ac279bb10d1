"""English that opens saved pipelines with care: it names damage, and updates older ones."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from talkturn.errors import InputError, TalkturnError

PIPELINE_FORMAT = 2
FORMAT_KEY = "talkturn_format"


@contextmanager
def reading_pipeline(folder: str | Path) -> Iterator[None]:
    """Each of a pipeline's files has its own parser, with errors of its own."""
    try:
        yield
    except (TalkturnError, PermissionError):
        raise
    except (OSError, ValueError, EOFError, KeyError) as error:
        cause = "a file of this pipeline is missing or damaged; copy or install it again"
        raise InputError(folder, cause) from error


class TalkturnEnglish(English):
    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.meta[FORMAT_KEY] = PIPELINE_FORMAT
        super().to_disk(path, exclude=exclude)

    def from_disk(
        self, path: str | Path, *, exclude: Iterable[str] = (), **options: Any
    ) -> Language:
        exclude = list(exclude)
        with reading_pipeline(path):
            saved = spacy.util.get_model_meta(path)
            if saved.get(FORMAT_KEY, 1) > PIPELINE_FORMAT:
                raise InputError(path, "a newer talkturn saved this pipeline; upgrade talkturn")
            super().from_disk(path, exclude=exclude, **options)
            # spaCy passes over a missing file of the vocabulary.
            vectors, expected = self.vocab.vectors, saved["vectors"]
            found = len(vectors), vectors.n_keys
            if not {"vocab", "vectors"} & set(exclude) and found != (
                expected["vectors"],
                expected["keys"],
            ):
                raise ValueError(f"{found} vectors and keys, not {expected}")
            has_rules = FORMAT_KEY in saved and isinstance(self.tokenizer, Tokenizer)
            if has_rules and "tokenizer" not in exclude and not Path(path, "tokenizer").exists():
                raise FileNotFoundError("tokenizer")
        if FORMAT_KEY not in saved:
            self._add_new_components(exclude)
        return self

    def _add_new_components(self, exclude: list[str]) -> None:
        """A whole pipeline of format 1 gains those that its summarizer now reads."""
        if "talkturn_summarizer" not in self.component_names:
            return
        places: dict[str, dict[str, Any]] = {
            "talkturn_dialogue": {"first": True},
            "talkturn_facts": {"before": "talkturn_summarizer"},
        }
        for name, place in places.items():
            if name not in (*self.component_names, *exclude):
                self.add_pipe(name, **place)


@spacy.registry.callbacks("talkturn.PrivateLanguage.v1")
def make_private_language() -> Callable[[Language], Language]:
    return _as_talkturn


def _as_talkturn(nlp: Language) -> Language:
    return TalkturnEnglish(
        nlp.vocab,
        meta=nlp.meta,
        create_tokenizer=lambda _: nlp.tokenizer,
        batch_size=nlp.batch_size,
    )


def blank() -> Language:
    """A pipeline with no components, whose tokenizer finds the turns."""
    settings = {
        "tokenizer": {"@tokenizers": "talkturn.TranscriptTokenizer.v1"},
        "after_creation": {"@callbacks": "talkturn.PrivateLanguage.v1"},
    }
    return spacy.blank("en", config={"nlp": settings})
