"""Turn pair probabilities into clusters by average linkage.

Each branch is cut where its expected BCubed F (Amigó et al. 2009) is highest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from authclust.linking.pairs import BoolArray, Floats, Ints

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
    kept = scores > _NEGLIGIBLE
    if among is not None:
        kept &= among[first] & among[second]
    return _cut(list(_average_linkage(first[kept], second[kept], scores[kept], share)), share)


def _average_linkage(first: Ints, second: Ints, scores: Floats, share: Floats) -> Iterator[_Joins]:
    """Each round joins all the groups that are each other's best choice.

    `share` is one over the number of texts that each document's author is expected to have.
    """
    count = len(share)
    sizes, agreement, recall = np.ones(count), np.ones(count), share.copy()
    # A pair's worth in recall rides as the imaginary part, so that one matrix sums both.
    values = scores + 1j * scores * (share[first] + share[second])
    while True:
        pairs = sparse.csr_array((values, (first, second)), shape=(count, count)).tocoo()
        first, second, values = pairs.row.astype(np.int64), pairs.col.astype(np.int64), pairs.data
        mean = values.real / (sizes[first] * sizes[second])
        good = np.flatnonzero(mean > _WEAKEST_JOIN)
        if not len(good):
            return
        # Ties go to the earlier pair, so that no group has two best choices.
        rank = (mean[good] * 2**30).astype(np.int64) << 32 | len(mean) - good
        best = np.zeros(count, np.int64)
        np.maximum.at(best, first[good], rank)
        np.maximum.at(best, second[good], rank)
        mutual = good[(best[first[good]] == rank) & (best[second[good]] == rank)]
        kept, absorbed = first[mutual], second[mutual]
        sizes[kept] += sizes[absorbed]
        agreement[kept] += agreement[absorbed] + 2 * values[mutual].real
        recall[kept] += recall[absorbed] + values[mutual].imag
        yield _Joins(kept, absorbed, _f(agreement[kept] / sizes[kept], recall[kept]))

        # A group with no good partner now will never have one.
        target = np.where(best > 0, np.arange(count), -1)
        target[absorbed] = kept
        one, other = target[first], target[second]
        first, second = np.minimum(one, other), np.maximum(one, other)
        live = (first >= 0) & (first < second)
        first, second, values = first[live], second[live], values[live]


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
