"""Dice, Jaccard and cosine similarity, a block of rows at a time.

Every weight is a whole number, so the sums are exact: a similarity is the same from either end
and on any machine, and the ties that β-compact depends on are real ties.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.beta.settings import Similarity, Weighting
from authclust.linking.compiled import compiled_exactly
from authclust.linking.counts import GrowingCounts, Matrix, TermCounts
from authclust.linking.ngrams import Hashes
from authclust.linking.pairs import Floats, Ints

_IDF_STEPS = 1024

# Measured costs, in dense multiply-adds: of a sparse one, and of making one cell dense.
_SPARSE_COST = 150
_CELL_COST = 100
# A sparse multiply-add costs as much as comparing this many terms as bits.
_SPARSE_BIT_COST = 250
_COLUMNS_IN_CACHE = 512


def similarity(measure: Similarity, products: Floats, rows: Floats, columns: Floats) -> Floats:
    """Turn dot products and both sides' squared lengths into similarities; 0 for an empty bag."""
    if measure == "cosine":
        divisor = np.sqrt(rows[:, None] * columns)
    elif measure == "dice":
        divisor = (rows / 2)[:, None] + columns / 2
    else:
        divisor = rows[:, None] + columns - products
    # A divisor under a half is 0, and then so is the product.
    return np.divide(products, np.maximum(divisor, 0.5, out=divisor), out=divisor)


def squared_lengths(counts: TermCounts, corpus: TermCounts, weighting: Weighting) -> Floats:
    if weighting == "binary":
        return np.bincount(counts.matrix.indices, minlength=counts.documents).astype(np.float64)
    weighted = _weighted(counts.matrix, _weights(counts.terms, corpus, weighting))
    lengths = np.bincount(weighted.indices, weighted.data**2, minlength=counts.documents)
    return lengths.astype(np.float64)


def dot_products(
    counts: TermCounts, rows: Ints, corpus: TermCounts, weighting: Weighting
) -> Floats:
    """Return the dot products of `rows` of a few documents with all of them, as (n_rows, n)."""
    weighted = _weighted(counts.matrix, _weights(counts.terms, corpus, weighting))
    return np.asarray((weighted[:, rows].T @ weighted).toarray(), np.float64)


class Products:
    """The dot products of some documents with all.

    Widespread terms are dense: as bits with binary weighting, and otherwise as a matrix to
    multiply. Each other term adds to the products of just the documents that have it.
    """

    def __init__(self, counts: GrowingCounts, rows: Ints, weighting: Weighting) -> None:
        own, self._binary = counts.select(rows), weighting == "binary"
        parts = [part for part in (counts.base, counts.added) if part.documents]
        documents = sum(part.documents for part in parts)
        document_frequency = counts.base.document_frequency(
            own.terms
        ) + counts.added.document_frequency(own.terms)
        work = (
            (_SPARSE_BIT_COST if self._binary else _SPARSE_COST)
            * own.document_frequency(own.terms)
            * document_frequency
        )
        dense = work > (len(rows) + _CELL_COST) * documents
        common, rare = own.terms[dense], own.terms[~dense]
        by_common, by_rare = (_weights(terms, counts.base, weighting) for terms in (common, rare))

        def densely(part: TermCounts) -> NDArray[Any]:
            matrix = part.over(common)
            if self._binary:
                return _as_bits(*_indices(matrix), part.documents)
            return np.asarray(matrix.toarray() * by_common[:, None])

        self._own = densely(own), _weighted(own.over(rare), by_rare).T.tocsr()
        self._parts = [(densely(part), _weighted(part.over(rare), by_rare)) for part in parts]

    def __call__(self, block: slice) -> Floats:
        """Return the products of a block of the rows, of shape (n_block, n_documents)."""
        common, rare = np.ascontiguousarray(self._own[0][:, block].T), self._own[1][block]
        found = []
        for all_common, all_rare in self._parts:
            products = _shared_bits(common, all_common) if self._binary else common @ all_common
            _add_sparse(products, *_indices(rare), rare.data, *_indices(all_rare), all_rare.data)
            found.append(products)
        return np.concatenate(found, axis=1, dtype=np.float64)


def _indices(matrix: Matrix) -> tuple[NDArray[Any], NDArray[Any]]:
    # The cache gives read-only arrays, for which Numba would compile each kernel again.
    return np.require(matrix.indptr, requirements="W"), np.require(matrix.indices, requirements="W")


@compiled_exactly
def _as_bits(starts: NDArray[Any], holders: NDArray[Any], documents: int) -> NDArray[np.uint64]:
    """Pack 64 terms into each word, in an array of shape (n_words, n_documents)."""
    bits = np.zeros(((len(starts) + 62) // 64, documents), np.uint64)
    for term in range(len(starts) - 1):
        for at in range(starts[term], starts[term + 1]):
            bits[term // 64, holders[at]] |= np.uint64(1) << np.uint64(term % 64)
    return bits


@compiled_exactly
def _shared_bits(own: NDArray[np.uint64], others: NDArray[np.uint64]) -> NDArray[np.float32]:
    """Count the bits that each row of `own` has in common with each column of `others`."""
    shared = np.empty((len(own), others.shape[1]), np.float32)
    for start in range(0, others.shape[1], _COLUMNS_IN_CACHE):
        stop = min(start + _COLUMNS_IN_CACHE, others.shape[1])
        sums = np.empty(stop - start, np.uint64)
        for row in range(len(own)):
            sums[:] = 0
            for word in range(len(others)):
                mine, theirs = own[row, word], others[word, start:stop]
                for at in range(len(sums)):
                    sums[at] += _popcount(mine & theirs[at])  # type: ignore[call-arg]
            for at in range(len(sums)):
                shared[row, start + at] = np.int32(sums[at])
    return shared


@intrinsic
def _popcount(_context: Any, word: Any) -> Any:
    """Give Numba the processor's instruction that counts the set bits of a word."""
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@compiled_exactly
def _add_sparse(
    products: NDArray[Any],
    own_starts: NDArray[Any],
    own_terms: NDArray[Any],
    own_weights: NDArray[Any],
    starts: NDArray[Any],
    holders: NDArray[Any],
    weights: NDArray[Any],
) -> None:
    """Add the product of two CSR matrices, documents × terms and terms × documents, in place."""
    for row in range(len(products)):
        sums = products[row]
        for entry in range(own_starts[row], own_starts[row + 1]):
            term, weight = own_terms[entry], own_weights[entry]
            for at in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
                sums[np.uint32(holders[at])] += weight * weights[at]


def _weights(terms: Hashes, corpus: TermCounts, weighting: Weighting) -> NDArray[Any]:
    if weighting != "tf-idf":
        # Single precision is exact up to 16 million shared terms, and twice as fast.
        return np.ones(len(terms), np.float32 if weighting == "binary" else np.float64)
    idf = 1 + np.log((1 + corpus.documents) / (1 + corpus.document_frequency(terms)))
    return np.asarray(np.rint(idf * _IDF_STEPS))


def _weighted(counts: Matrix, weights: NDArray[Any]) -> Matrix:
    values = np.repeat(weights, np.diff(counts.indptr))
    values *= counts.data
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
