"""Cosine Delta, the stylometrist's usual distance, and a bootstrap consensus of its trees.

It needs no fitted model, so the plots that use it are a second opinion beside the linking methods.
See Smith and Aldridge (2011) and Evert et al. (2017) for the distance, and Felsenstein (1985) for
the bootstrap.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from authclust.linking.delta.frequencies import WORDS as WORDS
from authclust.linking.delta.frequencies import commonest, frequencies, moments, tokens_of, units
from authclust.linking.pairs import Float32Array, Floats

ROUNDS = 100
"""The number of bootstrap samples."""
SUPPORTED = 0.5
"""A consensus keeps the branches whose support is over this."""


@dataclass(frozen=True)
class Tree:
    """A text, or a branch with its subtrees."""

    leaves: tuple[int, ...]
    """The positions of the texts under it, in the order in which they are drawn."""
    children: tuple["Tree", ...] = ()
    height: float = 0
    support: float | None = None
    """In a consensus, how steady this branch is, from 0 to 1."""


def z_scores(texts: Sequence[str], words: int = WORDS) -> Floats:
    """The standardised relative frequencies of the commonest words and marks, as (texts, words)."""
    counts = [*map(tokens_of, texts)]
    table = frequencies(counts, commonest(counts, words))
    means, deviations = moments(table)
    return np.asarray((table - means) / deviations)


def distances(scores: Floats) -> Floats:
    """One minus the cosine of each pair of rows."""
    rows = units(scores)
    found: Floats = np.maximum(1 - rows @ rows.T, 0)
    np.fill_diagonal(found, 0)
    return found


def dendrogram(matrix: Floats) -> Tree:
    """Average linkage: a branch's height is the mean distance between its two sides."""
    trees = [Tree((leaf,)) for leaf in range(len(matrix))]
    for one, other, height, _ in _linkage(matrix):
        sides = trees[int(one)], trees[int(other)]
        trees.append(Tree(sides[0].leaves + sides[1].leaves, sides, float(height)))
    return trees[-1]


def consensus(scores: Floats, rounds: int = ROUNDS) -> Tree:
    """The average of many trees, each from a resample of the words, less its unsteady branches.

    The trees' heights are averaged (Lapointe and Cucumel 1997). Among many texts no large branch
    recurs exactly, so a branch's support is its transfer bootstrap expectation (Lemoine et al.
    2018): it is 1 if every tree has the branch, and falls with the share of its texts that would
    have to move to make it. For a branch of two, that is the share of the trees that have it.
    """
    random, (size, words) = np.random.default_rng(0), scores.shape
    samples = (scores[:, random.integers(words, size=words)] for _ in range(rounds))
    resampled = [_linkage(distances(sample)) for sample in samples]
    heights = np.zeros(size * (size - 1) // 2)
    for merges in resampled:
        heights += hierarchy.cophenet(merges)
    average = _linkage(squareform(heights / rounds))
    own = _members(average)[size:]
    smaller, moves = np.minimum(own.sum(axis=1), size - own.sum(axis=1)), np.zeros(size - 1)
    for other in map(_members, resampled):
        differing = own.sum(axis=1)[:, None] + other.sum(axis=1) - 2 * own @ other.T
        moves += np.minimum(differing, size - differing).min(axis=1)
    support = np.where(smaller > 1, 1 - moves / rounds / np.maximum(smaller - 1, 1), 0)

    # A branch that is dropped hands its subtrees to the branch above it.
    subtrees: list[tuple[Tree, ...]] = [(Tree((leaf,)),) for leaf in range(size)]
    for row, (one, other, *_) in enumerate(average):
        children = subtrees[int(one)] + subtrees[int(other)]
        leaves = tuple(leaf for child in children for leaf in child.leaves)
        branch = Tree(leaves, children, 1 + max(c.height for c in children), float(support[row]))
        subtrees.append((branch,) if support[row] > SUPPORTED or row == size - 2 else children)
    return subtrees[-1][0]


def _members(merges: Floats) -> Float32Array:
    """A row of zeros and ones for each text and then for each branch: which texts it holds."""
    size = len(merges) + 1
    members = np.eye(2 * size - 1, size, dtype=np.float32)
    for row, (one, other) in enumerate(merges[:, :2].astype(int), size):
        members[row] = members[one] + members[other]
    return members


def _linkage(matrix: Floats) -> Floats:
    merges: Floats = hierarchy.linkage(squareform(matrix, checks=False), "average")
    return merges
