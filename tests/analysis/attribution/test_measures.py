"""The arithmetic of likelihood ratios, against independent libraries and Bayes' rule."""

import numpy as np
import pytest
from lir import metrics
from lir.data.models import LLRData
from scipy import stats

from authclust.analysis.attribution import measures, scale, wording
from authclust.analysis.attribution.posterior import posterior


@pytest.mark.parametrize("seed", range(12))
def test_cllr_and_its_minimum_are_those_of_lir(seed):
    random = np.random.default_rng(seed)
    same, different = random.normal(seed / 4, 1, 5 + 7 * seed), random.normal(-0.5, 1, 90)
    if seed % 2:  # bounded and rounded ratios have many ties
        same, different = (own.clip(-1, 1).round(1) for own in (same, different))
    labels = np.repeat([1, 0], [len(same), len(different)])
    data = LLRData(features=np.concatenate((same, different)), labels=labels)
    found = measures.assess(10**data.llrs, labels == 1, np.arange(len(labels)))
    assert found.cllr == pytest.approx(metrics.cllr(data))
    assert found.cllr_min == pytest.approx(metrics.cllr_min(data), abs=1e-6)
    assert [row.count for row in found.misleading] == [
        (same < 0).sum(),
        (same < -1).sum(),
        (different > 0).sum(),
        (different > 1).sum(),
    ]


@pytest.mark.parametrize(("errors", "trials"), [(0, 4), (3, 40), (20, 20), (1, 1)])
def test_one_trial_a_writer_gives_about_the_exact_binomial_interval(errors, trials):
    found = measures.interval([1] * errors + [0] * (trials - errors), [1] * trials)
    exact = stats.binomtest(errors, trials).proportion_ci()
    assert found == pytest.approx(tuple(exact), abs=0.005)


def test_errors_that_come_from_a_few_writers_widen_the_interval():
    spread, gathered = (measures.interval(own, [25] * 4) for own in ([5] * 4, [20, 0, 0, 0]))
    assert gathered[0] < spread[0] < 0.2 < spread[1] < 0.35 and gathered[1] > 0.7
    assert wording.rate(0, 4, measures.interval([0], [4])) == "0 of 4 (0%; 0% to 61%)"


@pytest.mark.parametrize("seed", range(12))
def test_posteriors_follow_bayes_rule_and_keep_within_the_bounds(seed):
    random, none = np.random.default_rng(seed), [0, 0.1, 0.5, 0.99][seed % 4]
    ratios = 10 ** random.uniform(-2, 2, (20, 2 + seed))
    weights = ratios * (1 - none) / ratios.shape[1]
    free = posterior(ratios, np.full((*ratios.shape, 2), (1e-12, 1e12)), none)
    assert free.probabilities == pytest.approx(weights / (weights.sum(1, keepdims=True) + none))

    bounds = 10 ** (random.uniform(0, 2, (*ratios.shape, 2)) * (-1, 1))
    held = posterior(ratios, bounds, none)
    assert held.probabilities.sum(axis=1) + held.none == pytest.approx(1)
    assert np.all(held.ratios >= bounds[..., 0] - 1e-6)
    assert np.all(held.ratios <= bounds[..., 1] + 1e-6)


def test_the_prior_alone_names_nobody():
    found = posterior(np.array([[1.0], [3.0]]), np.full((2, 1, 2), (0.1, 10)), 0.05)
    assert found.probabilities.min() > 0.9 and found.named(0.8).tolist() == [-1, 0]
    assert found.named(0.8, np.array([500, 12])).tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1, "no support either way"),
        (1 / 2, "no support either way"),
        (3.1, "weak support"),
        (109.9, "moderate support"),
        (110, "moderately strong support"),
        (1 / 5000, "strong support against"),
    ],
)
def test_the_verbal_scale(ratio, words):
    assert scale.support(ratio) == words
