"""What discovery and routing take from the rest of the pipeline."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.strings import hash_string

from talkturn.errors import TalkturnError
from talkturn.features.encoder import Encoder
from talkturn.intents.masking import Masker, TypedSpans
from talkturn.intents.space import Observed, observe
from talkturn.transcript import Conversation, Turn, get_column, make_doc

FEATURIZER, MEDICATIONS, STANZA = USED_FACTORIES = (
    "talkturn_featurizer",
    "talkturn_medications",
    "talkturn_stanza",
)
MASK_NOTHING, MASK_NUMBERS, MASK_DRUGS, MASK_RARE_WORDS = "nothing", "numbers", "drugs", "rare"
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")


class Pretrained:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def component(self, factory: str) -> Any:
        meta = self.nlp.get_pipe_meta
        return next(
            (pipe for name, pipe in self.nlp.pipeline if meta(name).factory == factory), None
        )

    @property
    def encoder(self) -> Encoder | None:
        return getattr(self.component(FEATURIZER), "encoder", None)

    def observe(self, texts: Sequence[str]) -> Observed:
        return observe(texts, self.nlp.vocab.vectors, self.encoder)

    def is_common(self, word: str) -> bool:
        """Whether the word has a static vector, and so is in the pipeline's public vocabulary."""
        known = self.nlp.vocab.vectors.key2row
        bases = {word.removesuffix(ending) for ending in _ENDINGS}
        return any(hash_string(base) in known for base in (word, *bases, *(f"{b}e" for b in bases)))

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
