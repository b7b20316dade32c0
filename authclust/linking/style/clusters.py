"""Turn pair probabilities into clusters by average linkage.

Each branch is cut where its expected BCubed F (Amigó et al. 2009) is highest.
"""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from authclust.linking.pairs import BoolArray, Floats, Ints, pair_ends, pair_key
from authclust.linking.shards import Columns, blockwise, in_blocks, summed

_NEGLIGIBLE = 0.005
_WEAKEST_JOIN = 0.03


class Cut(NamedTuple):
    """How scores are sharpened before a tree is cut. It is fitted for F on held-out corpora.

    Expected F takes the pairs as independent, but errors come together. Unsharpened, many tiny
    probabilities add up and inflate each author's expected number of texts.
    """

    slope: float
    bias: float
    by_prior: float
    """The bias rises by this much with the root of the share of pairs that have one author."""

    def sharpened(self, scores: Floats, prior: float) -> Floats:
        bias = self.bias + self.by_prior * prior**0.5
        return np.asarray(special.expit(self.slope * special.logit(scores) + bias))


class _Joins(NamedTuple):
    """Groups, named by their first documents, that join in one round."""

    kept: Ints
    absorbed: Ints
    worth: Floats
    """Each joined group's expected F, times its size."""


def cluster(
    first: Ints, second: Ints, scores: Floats, size: int, *, among: BoolArray | None = None
) -> Ints:
    """Return, for each of `size` documents, the first of its cluster.

    Only the documents `among` them join. A pair that is not given scores zero.
    """
    share = 1 / (1 + np.bincount(first, scores, size) + np.bincount(second, scores, size))

    def kept(first: Ints, second: Ints, scores: Floats) -> Columns:
        chosen = scores > _NEGLIGIBLE
        if among is not None:
            chosen &= among[first] & among[second]
        first, second, scores = first[chosen], second[chosen], scores[chosen]
        # A pair's worth in recall rides as the imaginary part, so that one column sums both.
        return pair_key(first, second), scores + 1j * scores * (share[first] + share[second])

    pairs = summed(starmap(kept, in_blocks(first, second, scores)))
    return _cut(list(_average_linkage(pairs, share)), share)


def _average_linkage(pairs: Columns, share: Floats) -> Iterator[_Joins]:
    """Each round joins all the groups that are each other's best choice.

    `pairs` are the keys of pairs of groups, and their sums. `share` is one over the number of texts
    that each document's author is expected to have. Only a block of pairs is in memory at once.
    """
    count = len(share)
    sizes, agreement, recall = np.ones(count), np.ones(count), share.copy()
    best, target = np.zeros((2, count), np.int64)

    def good(keys: Ints, values: NDArray[np.complex128]) -> Columns:
        first, second = pair_ends(keys)
        mean = values.real / (sizes[first] * sizes[second])
        own = np.flatnonzero(mean > _WEAKEST_JOIN)
        # Ties go to the earlier pair, so that no group has two best choices.
        lateness = pairs[0].searchsorted(keys[:1]) + own
        rank = (mean[own] * 2**30).astype(np.int64) << 32 | len(pairs[0]) - lateness
        np.maximum.at(best, first[own], rank)
        np.maximum.at(best, second[own], rank)
        return first[own], second[own], values[own], rank

    def mutual(first: Ints, second: Ints, values: NDArray[np.complex128], rank: Ints) -> Columns:
        own = (best[first] == rank) & (best[second] == rank)
        return first[own], second[own], values[own]

    def merged(keys: Ints, values: NDArray[np.complex128]) -> Columns:
        one, other = (target[end] for end in pair_ends(keys))
        first, second = np.minimum(one, other), np.maximum(one, other)
        live = (first >= 0) & (first < second)
        return pair_key(first[live], second[live]), values[live]

    while True:
        best[:] = 0
        kept, absorbed, values = blockwise(mutual, *blockwise(good, *pairs))
        if not len(kept):
            return
        sizes[kept] += sizes[absorbed]
        agreement[kept] += agreement[absorbed] + 2 * values.real
        recall[kept] += recall[absorbed] + values.imag
        yield _Joins(kept, absorbed, _f(agreement[kept] / sizes[kept], recall[kept]))

        # A group with no good partner now will never have one.
        target[:] = np.where(best > 0, np.arange(count), -1)
        target[absorbed] = kept
        pairs = summed(starmap(merged, in_blocks(*pairs)))


def _cut(tree: Sequence[_Joins], share: Floats) -> Ints:
    """The branches that are worth most together.

    Each is judged by its own F. By the whole corpus's, vague scores give one cluster or none.
    """
    best, whole = _f(np.ones(len(share)), share), []
    for kept, absorbed, worth in tree:
        apart = best[kept] + best[absorbed]
        whole.append(worth > apart)
        best[kept] = np.maximum(worth, apart)
    labels, settled = np.arange(len(share)), np.zeros(len(share), bool)
    for (kept, absorbed, _), better in zip(tree[::-1], whole[::-1], strict=True):
        settled[absorbed] = settled[kept] = settled[kept] | better
        labels[absorbed] = np.where(settled[kept], labels[kept], absorbed)
    return labels


def _f(precision: Floats, recall: Floats) -> Floats:
    return 2 * precision * recall / (precision + recall)
