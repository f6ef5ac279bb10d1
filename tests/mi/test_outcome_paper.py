import math
import random

import numpy as np
import pytest

from corpus.papers.outcome_sequences import LikelihoodRatio, MarkovChain, resample, split_sequences

CODES = ["ask", "neutral", "ask", "change", "change", "tell", "sustain", "ask", "neutral"]


def sample(size):
    """Successful sequences end on code 1 or 2, and the others mostly on 3."""
    draw = random.Random(size)
    outcomes = np.array([draw.random() < 0.7 for _ in range(size)])
    ends = [draw.choice([1, 2]) if success or draw.random() < 0.15 else 3 for success in outcomes]
    return [(*draw.choices([1, 2, 3, 4], k=draw.randint(0, 5)), end) for end in ends], outcomes


def test_an_outcome_is_never_in_its_own_sequence():
    assert list(split_sequences(CODES)) == [
        (["ask", "neutral", "ask"], True),
        (["tell"], False),
        (["ask"], False),
    ]
    later = [sequence for sequence, _ in split_sequences(CODES, previous_outcome=True)][1:]
    assert later == [["change", "tell"], ["sustain", "ask"]]


def test_markov_chains_worked_out_on_paper():
    sequences = [(1, 2), (1, 1, 2)]
    first, second = (MarkovChain(sequences, codes=2, order=order) for order in (1, 2))
    assert math.exp(first.log_likelihood((1, 2))) == pytest.approx(3 / 4 * 3 / 5)
    assert math.exp(second.log_likelihood((1, 2))) == pytest.approx(3 / 4 * 2 / 4)
    chains = LikelihoodRatio(MarkovChain, [(1,), (2,)], np.array([True, False]), codes=2, order=1)
    assert chains.scores([(1,), (2,)]) == pytest.approx([math.log(2), -math.log(2)])


@pytest.mark.parametrize(("method", "size"), [("under", min), ("over", max)])
def test_resampling_balances_the_classes(method, size):
    pytest.importorskip("imblearn")
    sequences, outcomes = sample(120)
    balanced, labels = resample(sequences, outcomes, method=method, codes=4)
    assert np.bincount(labels).tolist() == [size(np.bincount(outcomes))] * 2
    assert all(sequence and set(sequence) <= {1, 2, 3, 4} for sequence in balanced)


def test_target_replication_mixes_the_losses_and_ignores_padding():
    torch = pytest.importorskip("torch")
    from corpus.papers.outcome_networks import replicated_loss

    logits = torch.logit(torch.tensor([[0.5, 0.8, 0.01]]))
    loss = replicated_loss(logits, torch.tensor([2]), torch.tensor([1.0]), alpha=0.5)
    assert loss.item() == pytest.approx(-0.25 * math.log(0.5) - 0.75 * math.log(0.8))


def test_every_model_of_the_table_learns():
    pytest.importorskip("torch"), pytest.importorskip("hmmlearn")
    from corpus.papers.outcome_paper import PAPER_F1, fit_models, measure

    test, outcomes = sample(200)
    models = fit_models(sample(400), sample(60), 4)
    aucs = {name: measure(outcomes, model.scores(test))[3] for name, model in models}
    assert list(aucs) == list(PAPER_F1)
    assert min(aucs.values()) > 0.6 and aucs["LSTM-TR"] > 0.85
