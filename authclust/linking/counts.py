"""How often each term occurs in each document, indexed by term."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.ngrams import Hashes

Matrix: TypeAlias = "sparse.csr_array[Any, tuple[int, int]]"
Tally = tuple[Hashes, NDArray[Any]]
"""One document's distinct terms, and their counts."""

_DOCUMENTS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Counts:
    terms: Hashes
    """Distinct and ascending."""
    matrix: Matrix
    """A row a term and a column a document, in the narrowest type that holds the counts."""

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> Self:
        hashes, counts = [], []
        for terms, times in tallies:
            hashes.append(terms)
            counts.append(times.astype(np.min_scalar_type(times.max(initial=0))))
        known = np.zeros(0, np.uint64)
        for start in range(0, len(hashes), _DOCUMENTS_AT_ONCE):
            known = _union(known, *hashes[start : start + _DOCUMENTS_AT_ONCE])
        starts = np.cumsum([0, *map(len, hashes)])
        starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
        rows = np.empty(starts[-1], starts.dtype)
        for start, terms in zip(starts, hashes, strict=False):
            rows[start : start + len(terms)] = np.searchsorted(known, terms)
        values = np.concatenate([np.zeros(0, np.uint8), *counts])
        shape = (len(known), len(hashes))
        del hashes, counts
        return cls(known, sparse.csc_array((values, rows, starts), shape=shape).tocsr())

    @property
    def documents(self) -> int:
        return self.matrix.shape[1]

    def spread(self, terms: Hashes) -> NDArray[np.int64]:
        """In how many documents each of these terms occurs."""
        found, rows = self._find(terms)
        spread = np.zeros(len(terms), np.int64)
        spread[found] = self.matrix.indptr[rows + 1] - self.matrix.indptr[rows]
        return spread

    def over(self, terms: Hashes) -> Matrix:
        """A row for each of these terms; an unknown term's is empty."""
        if terms is self.terms:
            return self.matrix
        found, rows = self._find(terms)
        whole = np.array_equal(terms[found], self.terms)
        known = self.matrix if whole else self.matrix[rows]
        starts = known.indptr[np.concatenate([[0], np.cumsum(found)])]
        shape = (len(terms), self.documents)
        return sparse.csr_array((known.data, known.indices, starts), shape=shape)

    def select(self, positions: NDArray[np.int64]) -> Self:
        """Only the documents at these ascending positions, and the terms that they use."""
        if len(positions) == self.documents:
            return self
        if not len(positions):
            return self.of([])
        matrix = self.matrix[:, positions]
        used = np.diff(matrix.indptr) > 0
        starts = np.append(matrix.indptr[:-1][used], matrix.indptr[-1:])
        shape = (len(starts) - 1, len(positions))
        return type(self)(
            self.terms[used], sparse.csr_array((matrix.data, matrix.indices, starts), shape=shape)
        )

    def joined(self, later: Self) -> Self:
        if not self.documents or not later.documents:
            return self if self.documents else later
        terms = _union(self.terms, later.terms)
        return type(self)(terms, sparse.hstack([self.over(terms), later.over(terms)], "csr"))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {
            f"{name}_terms": self.terms,
            f"{name}_counts": self.matrix.data,
            f"{name}_positions": self.matrix.indices,
            f"{name}_starts": self.matrix.indptr,
            f"{name}_shape": np.array(self.matrix.shape),
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        terms, counts, positions, starts, shape = (
            np.asarray(arrays[f"{name}_{part}"])
            for part in ("terms", "counts", "positions", "starts", "shape")
        )
        return cls(terms, sparse.csr_array((counts, positions, starts), (shape[0], shape[1])))

    def _find(self, terms: Hashes) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        rows = np.searchsorted(self.terms, terms)
        found = rows < len(self.terms)
        found[found] = self.terms[rows[found]] == terms[found]
        return found, rows[found]


@dataclass(frozen=True)
class GrowingCounts:
    """A corpus's counts and, apart, those added since: an addition rewrites only the small part."""

    base: Counts
    added: Counts

    @classmethod
    def of(cls, base: Counts) -> Self:
        return cls(base, Counts.of([]))

    def plus(self, later: Counts) -> Self:
        return type(self)(self.base, self.added.joined(later))

    def select(self, positions: NDArray[np.int64]) -> Counts:
        early = positions < self.base.documents
        later = self.added.select(positions[~early] - self.base.documents)
        return self.base.select(positions[early]).joined(later)

    def added_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return self.added.arrays(f"{name}_added")

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(Counts.restore(arrays, name), Counts.restore(arrays, f"{name}_added"))


def _union(*parts: Hashes) -> Hashes:
    # Sorting is several times faster here than np.unique, which hashes.
    terms = np.sort(np.concatenate(parts))
    first = np.ones(len(terms), bool)
    first[1:] = terms[1:] != terms[:-1]
    return terms[first]
