"""`talkturn_featurizer`: gives each Doc the features that the later components read."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.features.categories import DEFAULT_LEXICON, Lexicon
from talkturn.features.encoder import Encoder
from talkturn.features.turn_features import TurnFeatures

# Beside the Doc and not in its user data, so that features are never saved or sent with it.
_features: WeakKeyDictionary[Doc, TurnFeatures] = WeakKeyDictionary()
MISSING = "This component reads turn features. Put 'talkturn_featurizer' before it."


class Featurizer(ConversationPipe):
    def __init__(self, name: str, *, encoder: str | None = None) -> None:
        super().__init__(name)
        self.encoder = Encoder(encoder) if encoder else None
        self._lexicon: Lexicon | None = None

    @property
    def lexicon(self) -> Lexicon:
        if self._lexicon is None:
            self._lexicon = Lexicon.read(DEFAULT_LEXICON)
        return self._lexicon

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: str | None = None,
    ) -> None:
        """`lexicon` is the path of a LIWC `.dic` file, to use in place of ours."""
        if lexicon:
            self._lexicon = Lexicon.read(Path(lexicon))

    def featurize(self, doc: Doc) -> TurnFeatures:
        return TurnFeatures(doc, self.lexicon, self.encoder)

    def annotate(self, doc: Doc) -> None:
        _features[doc] = self.featurize(doc)

    def get_state(self) -> dict[str, Any]:
        return {"categories": self.lexicon.categories, "entries": self.lexicon.entries}

    def set_state(self, state: dict[str, Any]) -> None:
        self._lexicon = Lexicon(**state)


@Language.factory("talkturn_featurizer", default_config={"encoder": None})
def make_featurizer(nlp: Language, name: str, encoder: str | None) -> Featurizer:
    return Featurizer(name, encoder=encoder)


def turn_features(doc: Doc) -> TurnFeatures:
    if doc not in _features:
        raise TalkturnError(MISSING)
    return _features[doc]


def find_featurizer(nlp: Language | None) -> Featurizer:
    """For `initialize`, where spaCy runs no upstream component."""
    for _, component in nlp.components if nlp else ():
        if isinstance(component, Featurizer):
            return component
    raise TalkturnError(MISSING)
