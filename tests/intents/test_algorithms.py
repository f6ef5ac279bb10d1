from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from scipy.stats import chi2_contingency, entropy
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import precision_recall_fscore_support

from talkturn.features.turn_features import unit_length
from talkturn.intents import graph, lda
from talkturn.intents.clustering import Neighbourhood, code_length
from talkturn.intents.router import weigh
from talkturn.intents.sampling import share_clusters
from talkturn.intents.scores import clustering_accuracy, majority_intents, majority_scores
from talkturn.intents.sublanguage import features_of, role_terms, sublanguage
from talkturn.intents.terms import chi_square

quick = settings(max_examples=40, derandomize=True, deadline=None)
pairs = st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abcd")), min_size=1, max_size=25)


def blobs(sizes, noise=0.12):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    centres = unit_length(random.normal(size=(len(sizes), 40)))
    points = centres[labels] + noise * random.normal(size=(len(labels), 40))
    return unit_length(points).astype(np.float32), labels


def test_planted_clusters_and_their_number_are_found():
    vectors, labels = blobs([60, 50, 40, 40, 30])
    neighbourhood = Neighbourhood(vectors)
    assert neighbourhood.choose_count() == 5
    assert clustering_accuracy(neighbourhood.cluster(5), labels) == 1


def test_neighbours_are_those_of_brute_force_across_blocks(monkeypatch):
    monkeypatch.setattr(graph, "BLOCK_ROWS", 17)
    vectors, _ = blobs([40, 40])
    ranks = (-vectors @ vectors.T).argsort(axis=1).argsort(axis=1)
    near = (ranks >= 1) & (ranks <= graph.NEIGHBOURS)
    assert ((graph.neighbour_graph(vectors).toarray() > 0) == (near | near.T)).all()


def test_eigenvalues_match_a_dense_solver_on_a_graph_in_pieces():
    edges = graph.neighbour_graph(blobs([40, 40, 40], noise=0.02)[0])
    expected = np.linalg.eigvalsh(graph.normalised(edges).toarray())[::-1][:6]
    assert expected[:3] == pytest.approx(1, abs=1e-4)
    assert graph.leading_eigenvectors(edges, 6)[0] == pytest.approx(expected, abs=1e-3)


def test_code_length_is_the_map_equation():
    edges = graph.neighbour_graph(blobs([20, 20, 20], noise=0.4)[0])
    flow, labels = edges.toarray() / edges.sum(), np.arange(60) // 20
    exits = [flow[labels == k][:, labels != k].sum() for k in range(3)]
    books = [exits, *([exits[k], *flow[labels == k].sum(axis=1)] for k in range(3))]
    bits = sum(sum(book) * entropy(book, base=2) for book in books)
    assert code_length(edges, labels) + entropy(flow.sum(axis=1), base=2) == pytest.approx(bits)


def test_one_label_a_group_spreads_to_it_and_not_beyond():
    vectors, labels = blobs([30, 30, 30], noise=0.02)
    seeds = np.full(90, -1)
    seeds[[0, 30]] = 0, 1
    spread = graph.spread_labels(graph.neighbour_graph(vectors), seeds)
    assert (spread == np.where(labels < 2, labels, -1)).all()


def test_lda_finds_planted_topics_as_scikit_learn_does():
    random = np.random.default_rng(0)
    topics = np.kron(np.eye(3), np.full(8, 1 / 8))
    mixtures = random.dirichlet([0.2] * 3, 200)
    counts = csr_matrix([random.multinomial(25, mixture @ topics) for mixture in mixtures])
    reference = LatentDirichletAllocation(3, max_iter=20, random_state=0).fit(counts)
    prior = np.full(3, 1 / 3)
    shares = lda.infer_shares(counts, reference.components_, prior)
    assert shares == pytest.approx(reference.transform(counts), abs=0.01)
    ours = lda.fit_topics(counts, prior, word_prior=1 / 3)
    assert (unit_length(reference.components_) @ unit_length(ours).T).max(axis=1).min() > 0.99


def test_a_message_with_no_known_word_gets_the_asymmetric_prior():
    model = lda.TopicModel(["refills please", "scheduling a visit"], 4)
    assert model.stems == ["pleas", "refil", "schedul", "visit"]
    assert model.shares(["of the zebra"])[0] == pytest.approx(np.array([30, 20, 15, 12]) / 77)


def test_secondary_intents_start_at_a_fifth():
    found = weigh(np.array([0.19, 0.2, 0.36, 0.25]), 2, "abcd")
    assert found == {"confidence": 0.36, "secondary": ["d", "b"]}


def test_chi_square_matches_scipy_and_ignores_absence():
    random = np.random.default_rng(0)
    inside = np.arange(80) < 30
    present = random.random((80, 2)) < np.where(inside[:, None], [0.7, 0.1], [0.2, 0.6])
    table = [[(present[side, 0] == has).sum() for has in (1, 0)] for side in (inside, ~inside)]
    expected = chi2_contingency(table, correction=False).statistic
    assert chi_square(csr_matrix(present), inside)[0] == pytest.approx([expected, 0])


def test_features_join_words_with_each_taggers_types():
    text = "Does Zoloft cause the cough?"
    found = features_of(text, [[(5, 11, "DBN")], [(22, 27, "PROBLEM")]])
    assert {"zoloft_cause_cough", "DBN_cause", "cause_PROBLEM_question", "question"} <= found
    assert not any("the" in feature for feature in found)


def test_the_sublanguage_keeps_only_significant_features():
    texts = ["refill today"] * 3 + ["refill"] * 3 + ["visit today"] * 2 + ["visit"] * 4
    found = sublanguage(texts, ["a"] * 6 + ["b"] * 6, lambda text: [])
    assert [(f.intent, f.feature) for f in found if f.p < 0.01] == [("a", "refill"), ("b", "visit")]
    assert found[0].p == pytest.approx(chi2_contingency([[6, 0], [0, 6]], correction=False).pvalue)
    assert "today" not in [feature.feature for feature in found]


def test_role_terms_run_from_patients_to_providers():
    terms = role_terms(["thanks, pressure ok", "thanks", "thank"], ["recheck pressure", "recheck"])
    assert [term.term for term in terms] == ["thanks", "pressure", "recheck"]
    assert terms[0].coefficient > 0 > terms[-1].coefficient
    assert terms[0][2:] == (3, 0)


@quick
@given(pairs)
def test_majority_scores_match_scikit_learn(pairs):
    clusters, intents = zip(*pairs, strict=True)
    predicted = [majority_intents(clusters, intents)[cluster] for cluster in clusters]
    expected = precision_recall_fscore_support(intents, predicted, zero_division=0)[:3]
    scores = majority_scores(clusters, intents)
    found = [[value or 0 for value in score[2:]] for score in scores]
    assert np.transpose(found) == pytest.approx(np.array(expected))
    assert all((score.precision is None) == (score.intent not in predicted) for score in scores)


@quick
@given(pairs)
def test_clustering_accuracy_is_the_best_match(pairs):
    best = max(sum(match[c] == i for c, i in pairs) for match in permutations("abcd"))
    assert clustering_accuracy(*zip(*pairs, strict=True)) == pytest.approx(best / len(pairs))


@quick
@given(st.integers(2, 60), st.integers(1, 40), st.integers(1, 40))
def test_roles_share_all_the_clusters_that_they_can_fill(count, patients, providers):
    shares = share_clusters(count, {"patient": patients, "clinician": providers})
    assert sum(shares.values()) == min(count, patients + providers)
    assert 1 <= shares["patient"] <= patients
    assert 1 <= shares["clinician"] <= providers
