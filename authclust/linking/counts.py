"""How often each term occurs in each document, indexed by term."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.compiled import compiled_exactly
from authclust.linking.ngrams import Hashes

Matrix: TypeAlias = "sparse.csr_array[Any, tuple[int, int]]"
Tally = tuple[Hashes, NDArray[Any]]
"""One document's terms in any order, and their counts. A repeated term's counts are added up."""

_TERMS_AT_ONCE = 1 << 19
_FEW = 4


@dataclass(frozen=True)
class TermCounts:
    """A sparse term-document matrix, whose terms are known by their hashes."""

    terms: Hashes
    """Distinct and ascending."""
    matrix: Matrix
    """A row a term and a column a document, in the narrowest type that holds the counts."""

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> Self:
        """Count documents in batches, in time and memory linear in their terms."""
        batches = list(map(_counted, _batches(tallies)))
        known = _union(np.zeros(0, np.uint64), *(batch.terms for batch in batches))
        starts = np.cumsum(np.concatenate([[0], *(batch.sizes for batch in batches)]))
        starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
        rows = np.concatenate(
            [
                starts[:0],
                *(known.searchsorted(b.terms).astype(starts.dtype)[b.rows] for b in batches),
            ]
        )
        values = np.concatenate([np.zeros(0, np.uint8), *(batch.counts for batch in batches)])
        del batches
        shape = (len(known), len(starts) - 1)
        return cls(known, sparse.csc_array((values, rows, starts), shape=shape).tocsr())

    @property
    def documents(self) -> int:
        return self.matrix.shape[1]

    def binary(self) -> Self:
        """Return the same terms with every count as 1."""
        matrix = self.matrix
        parts = np.ones(matrix.nnz, np.uint8), matrix.indices, matrix.indptr
        return type(self)(self.terms, sparse.csr_array(parts, shape=matrix.shape))

    def document_frequency(self, terms: Hashes) -> NDArray[np.int64]:
        """Return in how many documents each of these terms occurs."""
        found, rows = self._find(terms)
        document_frequency = np.zeros(len(terms), np.int64)
        document_frequency[found] = self.matrix.indptr[rows + 1] - self.matrix.indptr[rows]
        return document_frequency

    def over(self, terms: Hashes) -> Matrix:
        """Return a row for each of these terms. An unknown term's row is empty."""
        if terms is self.terms:
            return self.matrix
        found, rows = self._find(terms)
        whole = np.array_equal(terms[found], self.terms)
        known = self.matrix if whole else self.matrix[rows]
        starts = known.indptr[np.concatenate([[0], np.cumsum(found)])]
        shape = (len(terms), self.documents)
        return sparse.csr_array((known.data, known.indices, starts), shape=shape)

    def select(self, positions: NDArray[np.int64]) -> Self:
        """Return the documents at these ascending positions, and only the terms that they use."""
        if len(positions) == self.documents:
            return self
        if not len(positions):
            return self.of([])
        matrix = (
            _few_columns(self.matrix, positions)
            if len(positions) <= _FEW
            else self.matrix[:, positions]
        )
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

    base: TermCounts
    added: TermCounts

    @classmethod
    def of(cls, base: TermCounts) -> Self:
        return cls(base, TermCounts.of([]))

    def plus(self, later: TermCounts) -> Self:
        return type(self)(self.base, self.added.joined(later))

    def select(self, positions: NDArray[np.int64]) -> TermCounts:
        early = positions < self.base.documents
        later = self.added.select(positions[~early] - self.base.documents)
        return self.base.select(positions[early]).joined(later)

    def added_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return self.added.arrays(f"{name}_added")

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(TermCounts.restore(arrays, name), TermCounts.restore(arrays, f"{name}_added"))


class _Batch(NamedTuple):
    """Some documents' counts, document after document."""

    terms: Hashes
    rows: NDArray[np.int32]
    """For each count, its term's place in `terms`."""
    counts: NDArray[Any]
    sizes: NDArray[np.int64]
    """How many distinct terms each document has."""


def _batches(tallies: Iterable[Tally]) -> Iterator[list[Tally]]:
    batch, size = [], 0
    for tally in tallies:
        batch.append(tally)
        size += len(tally[0])
        if size >= _TERMS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _counted(tallies: list[Tally]) -> _Batch:
    hashes = np.concatenate([terms for terms, _ in tallies])
    times = np.concatenate([counts for _, counts in tallies]).astype(np.uint32)
    ends = np.cumsum([len(terms) for terms, _ in tallies])
    terms, rows, counts, sizes = _merge_repeats(hashes, times, ends, len(hashes).bit_length() + 1)
    return _Batch(terms, rows, counts.astype(np.min_scalar_type(counts.max(initial=0))), sizes)


@compiled_exactly
def _merge_repeats(
    hashes: Hashes, times: NDArray[np.uint32], ends: NDArray[np.int64], bits: int
) -> tuple[Hashes, NDArray[np.int32], NDArray[np.uint32], NDArray[np.int64]]:
    """Number the terms through a hash table of 2**bits slots, and add up each document's."""
    slots, terms = np.full(1 << bits, -1, np.int32), np.empty_like(hashes)
    latest = np.empty(len(hashes), np.int32)  # For each term, the last entry that counts it.
    rows, counts = np.empty(len(hashes), np.int32), np.empty_like(times)
    sizes = np.empty(len(ends), np.int64)
    start = known = entries = 0
    for document, end in enumerate(ends):
        first = entries
        for at in range(start, end):
            slot = np.int64(hashes[at] * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - bits))
            while slots[slot] >= 0 and terms[slots[slot]] != hashes[at]:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], terms[known], latest[known] = known, hashes[at], -1
                known += 1
            term = slots[slot]
            if latest[term] < first:
                latest[term], rows[entries], counts[entries] = entries, term, 0
                entries += 1
            counts[latest[term]] += times[at]
        start, sizes[document] = end, entries - first
    return terms[:known].copy(), rows[:entries].copy(), counts[:entries], sizes


def _few_columns(matrix: Matrix, positions: NDArray[np.int64]) -> Matrix:
    """Search each term's documents for these, where SciPy would read all the corpus's counts."""
    terms, columns, entries = _search_rows(
        matrix.indptr, matrix.indices, positions.astype(np.int64)
    )
    shape = matrix.shape[0], len(positions)
    return sparse.csr_array((matrix.data[entries], (terms, columns)), shape=shape)


@compiled_exactly
def _search_rows(
    starts: NDArray[Any], documents: NDArray[Any], wanted: NDArray[np.int64]
) -> NDArray[np.int64]:
    found: list[int] = []
    for term in range(len(starts) - 1):
        for column, document in enumerate(wanted):
            at = starts[term] + np.searchsorted(
                documents[starts[term] : starts[term + 1]], document
            )
            if at < starts[term + 1] and documents[at] == document:
                found.extend((term, column, at))
    return np.array(found, np.int64).reshape(-1, 3).T


def _union(*parts: Hashes) -> Hashes:
    # Sorting is several times faster here than np.unique, which hashes.
    terms = np.sort(np.concatenate(parts))
    first = np.ones(len(terms), bool)
    first[1:] = terms[1:] != terms[:-1]
    return terms[first]
