import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import fix_random_seed
from thinc.types import Ragged

from talkturn.learning.gated_context import REACH, gated_context, scan


@given(st.integers(1, REACH), st.integers(0, 100))
def test_scan_equals_the_recurrence(length, seed):
    keep, values = np.random.default_rng(seed).random((2, length, 3))
    state, expected = 0, []
    for step in range(length):
        state = values[step] + keep[step] * state
        expected.append(state)
    np.testing.assert_allclose(scan(keep, values), expected)


@pytest.fixture
def layer_and_batch():
    fix_random_seed(0)
    rows = np.random.default_rng(0).normal(size=(9, 4)).astype("f")
    batch = Ragged(rows, np.array([5, 1, 3], dtype="i"))
    return gated_context(4, bands=2).initialize(X=batch), batch


def test_conversations_of_a_batch_do_not_see_each_other(layer_and_batch):
    layer, batch = layer_and_batch
    alone = [layer.predict(batch[index]).data for index in range(3)]
    np.testing.assert_allclose(layer.predict(batch).data, np.vstack(alone), atol=1e-6)


def test_the_gradient_equals_finite_differences(layer_and_batch):
    layer, batch = layer_and_batch
    direction = np.random.default_rng(1).normal(size=(9, 12)).astype("f")
    gradient = layer.begin_update(batch)[1](Ragged(direction.copy(), batch.lengths)).data
    for cell in np.ndindex(batch.data.shape):
        step = np.zeros_like(batch.data)
        step[cell] = 0.01
        up, down = (
            layer.predict(Ragged(batch.data + s, batch.lengths)).data for s in (step, -step)
        )
        assert gradient[cell] == pytest.approx(((up - down) * direction).sum() / 0.02, abs=5e-3)
