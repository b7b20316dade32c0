"""Each document's pairs in the order of their scores, and the sums that the rounds need of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.compiled import Array, compiled, compiled_exactly
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.shards import allocate
from authclust.linking.style.kernels import Sparse


@dataclass(frozen=True)
class Ranking:
    """Each document's pairs by falling score, as entries. Ties go to the earlier pair."""

    starts: Ints
    """Where each document's entries start."""
    pairs: Array
    others: Array
    """The other end of each entry's pair."""
    scores: Float32Array

    @classmethod
    def of(cls, first: Ints, second: Ints, scores: Array, size: int = 0) -> Self:
        size = size or int(second.max(initial=0)) + 1
        counts = np.bincount(first, minlength=size) + np.bincount(second, minlength=size)
        starts = np.append(0, np.cumsum(counts))
        entries = [allocate((2 * len(first),), kind) for kind in ("i4", "i4", "f4")]
        _rank(first, second, np.ascontiguousarray(scores, np.float32), starts, *entries)
        return cls(starts, *entries)

    def at_rank(self, rank: int) -> tuple[BoolArray, Ints]:
        """Return which documents have an entry of this rank, from 0, and those entries."""
        found = self.starts[:-1] + rank < self.starts[1:]
        return found, self.starts[:-1][found] + rank

    def among_best(self, count: int) -> BoolArray:
        """Return which pairs are among the `count` best of any document."""
        best = np.zeros(len(self.pairs) // 2, bool)
        for _, entries in self._ranks(count):
            best[self.pairs[entries]] = True
        return best

    def partners(self, count: int) -> Ints:
        """Return a table of each document's best partners, padded with -1."""
        table = np.full((len(self.starts) - 1, count), -1)
        for rank, (found, entries) in enumerate(self._ranks(count)):
            table[found, rank] = self.others[entries]
        return table

    def matrix(self, values: Float32Array, least: float) -> Sparse:
        """Return the symmetric matrix of those of the pairs' `values` that are above `least`."""
        size = 2 * int(np.count_nonzero(values > np.float32(least)))
        matrix = np.zeros_like(self.starts), allocate((size,), "i4"), allocate((size,), "f4")
        _fill(matrix, self.starts, self.pairs, self.others, values, np.float32(least))
        return matrix

    def _ranks(self, count: int) -> Iterator[tuple[BoolArray, Ints]]:
        return map(self.at_rank, range(min(count, np.diff(self.starts).max())))


@compiled_exactly
def _rank(
    first: Array,
    second: Array,
    scores: Array,
    starts: Array,
    pairs: Array,
    others: Array,
    falling: Array,
) -> None:
    filled = starts.copy()
    for pair in range(len(first)):
        for end in (first[pair], second[pair]):
            pairs[filled[end]] = pair
            filled[end] += 1
    bits, keys = scores.view(np.int32), np.empty(np.diff(starts).max(), np.int64)
    for row in range(len(starts) - 1):
        start, own = starts[row], keys[: starts[row + 1] - starts[row]]
        # These numbers fall as the scores rise, and end in the pair.
        for at in range(len(own)):
            pair = pairs[start + at]
            own[at] = np.int64(~(bits[pair] ^ (bits[pair] >> 31 & 0x7FFFFFFF))) << 32 | pair
        own.sort()
        for at in range(len(own)):
            pair = own[at] & 0xFFFFFFFF
            pairs[start + at], falling[start + at] = pair, scores[pair]
            others[start + at] = first[pair] + second[pair] - row


@compiled_exactly
def _fill(
    matrix: Sparse, starts: Array, pairs: Array, others: Array, values: Array, least: np.float32
) -> None:
    (offsets, columns, kept), used = matrix, 0
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            if values[pairs[entry]] > least:
                columns[used], kept[used] = others[entry], values[pairs[entry]]
                used += 1
        offsets[row + 1] = used


@compiled_exactly
def sums_by_end(
    first: Array, second: Array, weights: Array, scores: Array, support: Array, size: int
) -> Floats:
    """Sum over each document's pairs, by their weights: 1, the weight, the score and `support`."""
    sums = np.zeros((size, 3 + support.shape[1]))
    for pair, weight in enumerate(weights):
        for end in (first[pair], second[pair]):
            sums[end, 0] += weight
            sums[end, 1] += weight * weight
            sums[end, 2] += weight * scores[pair]
            for at in range(support.shape[1]):
                sums[end, 3 + at] += weight * support[pair, at]
    return sums


@compiled
def neighbour_products(
    first: Array, second: Array, probabilities: Sparse, scores: Sparse
) -> Float32Array:
    """For symmetric matrices P and S, return P, P·P, P·S and S·P at each pair, as four rows."""
    (p_offsets, p_columns, p_values), (s_offsets, s_columns, s_values) = probabilities, scores
    products = np.zeros((4, len(first)), np.float32)
    own_p, own_s = np.zeros((2, len(p_offsets) - 1), np.float32)
    for pair in range(len(first)):
        row, other = first[pair], second[pair]
        if pair == 0 or row != first[pair - 1]:
            for entry in range(p_offsets[row], p_offsets[row + 1]):
                own_p[p_columns[entry]] = p_values[entry]
            for entry in range(s_offsets[row], s_offsets[row + 1]):
                own_s[s_columns[entry]] = s_values[entry]
        # With unsigned places, Numba checks none for being negative, which is three times as fast.
        mutual = forward = backward = np.float32(0)
        for entry in range(np.uint64(p_offsets[other]), np.uint64(p_offsets[other + 1])):
            mutual += own_p[np.uint32(p_columns[entry])] * p_values[entry]
            backward += own_s[np.uint32(p_columns[entry])] * p_values[entry]
        for entry in range(np.uint64(s_offsets[other]), np.uint64(s_offsets[other + 1])):
            forward += own_p[np.uint32(s_columns[entry])] * s_values[entry]
        products[0, pair], products[1, pair] = own_p[other], mutual
        products[2, pair], products[3, pair] = forward, backward
        if pair + 1 == len(first) or row != first[pair + 1]:
            for entry in range(p_offsets[row], p_offsets[row + 1]):
                own_p[p_columns[entry]] = 0
            for entry in range(s_offsets[row], s_offsets[row + 1]):
                own_s[s_columns[entry]] = 0
    return products


@compiled
def ranks(starts: Array, falling: Array, rows: Array, values: Array) -> Float32Array:
    """Count how many of each row's entries, which are in falling order, are above its value."""
    counts = np.empty(len(rows), np.float32)
    for at, row in enumerate(rows):
        low, high = starts[row], starts[row + 1]
        while low < high:
            middle = (low + high) // 2
            if falling[middle] > values[at]:
                low = middle + 1
            else:
                high = middle
        counts[at] = low - starts[row]
    return counts
