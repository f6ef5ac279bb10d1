"""A Thinc layer that scores each row by its tf-idf n-grams, beside its dense inputs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from talkturn.features.ngrams import KeyRows
from talkturn.learning.layers import Layer, Values, dropout_mask, linear, reset_params
from talkturn.learning.tfidf import Tfidf

# One weight decay serves all weights, so this sets how far n-grams are trusted.
NGRAM_SCALE = np.float32(3)


def ngram_linear(max_ngrams: int) -> Layer:
    """It knows no n-gram until `add_ngrams` is called."""
    return Model(
        "ngram_linear",
        _forward,
        init=_init,
        layers=[linear(backprop_inputs=False)],
        params={"W": None},
        attrs={"max_ngrams": max_ngrams, "tfidf": {}, "dropout_rate": 0.0},
    )


def add_ngrams(model: Model, ngrams: KeyRows) -> None:
    """Make room for the commonest of these. Known n-grams keep their weights."""
    old, new = Tfidf(**model.attrs["tfidf"]), Tfidf.fit(ngrams, max_keys=model.attrs["max_ngrams"])
    keys, firsts = np.unique(np.append(old.keys, new.keys), return_index=True)
    weights = np.pad(np.asarray(model.get_param("W")), [(0, len(new.keys)), (0, 0)])
    model.attrs["tfidf"] = {"keys": keys, "idf": np.append(old.idf, new.idf)[firsts]}
    reset_params(model, W=weights[firsts])


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)
    model.attrs["tfidf"] = {"keys": np.zeros(0, np.uint32), "idf": np.zeros(0, np.float16)}
    reset_params(model, W=np.zeros((0, model.layers[0].attrs["width"])))


def _forward(model: Model, X: Values, is_train: bool) -> tuple[Values, Callable]:
    tfidf, weights = Tfidf(**model.attrs["tfidf"]), np.asarray(model.get_param("W"))
    (scores, batch), backprop_dense = model.layers[0](X, is_train)
    if not is_train:
        return (scores + NGRAM_SCALE * tfidf.project(batch.ngrams, weights), batch), backprop_dense
    matrix = tfidf.matrix(batch.ngrams)
    matrix.data *= NGRAM_SCALE * dropout_mask(matrix.data.shape, model.attrs["dropout_rate"])

    def backprop(d_scores: np.ndarray) -> Any:
        model.inc_grad("W", matrix.T @ d_scores)
        return backprop_dense(d_scores)

    return (scores + matrix @ weights, batch), backprop
