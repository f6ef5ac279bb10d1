"""The network of the topic tagger and the MI coder."""

from collections.abc import Callable
from typing import Any

import numpy as np
import spacy
from thinc.api import Model, chain

from talkturn.errors import TalkturnError
from talkturn.learning.gated_context import gated_context
from talkturn.learning.inputs import Batch, dense_inputs
from talkturn.learning.layers import Layer, dropout_mask, linear, previous_label, relu
from talkturn.learning.ngram_layer import ngram_linear

# The member with no hidden layer is held back by smaller inputs, and not by dropout.
LINEAR_SCALE = np.float32(0.2)


def context_layers(width: int, *, reach: int, backprop_inputs: bool = False) -> list[Layer]:
    hidden = linear(width, backprop_inputs=backprop_inputs)
    return [hidden, relu(), gated_context(reach=reach), linear()]


@spacy.registry.architectures("talkturn.ContextEnsemble.v1")
def build_context_ensemble(
    width: int = 128,
    networks: int = 1,
    reach: int = 64,
    input_dropout: float = 0.2,
    encoder_dropout: float = 0.45,
    max_ngrams: int = 0,
    utterances: bool = False,
    tok2vec: Model | None = None,
) -> Model[Batch, np.ndarray]:
    """Gives scores as members by rows by labels. Each member has its own loss, and they are
    averaged to predict.

    `networks` members have a hidden layer and gated context. With `max_ngrams`, one more is linear.
    With `utterances`, they also read what a row answers, and the previous label. `tok2vec`, such
    as a transformer's listener, is averaged over each row's tokens and joins its inputs.
    Inputs from an encoder are easier to memorise, so with one they drop out at `encoder_dropout`.
    """
    members: list[Model] = []
    for _ in range(networks):
        layers = context_layers(width, reach=reach, backprop_inputs=tok2vec is not None)
        members.append(chain(*layers, *[previous_label()] * utterances))
    if max_ngrams:
        members.append(ngram_linear(max_ngrams))
    return Model(
        "context_ensemble",
        _forward,
        init=_init,
        layers=members if tok2vec is None else [*members, tok2vec],
        refs={} if tok2vec is None else {"tok2vec": tok2vec},
        attrs={
            "members": len(members),
            "input_dropout": input_dropout,
            "encoder_dropout": encoder_dropout,
            "utterances": utterances,
        },
    )


def _pool_tokens(model: Model, batch: Batch, is_train: bool) -> tuple[np.ndarray, Callable]:
    """The mean of each row's token vectors. With no `tok2vec`, it has no columns."""
    if not model.has_ref("tok2vec"):
        return np.zeros((len(batch), 0), np.float32), lambda d_rows: None
    tokens, backprop_tokens = model.get_ref("tok2vec")(batch.docs, is_train)
    if not any(
        vectors.any() for vectors in tokens
    ):  # A listener gives zeros when it hears nothing.
        raise TalkturnError(
            "This network listens to a transformer. Put that earlier in the pipeline."
        )
    sizes = np.maximum(batch.sizes, 1)[:, None].astype(np.float32)
    pairs = [(p.features.tokens, n) for p, n in zip(batch.parts, batch.doc_numbers, strict=True)]
    sums = np.concatenate([rows.sum(tokens[number][rows.keys]) for rows, number in pairs])

    def backprop(d_rows: np.ndarray) -> None:
        d_tokens = [np.zeros_like(vectors) for vectors in tokens]
        d_parts = np.split(d_rows / sizes, batch.ends[:-1])
        for (rows, number), d_part in zip(pairs, d_parts, strict=True):
            d_tokens[number][rows.keys] = d_part[rows.rows]
        backprop_tokens(d_tokens)

    return sums / sizes, backprop


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    content, layout = dense_inputs(X, utterances=model.attrs["utterances"])
    width = content.shape[1] + layout.shape[1]
    if model.has_ref("tok2vec"):
        model.get_ref("tok2vec").initialize(X=X.docs)
        width += model.get_ref("tok2vec").get_dim("nO")
    for member in model.layers[: model.attrs["members"]]:
        values: Any = (np.zeros((len(X), width), np.float32), X)
        for layer in [member] if member.name == "ngram_linear" else member.layers:
            values = layer.initialize(X=values).predict(values)


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[np.ndarray, Callable]:
    pooled, backprop_pooled = _pool_tokens(model, batch, is_train)
    content, layout = dense_inputs(batch, utterances=model.attrs["utterances"])
    whole, width = np.hstack([pooled, content, layout]), pooled.shape[1] + content.shape[1]
    has_encoder = pooled.size or batch.parts[0].features.encoded.size
    rate, scores, steps = model.attrs["encoder_dropout" if has_encoder else "input_dropout"], [], []
    for member in model.layers[: model.attrs["members"]]:
        factors: Any = LINEAR_SCALE if member.name == "ngram_linear" else None
        if is_train and factors is None:
            factors = dropout_mask((len(batch), width), rate)
        inputs = whole
        if factors is not None:
            inputs = whole.copy()
            inputs[:, :width] *= factors
        (output, _), backprop_member = member((inputs, batch), is_train)
        scores.append(output)
        steps.append((backprop_member, factors))

    def backprop(d_scores: np.ndarray) -> None:
        d_pooled, columns = np.zeros_like(pooled), np.s_[:, : pooled.shape[1]]
        for (backprop_member, factors), d_member in zip(steps, d_scores, strict=True):
            if (d_inputs := backprop_member(d_member)) is not None:
                d_pooled += d_inputs[columns] * factors[columns]
        backprop_pooled(d_pooled)

    return np.array(scores), backprop


def size_outputs(model: Model, outputs: int, labels: int) -> None:
    """The first `labels` of the `outputs` scores are those of the main label."""
    for node in model.walk():
        if node.name == "output":
            node.attrs["width"] = outputs
        elif node.name == "previous_label":
            node.attrs.update(width=outputs, labels=labels)
