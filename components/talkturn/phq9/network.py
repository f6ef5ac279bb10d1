"""A small network that reads a passage's vectors for the items that it is about."""

import numpy as np
from spacy.util import registry
from thinc.api import Adam, Linear, Model, Relu, chain, fix_random_seed

from talkturn.learning.linear import sigmoid
from talkturn.phq9.items import ITEMS

WIDTH, DROPOUT = 192, 0.3
EPOCHS, BATCH_SIZE, LEARN_RATE = 14, 128, 0.002
# Most talk is plainly about no item, and each epoch takes only this share of it.
EASY_SHARE = 0.25


@registry.architectures("talkturn.Phq9Relevance.v1")
def build_network(width: int = WIDTH) -> Model:
    return chain(Relu(width), Linear(len(ITEMS)))


def fit_network(inputs: np.ndarray, targets: np.ndarray, is_easy: np.ndarray) -> Model:
    """Targets below zero are unknown, and have no loss."""
    fix_random_seed(0)
    rng, network = np.random.default_rng(0), build_network().initialize(X=inputs[:1])
    optimizer = Adam(LEARN_RATE, L2=0.01, use_averages=False)
    for epoch in range(EPOCHS):
        optimizer.learn_rate = LEARN_RATE * (1 - epoch / EPOCHS)
        taken = rng.permutation(np.flatnonzero(~is_easy | (rng.random(len(inputs)) < EASY_SHARE)))
        for rows in np.array_split(taken, len(taken) // BATCH_SIZE + 1):
            kept = rng.random((len(rows), inputs.shape[1]), np.float32) >= DROPOUT
            scores, backprop = network.begin_update(inputs[rows] * kept / np.float32(1 - DROPOUT))
            errors = (sigmoid(scores) - targets[rows]) * (targets[rows] >= 0)
            backprop((errors / len(rows)).astype(np.float32))
            network.finish_update(optimizer)
    return network
