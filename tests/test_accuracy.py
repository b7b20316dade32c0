"""A quick guard of `style`'s accuracy. Each floor is about 0.02 under the measured figure."""

import pytest

from authclust.linking.style import SURE, Style
from authclust.training.measuring import Figures, Outcome
from tests.benchmarks.style_checks import among_others, federalist_figures, genre_pools, problems

# Larger problems are left to the benchmark, so these figures are not the manual's.
_MOST_TEXTS = 800


def figures(suite):
    small = [pool for pool in problems(suite) if sum(map(len, pool)) <= _MOST_TEXTS]
    return Figures.of(Outcome.of(Style(), pool) for pool in small)


@pytest.mark.parametrize(
    ("suite", "least_f", "least_map"),
    [
        ("sparse", 0.885, 0.4),
        ("mixed", 0.72, 0.625),
        ("prolific", 0.685, 0.66),
        ("novels", 0.67, 0.765),
        ("fanfic", 0.66, 0.64),
    ],
)
def test_other_authors_are_clustered_and_sure_links_are_right(suite, least_f, least_map):
    found = figures(suite)
    assert found.f >= least_f
    assert found.map >= least_map
    assert found.sure_right >= 0.9 * found.sure


def test_strangers_stay_apart():
    found = figures("strangers")
    assert found.f >= 0.985
    assert found.sure <= 3


def test_a_rare_genre_is_no_author():
    blogs, news = genre_pools()
    for few, many in ((blogs, news), (news, blogs)):
        assert (among_others(few, many, seed=0) >= SURE).sum() <= 1


def test_the_federalist():
    mixed_clusters, by_mean_score, by_strongest_link = federalist_figures()
    assert mixed_clusters == 0
    assert min(by_mean_score, by_strongest_link) >= 11
