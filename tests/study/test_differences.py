import numpy as np
import pytest
from scipy import stats

from talkturn.study.differences import Difference, Sample, compare_means, compare_rates, holm

sm = pytest.importorskip("statsmodels.api", reason="the reference is statsmodels")
SEEDS = pytest.mark.parametrize("seed", range(8))


@SEEDS
def test_means_match_scipy_and_statsmodels(seed):
    random = np.random.default_rng(seed)
    one, other = random.normal(1, 2, 5 + seed), random.normal(0, 1, 20)
    found, welch = (
        compare_means(Sample(one), Sample(other)),
        stats.ttest_ind(one, other, equal_var=False),
    )
    assert (*found[1:3], found.p) == pytest.approx((*welch.confidence_interval(), welch.pvalue))
    summaries = [x for each in (one, other) for x in (each.mean(), each.std(ddof=1), len(each))]
    assert found.effect_size == pytest.approx(sm.stats.effectsize_smd(*summaries)[0])
    assert found.effect_size_low < found.effect_size < found.effect_size_high


@pytest.mark.parametrize(("hits", "other_hits"), [(0, 0), (0, 4), (7, 2), (12, 9), (12, 0)])
def test_rates_match_scipy_and_statsmodels(hits, other_hits):
    one, other = np.arange(12) < hits, np.arange(9) < other_hits
    found = compare_rates(Sample(one * 1.0), Sample(other * 1.0))
    interval = sm.stats.confint_proportions_2indep(hits, 12, other_hits, 9, method="newcomb")
    assert found[1:3] == pytest.approx(interval)
    assert found.effect_size == pytest.approx(
        sm.stats.proportion_effectsize(hits / 12, other_hits / 9)
    )
    table = [[hits, 12 - hits], [other_hits, 9 - other_hits]]
    assert found.p == pytest.approx(stats.fisher_exact(table).pvalue)


@SEEDS
def test_holm_matches_statsmodels(seed):
    p_values = (np.random.default_rng(seed).random(12) ** 4).round(3).tolist()
    expected = sm.stats.multipletests(p_values, method="holm")[1]
    assert holm([None, *p_values]) == pytest.approx([None, *expected])


@SEEDS
def test_clusters_seen_in_both_groups_give_the_paired_test(seed):
    random, clusters = np.random.default_rng(seed), np.arange(7).repeat(3)
    one, other = random.normal(size=(2, 21)) + random.normal(size=7)[clusters]
    found = compare_means(Sample(one, clusters), Sample(other, clusters))
    paired = stats.ttest_rel(*(each.reshape(7, 3).mean(axis=1) for each in (one, other)))
    assert (*found[1:3], found.p) == pytest.approx((*paired.confidence_interval(), paired.pvalue))


@SEEDS
def test_the_jackknife_matches_leaving_out_each_cluster(seed):
    random, clusters = np.random.default_rng(seed), np.arange(8).repeat([1, 5, 2, 3, 4, 2, 6, 1])
    values, arm = random.normal(size=24), clusters < 4

    def difference(kept):
        return values[kept & arm].mean() - values[kept & ~arm].mean()

    whole = difference(clusters >= 0)
    error = np.sqrt(7 / 8 * sum((difference(clusters != each) - whole) ** 2 for each in range(8)))
    found = compare_means(Sample(values[arm], clusters[arm]), Sample(values[~arm], clusters[~arm]))
    reach = (found.difference_high - whole) / error
    assert stats.t.ppf(0.975, 6) - 1e-9 <= reach <= stats.t.ppf(0.975, 3)


@pytest.mark.parametrize("compare", [compare_means, compare_rates])
def test_clustering_keeps_false_findings_rare(compare):
    """Eight therapists who differ, in two arms that do not."""
    random, clusters = np.random.default_rng(0), np.arange(8).repeat(10)
    plain = clustered = 0
    for _ in range(200):
        values = random.normal(size=8)[clusters] + random.normal(size=80)
        one, other = np.split((values > 0) * 1.0 if compare is compare_rates else values, 2)
        plain += compare(Sample(one), Sample(other)).p < 0.05
        clustered += compare(Sample(one, clusters[:40]), Sample(other, clusters[40:])).p < 0.05
    assert clustered <= 12 < 40 <= plain


def test_what_is_undefined_is_missing():
    some, none = Sample(np.array([1.0, 2, 4])), Sample(np.array([]))
    assert compare_means(some, none) == compare_rates(none, some) == Difference()
    assert compare_means(Sample(np.ones(3)), Sample(np.zeros(3))) == Difference(1.0)
    lone = compare_means(Sample(some.values, np.zeros(3)), Sample(some.values, np.arange(1, 4)))
    assert (lone.difference, lone.difference_low, lone.p) == (0, None, None)
