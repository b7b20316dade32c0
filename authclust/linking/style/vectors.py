"""Documents as weighted n-grams and an embedding, and the cosines between them.

Two documents have one cosine for each feature family, and a last one for the encoder.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.shards import Columns
from authclust.linking.style import kernels
from authclust.linking.style.families import FAMILIES

ENCODER = len(FAMILIES)
"""The place of the encoder's cosine."""
FIRST_DELTA = sum(bool(family.idf_power) for family in FAMILIES)
"""The families before this one have no negative weight, and most of their weights are zero."""


@dataclass(frozen=True)
class Layout:
    """Where each family's columns start, in the dense matrix and in the sparse one."""

    dense: Ints
    """The embedding follows the last family."""
    rare: Ints
    """Twice through the families: the corpus's own n-grams, then slots for those it never saw."""


@dataclass(frozen=True)
class Vectors:
    """One row for each document, and one byte for each weight.

    Frequent n-grams are dense and rare ones are in CSR form, the fastest way to multiply each.
    """

    dense: Int8Array
    offsets: Ints
    columns: NDArray[np.int32]
    weights: Int8Array
    scales: Float32Array
    """One over each vector's norm, of shape (n_documents, n_families + 1)."""
    lengths: Float32Array
    """In words."""
    coverage: Float32Array
    """The share of a text's n-grams that the encoder knows."""

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Ints | slice) -> Self:
        """A slice, which must have both its ends, copies no weights."""
        if isinstance(rows, slice):
            entries = slice(self.offsets[rows.start], self.offsets[rows.stop])
            offsets = self.offsets[rows.start : rows.stop + 1] - entries.start
            rare = offsets, self.columns[entries], self.weights[entries]
        else:
            starts, stops = self.offsets[rows], self.offsets[rows + 1]
            runs = [slice(0), *map(slice, starts.tolist(), stops.tolist())]
            columns, weights = (np.concatenate([own[run] for run in runs]) for own in self.rare[1:])
            rare = np.append(0, np.cumsum(stops - starts)), columns, weights
        by_row = self.scales[rows], self.lengths[rows], self.coverage[rows]
        return type(self)(self.dense[rows], *rare, *by_row)

    def as_shard(self) -> Columns:
        """Return arrays that can be appended to those of other rows. `of` undoes this."""
        dense, offsets, *rest = vars(self).values()
        return dense, np.diff(offsets), *rest

    @classmethod
    def of(cls, columns: Columns) -> Self:
        dense, sizes, *rest = columns
        return cls(dense, np.append(0, np.cumsum(sizes)), *rest)

    @property
    def rare(self) -> kernels.Sparse:
        return self.offsets, self.columns, self.weights

    def embeddings(self, rows: Ints, layout: Layout) -> Float32Array:
        """Return the encoder's unit vectors, of shape (n_rows, n_dimensions)."""
        return np.asarray(
            self.dense[rows, layout.dense[ENCODER] :] * self.scales[rows, ENCODER, None]
        )

    def pair_cosines(self, first: Ints, other: Self, second: Ints, layout: Layout) -> Float32Array:
        """Return the cosines of its rows with `other`'s, of shape (n_families + 1, n_pairs)."""
        products = kernels.dense_products(first, self.dense, second, other.dense, layout.dense)
        kernels.add_sparse_products(
            products[:ENCODER], first, self.rare, second, other.rare, layout.rare
        )
        cosines: Float32Array = products * self.scales[first].T * other.scales[second].T
        return cosines


class CosineIndex:
    """An inverted index of some documents, for comparing each of them with many others."""

    def __init__(self, vectors: Vectors, layout: Layout) -> None:
        self.vectors, self._layout = vectors, layout
        self._by_column = np.ascontiguousarray(vectors.dense.T)
        postings = sparse.csr_array(
            (vectors.weights, vectors.columns, vectors.offsets.astype(np.int32)),
            shape=(len(vectors), int(layout.rare[-1])),
        ).tocsc()
        for part, (start, end) in enumerate(pairwise(postings.indptr[layout.rare])):
            postings.indices[start:end] += part % len(FAMILIES) * len(vectors)
        self._postings = postings.indptr, postings.indices, postings.data

    def cosines(self, others: Vectors) -> Float32Array:
        """Return the cosines, of shape (n_families + 1, n_others, n_indexed)."""
        result = np.empty((ENCODER + 1, len(others), len(self.vectors)), np.float32)
        bounds, table = self._layout.dense, self._by_column
        weighted = bounds[: FIRST_DELTA + 1]
        kernels.skipping_products(result, others.dense, table.view(np.uint8), weighted)
        for family in range(FIRST_DELTA, ENCODER + 1):
            own = slice(*bounds[family : family + 2])
            one, other = others.dense[:, own].astype("f4"), table[own].astype("f4")
            np.matmul(one, other, out=result[family])
        scales = np.ascontiguousarray(self.vectors.scales.T)
        kernels.finish_cosines(result, others.rare, others.scales, self._postings, scales)
        return result
