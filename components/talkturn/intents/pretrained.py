"""What discovery and routing take from the rest of the pipeline."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from spacy.language import Language
from spacy.strings import hash_string

from talkturn.dialogue import stem
from talkturn.errors import TalkturnError
from talkturn.features.fingerprint import Fingerprint
from talkturn.features.sources import FeatureSources
from talkturn.intents.masking import Masker, TypedSpans
from talkturn.intents.space import Observed, observe
from talkturn.transcript import Conversation, Turn, get_column, make_doc

DIALOGUE, FEATURIZER, MEDICATIONS, STANZA = USED_FACTORIES = (
    "talkturn_dialogue",
    "talkturn_featurizer",
    "talkturn_medications",
    "talkturn_stanza",
)
MASK_NOTHING, MASK_NUMBERS, MASK_DRUGS, MASK_RARE_WORDS = "nothing", "numbers", "drugs", "rare"


class Pretrained:
    def __init__(self, nlp: Language) -> None:
        self.nlp, self._own_sources = nlp, FeatureSources(nlp.vocab)

    def component(self, factory: str) -> Any:
        meta = self.nlp.get_pipe_meta
        return next(
            (pipe for name, pipe in self.nlp.pipeline if meta(name).factory == factory), None
        )

    @property
    def sources(self) -> FeatureSources:
        return getattr(self.component(FEATURIZER), "sources", self._own_sources)

    def fingerprint(self) -> Fingerprint:
        return {part: self.sources.digest(part) for part in ("vectors", "encoder")}

    def observe(self, texts: Sequence[str]) -> Observed:
        return observe(texts, self.sources.vectors, self.sources.encoder)

    def is_common(self, word: str) -> bool:
        """Whether the word, or another with its stem, has a static vector."""
        if hash_string(word) in self.nlp.vocab.vectors.key2row:
            return True
        root, words = stem(word), self._words_with_vectors
        first, end = (bisect_left(words, root[:-1] + last) for last in ("", "\uffff"))
        return root in map(stem, words[first:end])

    @cached_property
    def _words_with_vectors(self) -> list[str]:
        strings = self.nlp.vocab.strings
        return sorted(strings[key] for key in self.nlp.vocab.vectors.key2row if key in strings)

    def masker(self, masking: str) -> Any:
        """A function from a cleaned message to the text that is modelled."""
        if masking == MASK_NOTHING:
            return str.lower
        if masking == MASK_NUMBERS:
            return Masker()
        if (medications := self.component(MEDICATIONS)) is None:
            raise TalkturnError(f"These intents mask drug names. Add '{MEDICATIONS}'.")
        find_drugs = partial(medications.finder.drugs, classes=True)
        return Masker(find_drugs, self.is_common if masking == MASK_RARE_WORDS else None)

    def tag(self, text: str) -> list[TypedSpans]:
        """MedEx's spans and Stanza's, of those two that the pipeline has."""
        taggings: list[TypedSpans] = []
        if medications := self.component(MEDICATIONS):
            taggings.append(medications.finder.spans(text))
        if stanza := self.component(STANZA):
            doc = stanza(make_doc(self.nlp, Conversation("", [Turn(None, text)])))
            found = get_column(doc, "entities")[0]
            taggings.append([(span["start"], span["end"], span["label"]) for span in found])
        return taggings
