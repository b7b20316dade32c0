"""Find the documents that share each one's rarest n-grams, through an inverted index."""

import numpy as np

from authclust.linking import shards
from authclust.linking.blocks import slices
from authclust.linking.compiled import Array, compiled_exactly
from authclust.linking.pairs import Ints
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.kernels import Sparse
from authclust.linking.style.similarities import Comparer
from authclust.linking.style.vectoriser import Vectoriser

_HIGHEST_FREQUENCY = 60
"""An n-gram in more documents is not searched by. The cap makes the search linear."""
_ROWS_A_TASK = 1024
_ROOTS = np.sqrt([family.weight for family in FAMILIES], dtype="f4")


def sharing_rare_ngrams(
    comparer: Comparer, vectoriser: Vectoriser, rows: Ints, start: int, count: int
) -> Ints:
    """For `rows[start:]`, return the places of the `count + 1` closest rows, padded with -1.

    They are the closest by the blended cosine of the rare n-grams alone.
    """
    bounds = vectoriser.layout.rare
    searched = _searched(comparer, vectoriser, rows[start:] if start else None)
    places = shards.allocate((int(bounds[-1]),), np.int32)
    places[:] = -1
    places[searched] = np.arange(len(searched))

    def entries(own: Ints) -> shards.Columns:
        found = (
            _entries(part.vectors.rare, at, places, part.vectors.scales[at, :-1] * _ROOTS, bounds)
            for part, at in comparer.split(own)
        )
        return tuple(map(np.concatenate, zip(*found, strict=True)))

    earlier, later = (
        [own[block] for block in slices(len(own), _ROWS_A_TASK)] for own in np.split(rows, [start])
    )
    held = shards.collect(map(entries, earlier + later))
    sizes, ngrams, weights = held.columns
    holders, products = (shards.allocate(ngrams.shape, kind) for kind in ("i4", "f4"))
    postings = np.zeros(len(searched) + 2, np.int64), holders, products
    _invert(sizes, ngrams, weights, postings)
    tasks = (held[at] for at in range(len(earlier), len(held)))
    shared = postings, len(rows), count + 1
    found = shards.map_shards(_top_products, tasks, *shared, name="Searching", total=len(later))
    return found.columns[0]


def _searched(comparer: Comparer, vectoriser: Vectoriser, asking: Ints | None) -> Ints:
    """Return the columns to search by, of all or of those that the `asking` rows have."""
    known, added = vectoriser.frequencies, comparer.parts[1:]
    if asking is None and not added:
        return np.flatnonzero((known > 1) & (known <= _HIGHEST_FREQUENCY))
    columns = np.arange(vectoriser.layout.rare[-1])
    if asking is not None:
        columns = np.unique(comparer.documents(asking).vectors.columns)
    frequencies = known.take(columns, mode="clip") * (columns < len(known))
    for part in added:
        held = np.sort(part.vectors.columns)
        frequencies += held.searchsorted(columns, "right") - held.searchsorted(columns)
    return np.asarray(columns[(frequencies > 1) & (frequencies <= _HIGHEST_FREQUENCY)])


@compiled_exactly
def _entries(
    matrix: Sparse, rows: Array, places: Array, scales: Array, bounds: Array
) -> tuple[Array, Array, Array]:
    """Return each row's number of searched n-grams, and then their places and weights."""
    offsets, columns, values = matrix
    sizes, most, used = np.zeros(len(rows), np.int64), (offsets[rows + 1] - offsets[rows]).sum(), 0
    ngrams, weights = np.empty(most, np.int32), np.empty(most, np.float32)
    for at, row in enumerate(rows):
        for entry in range(offsets[row], offsets[row + 1]):
            if places[columns[entry]] >= 0:
                family = (np.searchsorted(bounds, columns[entry], "right") - 1) % scales.shape[1]
                ngrams[used] = places[columns[entry]]
                weights[used] = np.float32(values[entry]) * scales[at, family]
                sizes[at] += 1
                used += 1
    return sizes, ngrams[:used], weights[:used]


@compiled_exactly
def _invert(sizes: Array, ngrams: Array, weights: Array, postings: Sparse) -> None:
    """Fill the postings by a counting sort. Their offsets come as zeros, with one to spare."""
    (starts, holders, held), entry = postings, 0
    for ngram in ngrams:
        starts[ngram + 2] += 1
    for at in range(1, len(starts)):
        starts[at] += starts[at - 1]
    for row, size in enumerate(sizes):
        for _ in range(size):
            place = starts[ngrams[entry] + 1]
            holders[place], held[place] = row, weights[entry]
            starts[ngrams[entry] + 1] += 1
            entry += 1


def _top_products(task: shards.Columns, postings: Sparse, size: int, count: int) -> tuple[Ints]:
    sizes, ngrams, weights = task
    offsets = np.append(0, np.cumsum(sizes))
    return (_largest_products(offsets, ngrams, weights, *postings, size, count),)


@compiled_exactly
def _largest_products(
    offsets: Array,
    ngrams: Array,
    weights: Array,
    starts: Array,
    holders: Array,
    held: Array,
    size: int,
    count: int,
) -> Ints:
    """For each row, the `count` documents with the largest dot products, padded with -1."""
    found = np.full((len(offsets) - 1, count), -1)
    sums, touched, best = np.zeros(size, np.float32), np.empty(size + 1, np.uint32), np.empty(count)
    for row in range(len(found)):
        met = 0
        # Finding all the postings first lets the processor fetch many of them at once.
        own = ngrams[offsets[row] : offsets[row + 1]]
        begins, ends = starts[own], starts[own + 1]
        for at, weight in enumerate(weights[offsets[row] : offsets[row + 1]]):
            for posting in range(np.uint64(begins[at]), np.uint64(ends[at])):
                holder, product = np.uint32(holders[posting]), weight * held[posting]
                touched[np.uint64(met)] = holder
                met += (sums[holder] == 0) & (product > 0)
                sums[holder] += product
        best[:] = 0
        for document in touched[:met]:
            place, value = count - 1, sums[document]
            sums[document] = 0
            if value > best[place]:
                while place and best[place - 1] < value:
                    best[place], found[row, place] = best[place - 1], found[row, place - 1]
                    place -= 1
                best[place], found[row, place] = value, document
    return found
