"""Documents as weighted n-grams in every view, and the cosines between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.families import FAMILIES

# So few rows of products stay in the processor's cache.
_ROWS = 32


@dataclass(frozen=True)
class Layout:
    """Where each view's columns start, in the dense matrix and in the sparse one."""

    dense: Ints
    rare: Ints
    """Twice through the views: the corpus's own n-grams, then slots for those it never saw."""


@dataclass(frozen=True)
class Vectors:
    """One row a document, one byte a weight. Frequent n-grams are dense and rare ones sparse,
    which is the fastest way to multiply each."""

    dense: Int8Array
    offsets: Ints
    columns: NDArray[np.int32]
    weights: Int8Array
    scales: Float32Array
    """For each document and view, one over the vector's norm."""
    lengths: Float32Array
    """In words."""

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Ints) -> Self:
        starts, sizes = self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows]
        offsets = np.append(0, np.cumsum(sizes))
        entries: slice | Ints
        if len(rows) and (np.diff(rows) == 1).all():
            entries = slice(starts[0], starts[0] + offsets[-1])
        else:
            entries = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
        rare = offsets, self.columns[entries], self.weights[entries]
        return type(self)(self.dense[rows], *rare, self.scales[rows], self.lengths[rows])

    @classmethod
    def join(cls, parts: Iterable["Vectors"], *, rows: int, entries: int, width: int) -> Self:
        """Stack parts as they come, so that they are never all held beside the result."""
        dense, scales = (
            np.empty((rows, width), np.int8),
            np.empty((rows, len(FAMILIES)), np.float32),
        )
        columns, weights = np.empty(entries, np.int32), np.empty(entries, np.int8)
        offsets, lengths = np.zeros(rows + 1, np.int64), np.empty(rows, np.float32)
        row = 0
        for part in parts:
            block, start = slice(row, row + len(part)), offsets[row]
            dense[block], scales[block], lengths[block] = part.dense, part.scales, part.lengths
            columns[start : start + len(part.columns)] = part.columns
            weights[start : start + len(part.columns)] = part.weights
            offsets[1:][block] = start + part.offsets[1:]
            row = block.stop
        return cls(dense, offsets, columns[: offsets[-1]], weights[: offsets[-1]], scales, lengths)


@dataclass(frozen=True)
class CosineIndex:
    """Some documents, made ready to be compared with many others."""

    vectors: Vectors
    layout: Layout

    def cosines(self, others: Vectors) -> Float32Array:
        """Similarities by view, other document and own document."""
        own = self.vectors
        # NumPy halves the work of a matrix times its own transpose.
        dense = self._dense if others is own else others.dense.astype(np.float32)
        result = np.empty((len(FAMILIES), len(others), len(own)), np.float32)
        for family, (start, end) in enumerate(pairwise(self.layout.dense)):
            np.matmul(dense[:, start:end], self._dense[:, start:end].T, out=result[family])
        scales = np.ascontiguousarray(own.scales.T)[:, None]
        for start in range(0, len(others), _ROWS):
            rows = result[:, start : start + _ROWS]
            rows += self._rare_products(others, start).transpose(1, 0, 2)
            rows *= others.scales[start : start + _ROWS].T[:, :, None]
            rows *= scales
        return result

    def _rare_products(self, others: Vectors, start: int) -> Float32Array:
        """Gathers postings and lets `toarray` add them up: thrice as fast as a sparse product."""
        offsets = others.offsets[start : start + _ROWS + 1]
        entries = slice(offsets[0], offsets[-1])
        found = self._postings[others.columns[entries]]
        found.data *= np.repeat(others.weights[entries].astype(np.float32), np.diff(found.indptr))
        rows = (found.data, found.indices, found.indptr[offsets - offsets[0]])
        sums: Float32Array = sparse.csr_array(
            rows, shape=(len(offsets) - 1, found.shape[1])
        ).toarray()
        return sums.reshape(len(sums), len(FAMILIES), -1)

    @cached_property
    def _dense(self) -> Float32Array:
        return self.vectors.dense.astype(np.float32)

    @cached_property
    def _postings(self) -> Any:
        """Each rare n-gram's holders, with a range of columns a view: one product serves all."""
        own, size = self.vectors, len(self.vectors)
        postings = sparse.csr_array(
            (own.weights.astype(np.float32), own.columns, own.offsets.astype(np.int32)),
            shape=(size, int(self.layout.rare[-1])),
        ).tocsc()
        for part, (start, end) in enumerate(pairwise(postings.indptr[self.layout.rare])):
            postings.indices[start:end] += part % len(FAMILIES) * size
        return sparse.csr_array(
            (postings.data, postings.indices, postings.indptr),
            shape=(postings.shape[1], size * len(FAMILIES)),
        )
