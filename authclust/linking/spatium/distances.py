"""Δ(A, B): how far B's relative frequencies are from A's, over the terms of A's profile."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.core.errors import UsageError
from authclust.linking.compiled import compiled_exactly
from authclust.linking.counts import Matrix
from authclust.linking.pairs import Floats, Ints
from authclust.linking.spatium.profiles import Profiles

Frequencies = NDArray[np.floating[Any]]
Parts = Callable[[Frequencies, Frequencies], Frequencies]
"""Given profiles (texts × terms × 1) and the same terms in other texts (texts × terms × others),
each term's part of each distance. It may overwrite its second argument."""

# The cells of a table of frequencies, and of the piece of it that is worked on in the CPU's cache.
_TABLE_CELLS = 24_000_000
_CHUNK_CELLS = 200_000


def _l1(own: Frequencies, others: Frequencies) -> Frequencies:
    np.subtract(others, own, out=others)
    return np.abs(others, out=others)


def _canberra(own: Frequencies, others: Frequencies) -> Frequencies:
    total = own + others
    return np.divide(_l1(own, others), total, out=total)


def _cosine(own: Frequencies, others: Frequencies) -> Frequencies:
    # One minus the cosine is half the squared gap between unit vectors; it is 1 for an empty one.
    length = np.linalg.norm(others, axis=1, keepdims=True)
    gap = others / np.where(length > 0, length, 1) - own / np.linalg.norm(
        own, axis=1, keepdims=True
    )
    parts: Frequencies = gap * gap / np.where(length > 0, 2, 1).astype(gap.dtype)
    return parts


PARTS: dict[str, Parts] = {"l1": _l1, "canberra": _canberra, "cosine": _cosine}


def as_parts(distance: Callable[[Floats, Floats], float]) -> Parts:
    """Wrap a function of two vectors as a distance with one part."""

    def parts(own: Frequencies, others: Frequencies) -> Frequencies:
        found = np.array(
            [
                [distance(profile[:, 0].astype(float), other) for other in table.T.astype(float)]
                for profile, table in zip(own, others, strict=True)
            ],
            float,
        )
        if not np.isfinite(found).all():
            raise UsageError(
                f"The distance gave {found[~np.isfinite(found)][0]}; it must give a finite number, "
                "even where the second vector is all zeros."
            )
        return found[:, None]

    return parts


class Block:
    """Some documents, laid out to be either end of a distance."""

    def __init__(self, positions: Ints, documents: Profiles) -> None:
        self.positions = positions
        self._counts, self._lengths = documents.counts, documents.lengths
        self._terms = documents.profiles.terms
        self._by_term = _by_term(documents.profiles.matrix, self._lengths)
        by_document = documents.profiles.matrix.tocsc()
        self._starts, self._term_numbers = by_document.indptr, by_document.indices
        self._sizes = np.diff(self._starts)
        self._shares = _shares(by_document.data, np.repeat(self._lengths, self._sizes))
        self.has_profile = self._sizes > 0

    def distances(self, other: "Block", parts: Parts) -> NDArray[np.float32]:
        """Return distances of shape (n_own, n_other), which are 0 from an empty profile."""
        width = len(other.positions)
        result = np.zeros((len(self.positions), width), np.float32)
        if parts in (_l1, _canberra):
            theirs = _by_term(other._counts.over(self._terms), other._lengths)
            _add_terms(result, *self._by_term, *theirs, parts is _canberra)
            return result
        for rows in self._batches(_TABLE_CELLS // width):
            table, table_rows = self._table(rows, other)
            for alike in np.split(rows, np.flatnonzero(np.diff(self._sizes[rows])) + 1):
                size = self._sizes[alike[0]]
                step = max(1, _CHUNK_CELLS // (size * width))
                entries = self._starts[alike, None] + np.arange(size)
                own, terms = self._shares[entries, None], table_rows[self._term_numbers[entries]]
                for start in range(0, len(alike), step):
                    chunk = slice(start, start + step)
                    result[alike[chunk]] = parts(own[chunk], table[terms[chunk]]).sum(axis=1)
        return result

    def _batches(self, entries: int) -> Iterator[Ints]:
        """Yield the documents by the size of their profile, so that equal sizes are one array."""
        order = np.argsort(self._sizes, kind="stable")[np.count_nonzero(self._sizes == 0) :]
        batch = np.cumsum(self._sizes[order]) // max(entries, 1)
        return filter(len, np.split(order, np.flatnonzero(np.diff(batch)) + 1))

    def _table(self, rows: Ints, other: "Block") -> tuple[NDArray[np.float32], Ints]:
        """Return the other's frequencies of these profiles' terms, and each term's row there."""
        chosen = np.zeros(len(self.positions), bool)
        chosen[rows] = True
        used = np.zeros(len(self._terms), bool)
        used[self._term_numbers[np.repeat(chosen, self._sizes)]] = True
        counts = other._counts.over(self._terms[used])
        shares = _shares(counts.data, other._lengths[counts.indices])
        table = sparse.csr_array((shares, counts.indices, counts.indptr), shape=counts.shape)
        return np.asarray(table.toarray(), np.float32), np.cumsum(used) - 1


def _by_term(counts: Matrix, lengths: Floats) -> tuple[Ints, NDArray[np.uint32], Frequencies]:
    """Return a CSR matrix's row starts, documents and relative frequencies, in fixed types."""
    shares = _shares(counts.data, lengths[counts.indices])
    return counts.indptr.astype(np.int64), counts.indices.astype(np.uint32), shares


@compiled_exactly
def _add_terms(
    distances: Frequencies,
    own_starts: Ints,
    own_documents: NDArray[np.uint32],
    own_shares: Frequencies,
    starts: Ints,
    documents: NDArray[np.uint32],
    shares: Frequencies,
    canberra: bool,
) -> None:
    """Sum the L1 or Canberra distances term by term, with no table of all the frequencies."""
    others = np.zeros(distances.shape[1], np.float32)
    for term in range(len(starts) - 1):
        for at in range(starts[term], starts[term + 1]):
            others[documents[at]] = shares[at]
        for entry in range(own_starts[term], own_starts[term + 1]):
            row, own = distances[own_documents[entry]], own_shares[entry]
            if canberra:
                for column in range(len(row)):
                    row[column] += abs(others[column] - own) / (others[column] + own)
            else:
                for column in range(len(row)):
                    row[column] += abs(others[column] - own)
        for at in range(starts[term], starts[term + 1]):
            others[documents[at]] = 0


def _shares(counts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.float32]:
    # Single precision halves the time, and moves a z by about a millionth.
    return np.asarray(counts / lengths, np.float32)
