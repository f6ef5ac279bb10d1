"""`talkturn_featurizer`: gives each Doc the features that the later components read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.component import ConversationPipe, batch_by_tokens
from talkturn.errors import TalkturnError
from talkturn.features.categories import Lexicon
from talkturn.features.encoder import Encoder, thread_count
from talkturn.features.fingerprint import Fingerprint
from talkturn.features.scheduler import prompt_switching
from talkturn.features.sources import FEATURE_SET, FeatureSources
from talkturn.features.turn_features import TurnFeatures
from talkturn.transcript import ensure_turns

# Beside the Doc and not in its user data, so that features are never saved or sent with it.
_features: WeakKeyDictionary[Doc, TurnFeatures] = WeakKeyDictionary()
MISSING = "This component reads turn features. Put 'talkturn_featurizer' before it."
BATCHES_AHEAD = 2
RELEASED_VECTORS, RELEASED_SHAPE = "minilm-96.v1@1216fa702cf54a78", (15183, 96)


class Featurizer(ConversationPipe):
    format_version = 2

    def __init__(self, name: str, sources: FeatureSources) -> None:
        super().__init__(name)
        self.sources = sources

    @property
    def encoder(self) -> Encoder | None:
        return self.sources.encoder

    @property
    def lexicon(self) -> Lexicon:
        return self.sources.lexicon

    def fingerprint(self, *parts: str) -> Fingerprint:
        """For a component to save with its weights, and to pass to `TurnFeatures.check`.

        `parts` are those of "vectors", "categories" and "encoder" that it reads.
        """
        return {part: self.sources.digest(part) for part in ("feature_set", *parts)}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: str | None = None,
    ) -> None:
        """`lexicon` is the path of a LIWC `.dic` file, to use in place of ours."""
        self.sources.known_rows = 0
        if lexicon:
            self.sources.lexicon = Lexicon.read(Path(lexicon))

    def featurize(self, doc: Doc) -> TurnFeatures:
        ensure_turns(doc)
        return TurnFeatures(doc, self.sources)

    def annotate(self, doc: Doc) -> None:
        _features[doc] = self.featurize(doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The encoder's threads work on the coming Docs while later components read this one."""
        docs = super().pipe(stream, batch_size=batch_size)
        if self.encoder is None:
            yield from docs
            return
        with prompt_switching():
            for batch in self._started(docs):
                yield from batch
                for doc in batch:  # The later components have read them by now.
                    _features[doc].finish_encoding()

    def _started(self, docs: Iterable[Doc]) -> Iterator[list[Doc]]:
        waiting: deque[list[Doc]] = deque()
        ahead = BATCHES_AHEAD if thread_count() > 1 else 0
        for batch in batch_by_tokens(docs):
            for doc in batch:
                _features[doc].start_encoding()
            waiting.append(batch)
            if len(waiting) > ahead:
                yield waiting.popleft()
        yield from waiting

    def get_state(self) -> dict[str, Any]:
        lexicon = {"categories": self.lexicon.categories, "entries": self.lexicon.entries}
        return lexicon | {"vector_rows": self.sources.vector_rows}

    def set_state(self, state: dict[str, Any]) -> None:
        self.sources.lexicon = Lexicon(state["categories"], state["entries"])
        self.sources.known_rows = state.get("vector_rows", 0)

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """Format 1 named no vectors, but a table of the released shape is the released one."""
        if self.sources.vocab.vectors.shape == RELEASED_SHAPE:
            self.sources.pinned_vectors = self.sources.pinned_vectors or RELEASED_VECTORS
        return state | {"vector_rows": self.sources.vector_rows}


@Language.factory(
    "talkturn_featurizer",
    default_config={"encoder": None, "revision": None, "vectors": None, "feature_set": FEATURE_SET},
    requires=["doc.spans"],
    assigns=[],
)
def make_featurizer(
    nlp: Language,
    name: str,
    encoder: str | None,
    revision: str | None,
    vectors: str | None,
    feature_set: str,
) -> Featurizer:
    """`revision` is the encoder's commit on the hub. `vectors` pins the vocabulary's vectors."""
    if feature_set != FEATURE_SET:
        raise TalkturnError(f"This talkturn lacks the features '{feature_set}'. Upgrade talkturn.")
    opened = Encoder(encoder, revision) if encoder else None
    return Featurizer(name, FeatureSources(nlp.vocab, opened, vectors))


def turn_features(doc: Doc) -> TurnFeatures:
    if doc not in _features:
        raise TalkturnError(MISSING)
    words = _features[doc].words
    if len(words.token_starts) != len(doc):  # Tokens have been merged or split.
        ensure_turns(doc)
        _features[doc] = TurnFeatures(doc, words.sources)
    return _features[doc]


def find_featurizer(nlp: Language | None) -> Featurizer:
    """For `initialize`, where spaCy runs no upstream component."""
    for _, component in nlp.components if nlp else ():
        if isinstance(component, Featurizer):
            return component
    raise TalkturnError(MISSING)
