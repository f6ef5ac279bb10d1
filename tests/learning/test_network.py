import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkturn
from talkturn.learning.gated_context import scan
from talkturn.learning.gold import gold_rows
from talkturn.learning.inputs import Batch
from talkturn.learning.layers import reset_params
from talkturn.learning.pooling import pool


@given(st.integers(1, 40), st.sampled_from([2, 16, 64]), st.integers(0, 100))
def test_the_scan_equals_the_recurrence_within_its_reach(length, reach, seed):
    keep, values = np.random.default_rng(seed).random((2, length))
    expected = [
        sum(values[s] * keep[s + 1 : t + 1].prod() for s in range(max(0, t - reach + 1), t + 1))
        for t in range(length)
    ]
    np.testing.assert_allclose(scan(keep, values, reach), expected)


@pytest.fixture(scope="module")
def coder(toy_examples):
    """With random weights, no dropout and reach to spare, on turns of two utterances."""
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    model = {"@architectures": "talkturn.ContextEnsemble.v1", "width": 8, "input_dropout": 0.0}
    coder = nlp.add_pipe(
        "talkturn_mi_coder",
        config={
            "model": model | {"networks": 1, "reach": 64, "max_ngrams": 50, "utterances": True}
        },
    )
    examples = toy_examples(nlp, range(3), opening="That was all last week. ")
    nlp.initialize(lambda: examples)
    random = np.random.default_rng(0)
    for node in coder.model.walk():
        # The previous label is taken as given, so its weights stay at zero.
        for name in node.param_names if node.name != "previous_label" else ():
            reset_params(node, **{name: random.normal(0, 0.2, node.get_param(name).shape)})
    return coder, examples, Batch([gold_rows(coder, each.reference).rows for each in examples])


def test_every_gradient_equals_the_slope_of_the_loss(coder):
    coder, examples, batch = coder
    scores, backprop = coder.model.begin_update(batch)
    backprop(coder.get_loss(examples, scores)[1])
    parameters = [(node, name) for node in coder.model.walk() for name in node.param_names]
    assert len(parameters) == 10
    for node, name in parameters:
        weights, gradient, losses = node.get_param(name), node.get_grad(name), []
        step = 2e-3 * gradient / np.linalg.norm(gradient)
        for moved in (weights + step, weights - step, weights):
            node.set_param(name, moved)
            losses.append(coder.get_loss(examples, coder.model.predict(batch))[0] * len(batch))
        slope = (losses[0] - losses[1]) / 4e-3
        assert slope == pytest.approx(np.linalg.norm(gradient), rel=0.03), (node.name, name)


def test_scores_are_the_same_to_the_bit_in_any_batch(coder):
    coder, _, batch = coder
    alone = [coder.model.predict(Batch([part])) for part in batch.parts]
    assert np.array_equal(coder.model.predict(batch), np.concatenate(alone, axis=1))


def test_a_turn_takes_the_scores_of_its_salient_utterance(coder):
    batch = coder[2]
    assert len(batch) == 2 * len(batch.turn_starts)
    scores = np.column_stack([np.arange(len(batch)), np.where(batch.opens_turn, -8, 8)])
    np.testing.assert_allclose(pool(scores, batch)[0][:, 0], batch.turn_starts + 1, atol=1e-3)
