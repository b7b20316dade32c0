"""Dice, Jaccard and cosine similarity, a block of rows at a time.

Every weight is a whole number, so the sums are exact: a similarity is the same from either end
and on any machine, and the ties that β-compact depends on are real ties.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.beta.settings import Similarity, Weighting
from authclust.linking.counts import Counts, GrowingCounts, Matrix
from authclust.linking.ngrams import Hashes
from authclust.linking.pairs import Floats, Ints

_IDF_STEPS = 1024

# Measured costs, in dense multiply-adds: of a sparse one, and of making one cell dense.
_SPARSE_COST = 150
_CELL_COST = 100


def similarity(measure: Similarity, products: Floats, rows: Floats, columns: Floats) -> Floats:
    """From the dot products and both sides' squared lengths. An empty bag is like nothing."""
    if measure == "cosine":
        divisor = np.sqrt(rows[:, None] * columns)
    elif measure == "dice":
        divisor = (rows / 2)[:, None] + columns / 2
    else:
        divisor = rows[:, None] + columns - products
    # A divisor under a half is 0, and then so is the product.
    return np.divide(products, np.maximum(divisor, 0.5, out=divisor), out=divisor)


def squared_lengths(counts: Counts, corpus: Counts, weighting: Weighting) -> Floats:
    if weighting == "binary":
        return np.bincount(counts.matrix.indices, minlength=counts.documents).astype(np.float64)
    weighted = _weighted(counts.matrix, _weights(counts.terms, corpus, weighting))
    lengths = np.bincount(weighted.indices, weighted.data**2, minlength=counts.documents)
    return lengths.astype(np.float64)


def dot_products(counts: Counts, rows: Ints, corpus: Counts, weighting: Weighting) -> Floats:
    """Return the dot products of `rows` of a few documents with all of them, as (n_rows, n)."""
    weighted = _weighted(counts.matrix, _weights(counts.terms, corpus, weighting))
    return np.asarray((weighted[:, rows].T @ weighted).toarray(), np.float64)


class Products:
    """The dot products of some documents with all: widespread terms dense, rare ones sparse."""

    def __init__(self, counts: GrowingCounts, rows: Ints, weighting: Weighting) -> None:
        own = counts.select(rows)
        parts = [part for part in (counts.base, counts.added) if part.documents]
        documents = sum(part.documents for part in parts)
        spread = counts.base.spread(own.terms) + counts.added.spread(own.terms)
        work = _SPARSE_COST * own.spread(own.terms) * spread
        dense = work > (len(rows) + _CELL_COST) * documents
        common, rare = own.terms[dense], own.terms[~dense]
        by_common, by_rare = (_weights(terms, counts.base, weighting) for terms in (common, rare))
        self._common = [part.over(common).toarray() * by_common[:, None] for part in parts]
        self._rare = [_weighted(part.over(rare), by_rare) for part in parts]
        self._own_common = own.over(common).toarray()
        self._by_common = by_common
        self._own_rare = _weighted(own.over(rare), by_rare).T.tocsr()

    def __call__(self, block: slice) -> Floats:
        common, rare = self._own_common[:, block].T * self._by_common, self._own_rare[block]
        parts = [
            common @ all_common + (rare @ all_rare).toarray()
            for all_common, all_rare in zip(self._common, self._rare, strict=True)
        ]
        return np.concatenate(parts, axis=1, dtype=np.float64)


def _weights(terms: Hashes, corpus: Counts, weighting: Weighting) -> NDArray[Any]:
    if weighting != "tf-idf":
        # Single precision is exact up to 16 million shared terms, and twice as fast.
        return np.ones(len(terms), np.float32 if weighting == "binary" else np.float64)
    idf = 1 + np.log((1 + corpus.documents) / (1 + corpus.spread(terms)))
    return np.asarray(np.rint(idf * _IDF_STEPS))


def _weighted(counts: Matrix, weights: NDArray[Any]) -> Matrix:
    values = np.repeat(weights, np.diff(counts.indptr))
    values *= counts.data
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
