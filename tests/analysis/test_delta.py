"""Cosine Delta and its trees."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_distances
from sklearn.preprocessing import scale

from authclust.analysis import delta
from tests.corpora import written


def branches(tree):
    return [b for child in tree.children if child.children for b in (child, *branches(child))]


def test_the_distance_is_the_cosine_of_standardised_frequencies():
    texts = ["The cat, the dog.", "the cat cat", "A dog, a dog, the end", "猫 the"]
    # `the` is in every text, and `,`, `cat` and `dog` are in two.
    counts = np.array([[2, 1, 1, 1], [1, 0, 2, 0], [1, 2, 0, 2], [1, 0, 0, 0]])
    expected = cosine_distances(scale(counts / [[6], [3], [8], [2]]))
    assert delta.distances(delta.z_scores(texts, 4)) == pytest.approx(expected)


def test_a_consensus_finds_real_authors():
    tree = delta.consensus(delta.z_scores([written(n % 4, n, 400) for n in range(20)]))
    steady = {frozenset(branch.leaves) for branch in branches(tree) if branch.support > 0.95}
    assert sorted(tree.leaves) == list(range(20))
    assert steady >= {frozenset(range(author, 20, 4)) for author in range(4)}


@pytest.mark.parametrize("seed", range(3))
def test_a_consensus_finds_no_large_branch_in_noise(seed):
    tree = delta.consensus(scale(np.random.default_rng(seed).normal(size=(40, 300))))
    assert [b for b in branches(tree) if b.support > 0.7 and 2 < len(b.leaves) < 38] == []
