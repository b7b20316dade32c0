"""Clusters from probabilities, against plain implementations."""

import numpy as np
import pytest
from scipy.cluster import hierarchy

from authclust.linking.style.clusters import cluster


def clustered(scores, size, **options):
    return cluster(*np.triu_indices(size, 1), np.asarray(scores, float), size, **options).labels


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def noisy(seed, size=30):
    random = np.random.default_rng(seed)
    authors, (first, second) = random.integers(8, size=size), np.triu_indices(size, 1)
    same = authors[first] == authors[second]
    return np.where(same, random.uniform(0.1, 1, len(same)), random.uniform(0.01, 0.3, len(same)))


@pytest.mark.parametrize("seed", range(5))
def test_certainty_gives_the_authors(seed):
    authors, (first, second) = (
        np.random.default_rng(seed).integers(12, size=30),
        np.triu_indices(30, 1),
    )
    assert groups(clustered(authors[first] == authors[second], 30)) == groups(authors)


@pytest.mark.parametrize("seed", range(10))
def test_each_cluster_is_a_branch_of_average_linkage(seed):
    scores = noisy(seed)
    nodes = hierarchy.to_tree(hierarchy.linkage(1 - scores, "average"), rd=True)[1]
    found = groups(clustered(scores, 30))
    assert 1 < len(found) < 30
    assert found <= {frozenset(node.pre_order()) for node in nodes}


@pytest.mark.parametrize("seed", range(5))
def test_the_more_recall_is_worth_the_larger_the_clusters(seed):
    fine, coarse = (groups(clustered(noisy(seed), 30, balance=worth)) for worth in (0.5, 8))
    assert len(coarse) < len(fine)
    assert all(any(small <= large for large in coarse) for small in fine)


@pytest.mark.parametrize(("score", "labels"), [(0.2, [0, 1, 2]), (0.8, [0, 0, 2])])
def test_a_lone_pair_joins_if_it_is_likely(score, labels):
    assert clustered([score, 0, 0], 3).tolist() == labels


def test_only_the_chosen_documents_are_clustered():
    among = np.array([True, False, True])
    assert clustered([0.9, 0.9, 0.9], 3, among=among).tolist() == [0, 1, 0]
