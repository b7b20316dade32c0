"""Turn pair probabilities into clusters by average linkage.

Each branch is cut where its expected BCubed F (Amigó et al. 2009) is highest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from authclust.core.records import SURE
from authclust.linking.pairs import BoolArray, Floats, Ints

_NEGLIGIBLE = 0.005
_WEAKEST_JOIN = 0.03
_LEAST_BEST_LINK = 0.4
"""No cluster stands on weaker links alone: among strangers, many faint ones can add up."""


class _Joins(NamedTuple):
    """Groups, named by their first documents, that join in one round."""

    kept: Ints
    absorbed: Ints
    worth: Floats
    """Each joined group's expected F, times its size."""


def cluster(
    first: Ints,
    second: Ints,
    scores: Floats,
    size: int,
    *,
    shown: Floats | None = None,
    margins: Floats | None = None,
    among: BoolArray | None = None,
) -> Ints:
    """Return, for each of `size` documents, the first of its cluster.

    Only the documents `among` them join. A pair that is not given scores zero. `shown` are
    the scores that users see, if those are more cautious. A cluster needs one of 0.4 or more.
    Unless it has a sure link, its pairs' `margins` must not sum to less than zero, since its
    texts then share a subject more than any habits: see `features.habit_margins`.
    """
    shown = scores if shown is None else shown
    scores = sharpened(scores)
    share = 1 / (1 + np.bincount(first, scores, size) + np.bincount(second, scores, size))
    kept = scores > _NEGLIGIBLE
    if among is not None:
        kept &= among[first] & among[second]
    labels = _cut(list(_average_linkage(first[kept], second[kept], scores[kept], share)), share)
    inside = np.flatnonzero(labels[first] == labels[second])

    def total(values: Floats | BoolArray) -> Floats:
        return np.bincount(labels[first[inside]], values[inside], size).astype(float)

    stands = total(shown >= _LEAST_BEST_LINK) > 0
    if margins is not None:
        stands &= (total(margins) >= 0) | (total(shown >= SURE) > 0)
    return np.where(stands[labels], labels, np.arange(size))


def sharpened(scores: Floats) -> Floats:
    """Rescale probabilities as sigmoid(1.5 · logit(p) + 0.7), which leaves 0.2 unchanged.

    Otherwise many tiny probabilities add up, inflate each author's expected number of texts, and
    bias the expected BCubed recall.
    """
    result: Floats = special.expit(1.5 * special.logit(scores) + 0.7)
    return result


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
