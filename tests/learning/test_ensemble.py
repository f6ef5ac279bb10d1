import numpy as np
import pytest
from thinc.types import Ragged

from talkturn.learning.ensemble import Ensemble
from talkturn.learning.network import build_network, parameters


@pytest.mark.parametrize(("turns", "members"), [(1, 3), (2, 1), (9, 2), (150, 3)])
def test_it_predicts_the_mean_of_its_thinc_networks(turns, members):
    random = np.random.default_rng(0)
    networks = [build_network(10, 8, 5) for _ in range(members)]
    for network in networks:
        for values in parameters(network):
            values[:] = random.normal(scale=0.5, size=values.shape)
    rows = random.normal(size=(turns, 10)).astype(np.float32)
    batch = Ragged(rows, np.array([turns], dtype=np.int32))
    expected = np.mean([network.predict(batch).dataXd for network in networks], axis=0)
    found = Ensemble([parameters(network) for network in networks]).predict(rows)
    np.testing.assert_allclose(found, expected, atol=1e-4)
