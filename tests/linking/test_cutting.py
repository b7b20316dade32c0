"""Cutting scored pairs into a known number of clusters."""

import numpy as np
import pytest

from authclust import UsageError
from authclust.linking.cutting import cut_into


def planted(seed, size=30, authors=4):
    random = np.random.default_rng(seed)
    truth, (first, second) = random.permutation(size) % authors, np.triu_indices(size, 1)
    scores = np.where(truth[first] == truth[second], 0.3, 0.01) * random.uniform(0.3, 1, len(first))
    return truth, first, second, scores


@pytest.mark.parametrize("seed", range(5))
def test_the_planted_authors_are_found_though_one_text_resembles_nothing_much(seed):
    truth, first, second, scores = planted(seed)
    scores[first == 0] /= 100
    labels = cut_into(4, first, second, scores, 30)
    assert ((labels[:, None] == labels) == (truth[:, None] == truth)).all()


@pytest.mark.parametrize("seed", range(8))
def test_any_number_is_given_exactly_and_verdicts_hold(seed):
    _, first, second, scores = planted(seed)
    kept = np.random.default_rng(seed).random(len(first)) < seed / 20
    for count in (2, 3, 9, 29):
        pairs = first[kept], second[kept], scores[kept]
        labels = cut_into(count, *pairs, 30, same=[(0, 1)], different=[(1, 2)])
        assert len(set(labels)) == count
        assert labels[0] == labels[1] != labels[2]


def test_an_impossible_number_is_refused():
    _, *pairs = planted(0)
    with pytest.raises(UsageError, match="from 1 to 30"):
        cut_into(31, *pairs, 30)
    with pytest.raises(UsageError, match="verdicts keep 2 clusters apart"):
        cut_into(1, *pairs, 30, different=[(0, 1)])
