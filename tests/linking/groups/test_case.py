"""The calibration on a case's own texts."""

import numpy as np
import pytest

from authclust.analysis.attribution.posterior import closest
from authclust.linking.groups import attribute
from authclust.linking.groups.case import CaseTrials, empirical_bounds, trial_length
from authclust.linking.groups.reading import Reading
from tests.benchmarks import groups as benchmark
from tests.linking.groups.accounts import posts

KNOWN = [posts(author, 8, words=200) for author in range(6)]
LETTERS = [posts(author, 1, start=50, words=200)[0] for author in (2, 20)]


def test_labels_that_mean_nothing_leave_no_strong_ratio():
    """Each candidate has texts by eight writers, so the trials show that style tells nothing."""
    mixed = [[posts(author, 1, start=n, words=200)[0] for author in range(8)] for n in range(6)]
    true, false = attribute(LETTERS, KNOWN), attribute(LETTERS, mixed)
    assert true.trials.min() > 0 and false.trials.min() > 0
    assert true.ratios[0, 2] > 10 and false.bounds[..., 1].max() < 4


def test_the_bound_is_no_more_than_the_trials_of_strangers_support():
    found = attribute(LETTERS, KNOWN)
    assert found.ratios.max() <= found.trials.min() * len(KNOWN) < 1000


def test_a_case_too_small_for_trials_keeps_the_shipped_ratios():
    found = attribute(LETTERS, [own[:2] for own in KNOWN[1:3]])
    assert found.trials.tolist() == [0, 0] and found.ratios[0].argmax() == 1


def test_a_fit_is_kept_for_those_texts_and_that_length_alone():
    def fit(known, length):
        return CaseTrials(Reading.of(known).texts, kept).fit(length)

    kept = {}
    first = fit(KNOWN[:4], 1000)
    assert fit([own[::-1] for own in KNOWN[3::-1]], 1100) is first and len(kept) == 1
    assert fit(KNOWN[:4], 250) != first != fit(KNOWN[1:5], 1000) and len(kept) == 3
    assert fit(KNOWN[:4], 250).trials > first.trials


@pytest.mark.parametrize("seed", range(5))
def test_properties(seed):
    random = np.random.default_rng(seed)
    ratios = np.exp(random.normal(0, 2, (20, 2 + seed)))
    shares = closest(ratios, np.broadcast_to([1e-2, 1e2], (*ratios.shape, 2)))
    assert shares.sum(axis=1) == pytest.approx(1) and shares.max() < 0.995
    assert (shares[np.arange(20), ratios.argmax(axis=1)] == shares.max(axis=1)).all()

    own, strangers = random.integers(5, 200, 2)
    lower, upper = empirical_bounds(np.full(own, 1e9), np.full(strangers, 1e-9))
    assert 1 / (own + 1) <= lower < 1 < upper <= strangers + 1
    assert empirical_bounds(np.ones(own), np.ones(strangers)) == (1, 1)

    length = random.integers(200, 10**6)
    assert 0.7 < trial_length(length) / length < 1.42


def test_a_text_unlike_all_the_trials_gets_no_more_than_weak_support():
    """A news story resembles the most formal of some bloggers more than a stranger's post does."""
    random = np.random.default_rng(4)
    news = [own[0] for own in benchmark.deal(benchmark.suite_authors("prolific"), [1] * 12, random)]
    bloggers = benchmark.deal(benchmark.bloggers(), [11] * 8, random)
    questioned = benchmark.texts([*news, *(own.pop() for own in bloggers)])
    found = attribute(questioned, [*map(benchmark.texts, bloggers)])
    assert found.few_strangers[:12].sum() > 6
    assert found.ratios[:12].max() <= 8 < min(found.unbounded[:12].max(), found.ratios[12:].max())
