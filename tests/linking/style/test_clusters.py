"""Clusters from probabilities, against plain implementations."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from authclust.linking.style.clusters import cluster, sharpened


def clustered(scores, size, **options):
    return cluster(*np.triu_indices(size, 1), np.asarray(scores, float), size, **options)


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def tree(scores):
    return hierarchy.to_tree(hierarchy.linkage(1 - sharpened(scores), "average"), rd=True)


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
    nodes = tree(scores)[1]
    found = groups(clustered(scores, 30))
    assert 1 < len(found) < 30
    assert found <= {frozenset(node.pre_order()) for node in nodes}


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_is_the_best_that_the_tree_allows(seed):
    scores = noisy(seed)
    chances = squareform(sharpened(scores)) + np.eye(30)

    def worth(members):
        own = sorted(members)
        agreeing = chances[np.ix_(own, own)].sum(axis=1)
        precision, recall = agreeing.mean() / len(own), (agreeing / chances[own].sum(axis=1)).mean()
        return len(own) * 2 * precision * recall / (precision + recall)

    def best(node):
        whole = [frozenset(node.pre_order())]
        apart = whole if node.is_leaf() else best(node.left) + best(node.right)
        return max(apart, whole, key=lambda parts: sum(map(worth, parts)))

    expected = set()
    for part in best(tree(scores)[0]):
        anchored = squareform(scores)[np.ix_(list(part), list(part))].max() >= 0.4
        expected |= {part} if anchored else {frozenset([member]) for member in part}
    assert groups(clustered(scores, 30)) == expected


@pytest.mark.parametrize(("score", "labels"), [(0.2, [0, 1, 2]), (0.8, [0, 0, 2])])
def test_a_lone_pair_joins_if_it_is_likely(score, labels):
    assert clustered([score, 0, 0], 3).tolist() == labels


def test_no_cluster_stands_on_weak_links_alone():
    assert clustered([0.39] * 6, 4).tolist() == [0, 1, 2, 3]
    assert clustered([0.41, *[0.39] * 5], 4).tolist() == [0, 0, 0, 0]


def test_a_shared_subject_makes_no_cluster_unless_a_link_is_sure():
    by_subject, by_habits = np.array([-0.5, 0.2, 0.2]), np.array([-0.3, 0.2, 0.2])
    assert clustered([0.8] * 3, 3, margins=by_subject).tolist() == [0, 1, 2]
    assert clustered([0.8] * 3, 3, margins=by_habits).tolist() == [0, 0, 0]
    assert clustered([0.95, 0.8, 0.8], 3, margins=by_subject).tolist() == [0, 0, 0]


def test_only_the_chosen_documents_are_clustered():
    among = np.array([True, False, True])
    assert clustered([0.9, 0.9, 0.9], 3, among=among).tolist() == [0, 1, 0]
