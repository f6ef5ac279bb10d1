"""`talkturn_transformer`: spacy-transformers' component, on what was said."""

from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model

from talkturn.errors import import_extra
from talkturn.features.encoder_files import disable_hub_telemetry
from talkturn.transcript import ensure_turns, get_column
from talkturn.transformer.format_1 import TurnEncoder

DEFAULT_MODEL = {
    "@architectures": "spacy-transformers.TransformerModel.v3",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "get_spans": {"@misc": "talkturn.TurnSpans.v1"},
    "tokenizer_config": {},
    "transformer_config": {},
}


class TurnSpans:
    """Each turn's speech, in windows. Speakers' prefixes and times are left out."""

    def __init__(self, window: int) -> None:
        self.window = window

    def __call__(self, docs: list[Doc]) -> list[list[Span]]:
        return list(map(self._spans, docs))

    def _spans(self, doc: Doc) -> list[Span]:
        ensure_turns(doc)
        turns = zip(get_column(doc, "first_token"), get_column(doc, "end_token"), strict=True)
        spans = [
            doc[start : min(start + self.window, end)]
            for first, end in turns
            for start in range(first, end, self.window)
        ]
        # spacy-transformers takes the first and last spans for the Doc's ends.
        before = [doc[:1]] if spans and spans[0].start else []
        after = [doc[-1:]] if spans and spans[-1].end < len(doc) else []
        return [*before, *spans, *after]


@spacy.registry.misc("talkturn.TurnSpans.v1")
def make_turn_spans(window: int = 32) -> Any:
    """`window` is in tokens. A batch is padded to its longest, so short ones are quick."""
    return TurnSpans(window)


@Language.factory(
    "talkturn_transformer",
    default_config={"model": DEFAULT_MODEL, "rate_scale": 0.02, "frozen_layers": 0},
    requires=[],
    assigns=["doc._.trf_data"],
)
def make_transformer(
    nlp: Language,
    name: str,
    model: Model,
    rate_scale: float,
    frozen_layers: int,
    head_rate: float | None = None,
) -> Any:
    """The encoder learns at `rate_scale` times the optimiser's rate. Its embeddings, and its
    `frozen_layers` lowest layers, stay as they are. Only a config of format 1 has a `head_rate`.
    """
    import_extra("spacy_transformers", extra="transformers")
    disable_hub_telemetry()
    if head_rate is not None:
        return TurnEncoder(name, model)
    from talkturn.transformer.pipe import TurnTransformer

    return TurnTransformer(nlp.vocab, model, name, rate_scale, frozen_layers)
