"""Clusters from probabilities, against plain implementations."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from authclust.linking.style.clusters import Cut, cluster


def clustered(scores, size, **options):
    return cluster(*np.triu_indices(size, 1), np.asarray(scores, float), size, **options)


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def tree(scores):
    return hierarchy.to_tree(hierarchy.linkage(1 - scores, "average"), rd=True)


def noisy(seed, size=30):
    random = np.random.default_rng(seed)
    authors, (first, second) = random.integers(8, size=size), np.triu_indices(size, 1)
    same = authors[first] == authors[second]
    scores = np.where(same, random.uniform(0.1, 1, len(same)), random.uniform(0.01, 0.3, len(same)))
    return Cut(1.5, 0.7, 0).sharpened(scores, 0)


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
    nodes = tree(scores)[1]
    found = groups(clustered(scores, 30))
    assert 1 < len(found) < 30
    assert found <= {frozenset(node.pre_order()) for node in nodes}


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_is_the_best_that_the_tree_allows(seed):
    scores = noisy(seed)
    chances = squareform(scores) + np.eye(30)

    def worth(members):
        own = sorted(members)
        agreeing = chances[np.ix_(own, own)].sum(axis=1)
        precision, recall = agreeing.mean() / len(own), (agreeing / chances[own].sum(axis=1)).mean()
        return len(own) * 2 * precision * recall / (precision + recall)

    def best(node):
        whole = [frozenset(node.pre_order())]
        apart = whole if node.is_leaf() else best(node.left) + best(node.right)
        return max(apart, whole, key=lambda parts: sum(map(worth, parts)))

    assert groups(clustered(scores, 30)) == set(best(tree(scores)[0]))


@pytest.mark.parametrize(("score", "labels"), [(0.2, [0, 1, 2]), (0.8, [0, 0, 2])])
def test_a_lone_pair_joins_if_it_is_likely(score, labels):
    assert clustered([score, 0, 0], 3).tolist() == labels


def test_sharpening_keeps_the_order_and_follows_the_prior():
    cut, scores = Cut(2, 0, 1), np.array([0, 0.1, 0.5, 0.9])
    assert cut.sharpened(scores, 0) == pytest.approx([0, 1 / 82, 0.5, 81 / 82])
    assert (cut.sharpened(scores, 0.25)[1:] > cut.sharpened(scores, 0)[1:]).all()


def test_only_the_chosen_documents_are_clustered():
    among = np.array([True, False, True])
    assert clustered([0.9, 0.9, 0.9], 3, among=among).tolist() == [0, 1, 0]
