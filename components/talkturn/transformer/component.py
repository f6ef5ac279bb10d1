"""`talkturn_transformer`: a vector for each turn, from a spacy-transformers model."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from talkturn.component import ConversationPipe
from talkturn.features import find_featurizer, turn_features
from talkturn.learning.inputs import UNLABELLED
from talkturn.learning.labeller import Lesson, TurnLabeller
from talkturn.transformer.head import TransformerHead, turn_vectors
from talkturn.transformer.speech import speech_of

TOKENS_AT_ONCE = 2048  # Bounds the memory that a conversation of any length takes.
LAYER_NUMBER = re.compile(r"\blayers?\.(\d+)\.")


class TurnTransformer(ConversationPipe):
    """Components whose classifier is a TransformerHead listen to it, and fine-tune it together."""

    is_trainable = True

    def __init__(
        self, nlp: Language, name: str, model: Model, *, frozen_layers: int, head_rate: float
    ) -> None:
        super().__init__(name)
        self.nlp, self.model = nlp, model
        self.frozen_layers, self.head_rate = frozen_layers, head_rate

    @property
    def encoder(self) -> Any:
        """The PyTorch module, or None until it is initialised or loaded."""
        wrapper: Any = next(layer for layer in self.model.walk() if layer.name == "transformer")
        return wrapper.transformer

    def listeners(self) -> list[tuple[TurnLabeller, TransformerHead]]:
        models = [(c, c.model) for _, c in self.nlp.pipeline if isinstance(c, TurnLabeller)]
        return [
            (c, m.classifier) for c, m in models if m and isinstance(m.classifier, TransformerHead)
        ]

    def annotate(self, doc: Doc) -> None:
        if self.encoder is None:
            raise self.unfitted()
        # Like the other features, the vectors are computed when they are first asked for.
        turn_vectors[turn_features(doc)] = cache(partial(self._encode, *speech_of(doc)))

    def _encode(self, words: list[str], spaces: list[bool], turns: np.ndarray) -> np.ndarray:
        sums = np.zeros((turns[-1] + 1, self.encoder.config.hidden_size), dtype=np.float32)
        for start in range(0, len(words), TOKENS_AT_ONCE):
            part = slice(start, start + TOKENS_AT_ONCE)
            speech = Doc(self.nlp.vocab, words=words[part], spaces=spaces[part])
            np.add.at(sums, turns[part], self.model.predict([speech])[0])
        return sums / np.bincount(turns)[:, None]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize(X=[Doc(self.nlp.vocab, words=["hello"])])

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """One pass through the transformer, and one back with the sum of the heads' gradients."""
        losses = {} if losses is None else losses
        examples = [example for example in examples if example.reference.spans["turns"]]
        if not examples:
            return losses
        self._freeze()
        speeches = [speech_of(example.reference) for example in examples]
        docs = [Doc(self.nlp.vocab, words=words, spaces=spaces) for words, spaces, _ in speeches]
        tokens, backprop = self.model.begin_update(docs)
        lengths = [np.bincount(turns) for *_, turns in speeches]
        vectors = [
            np.add.reduceat(rows, sizes.cumsum() - sizes) / sizes[:, None]
            for rows, sizes in zip(tokens, lengths, strict=True)
        ]
        d_vectors = self._ask_listeners([e.reference for e in examples], vectors, losses)
        sizes = np.concatenate(lengths)
        d_tokens = np.repeat(d_vectors / sizes[:, None], sizes, axis=0).astype(np.float32)
        backprop(np.split(d_tokens, np.cumsum([len(doc) for doc in docs])[:-1]))
        return losses

    def _ask_listeners(
        self, references: list[Doc], vectors: list[np.ndarray], losses: dict[str, float]
    ) -> np.ndarray:
        features = [find_featurizer(self.nlp).featurize(doc) for doc in references]
        d_vectors = np.zeros_like(np.vstack(vectors))
        for listener, head in self.listeners():
            lessons = [
                Lesson(doc, [listener.inputs(doc, each)], source="")
                for doc, each in zip(references, features, strict=True)
            ]
            samples = [each.samples(listener.column, list(listener.labels))[0] for each in lessons]
            if any((sample.targets != UNLABELLED).any() for sample in samples):
                loss, gradient = head.learn(vectors, samples)
                d_vectors += gradient
                losses[self.name] = losses.get(self.name, 0.0) + loss
        return d_vectors

    def _freeze(self) -> None:
        for name, weights in self.encoder.named_parameters():
            layer = LAYER_NUMBER.search(name)
            is_low = int(layer[1]) < self.frozen_layers if layer else "embeddings" in name
            weights.requires_grad_(not (self.frozen_layers and is_low))

    def finish_update(self, sgd: Optimizer) -> None:
        """The heads start from nothing, so they learn `head_rate` times as fast."""
        self.model.finish_update(sgd)
        for _, head in self.listeners():
            if head.network is not None:
                head.network.finish_update(partial(sgd, lr_scale=self.head_rate))  # type: ignore[arg-type]

    def get_state(self) -> dict[str, Any]:
        return {} if self.encoder is None else {"model": self.model.to_bytes()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.from_bytes(state["model"])


DEFAULT_MODEL = {
    "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
    "name": "distilbert/distilroberta-base",
    "get_spans": {
        "@span_getters": "spacy-transformers.strided_spans.v1",
        "window": 256,
        "stride": 256,
    },
    "pooling": {"@layers": "reduce_mean.v1"},
    "tokenizer_config": {},
}


@Language.factory(
    "talkturn_transformer",
    default_config={"model": DEFAULT_MODEL, "frozen_layers": 0, "head_rate": 20.0},
)
def make_transformer(
    nlp: Language, name: str, model: Model, frozen_layers: int, head_rate: float
) -> TurnTransformer:
    """`frozen_layers` lower layers, and with them the embeddings, are not fine-tuned."""
    return TurnTransformer(nlp, name, model, frozen_layers=frozen_layers, head_rate=head_rate)
