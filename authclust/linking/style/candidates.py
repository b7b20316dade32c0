"""Candidate search: choose the pairs that are worth scoring, as sorted keys.

`exact_candidates` compares every pair. `approximate_candidates` is near-linear. It takes each
document's nearest embeddings from an HNSW index (Malkov and Yashunin 2018) and the documents that
share its rarest n-grams, and then tries the neighbours of neighbours, as NN-descent does (Dong
et al. 2011).
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from authclust.core.progress import stage
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.compiled import Array, compiled_exactly
from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_ends, pair_key
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.kernels import best_of_each, find
from authclust.linking.style.similarities import Comparer, Similarities, tile_values
from authclust.linking.style.vectoriser import Vectoriser

_BY_EMBEDDING, _BY_RARE_NGRAMS = 24, 24
"""How many candidates each document gets from each search, if ten neighbours are kept."""
_HIGHEST_FREQUENCY = 60
"""An n-gram in more documents is not searched by. The cap makes the search linear."""
_EXPANSIONS, _EXPANDED = 2, 8
"""So many times, a document's so many best partners are compared with each other."""
_ROWS_A_TASK = 1024


def exact_candidates(comparer: Comparer, rows: Ints, count: int, *, since: int = 0) -> Ints:
    """Among rising `rows`, find the `count` closest pairs of each row from `since` on.

    The time grows with the number of pairs, and the memory only with the number of rows.
    """
    tiles, later = comparer.tiles(rows, since), rows[rows >= since]
    partners = np.zeros((len(later), count), np.int64)
    best = np.full(partners.shape, -np.inf, np.float32)
    for found in map_tasks(
        _best_in_tile, tiles, comparer, count, name="Searching", total=len(tiles)
    ):
        for ends, others, scores in found:
            if ends[0] >= since:
                at = later.searchsorted(ends)
                partners[at], best[at] = _top(
                    np.hstack((partners[at], others)), np.hstack((best[at], scores)), count
                )
    return distinct_keys(later[:, None], np.where(np.isfinite(best), partners, -1))


class Earlier(NamedTuple):
    """The rows before `since` were searched already, and these are their nearest pairs."""

    since: int = 0
    first: Ints = np.zeros(0, np.int64)
    second: Ints = np.zeros(0, np.int64)
    scores: Float32Array = np.zeros(0, np.float32)


def approximate_candidates(
    comparer: Comparer, vectoriser: Vectoriser, rows: Ints, neighbours: int, earlier: Earlier
) -> Similarities:
    """Find likely pairs among rising `rows`, enough for each row to keep its best `neighbours`.

    The search starts only from the rows from `earlier.since` on. The networks were fitted on its
    pairs, so added texts would score too low with those of an exact search.
    """
    start, more = int(rows.searchsorted(earlier.since)), max(neighbours / 10, 1)
    if start == len(rows):
        return comparer.pairs(rows[:0])
    found = np.hstack(
        (
            _nearest_embeddings(comparer, rows, start, round(_BY_EMBEDDING * more)),
            _sharing_rare_ngrams(comparer, vectoriser, rows, start, round(_BY_RARE_NGRAMS * more)),
        )
    )
    parts = [comparer.pairs(distinct_keys(rows[start:, None], np.append(rows, -1)[found]))]
    among = np.zeros(sum(map(len, comparer.parts)), bool)
    among[rows] = True
    for _ in range(_EXPANSIONS):
        keys = np.concatenate([part.keys() for part in parts])
        scores = np.concatenate([part.candidate_score for part in parts])
        partners = _best_partners(keys, scores, earlier, among)
        one, other = np.triu_indices(_EXPANDED, 1)
        fresh = distinct_keys(partners[:, one], partners[:, other])
        parts.append(comparer.pairs(fresh[find(np.sort(keys), fresh) < 0]))
    return Similarities.union(parts)


def _best_partners(keys: Ints, scores: Float32Array, earlier: Earlier, among: BoolArray) -> Ints:
    """Return a table of best partners, for each row that is new or has a new one among them."""
    (first, second), paired = pair_ends(keys), np.zeros(len(among), bool)
    paired[first] = paired[second] = True
    known = np.flatnonzero(paired[earlier.first] | paired[earlier.second])
    known = known[among[earlier.first[known]] & among[earlier.second[known]]]
    ends = np.append(first, earlier.first[known]), np.append(second, earlier.second[known])
    partners = best_of_each(*ends, np.append(scores, earlier.scores[known]), _EXPANDED)[1]
    changed = np.maximum(np.arange(len(partners)), partners.max(axis=1)) >= earlier.since
    return np.asarray(partners[changed])


def distinct_keys(one: Ints, other: Ints) -> Ints:
    """Return the distinct pairs of two arrays of rows that broadcast, skipping the row -1."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    keys = np.sort(pair_key(low, high)[(low >= 0) & (low < high)])
    distinct: Ints = keys[np.diff(keys, prepend=-1) > 0]
    return distinct


def _top(partners: Ints, scores: Float32Array, count: int) -> tuple[Ints, Float32Array]:
    """Keep each row's `count` highest scores, in no order."""
    if count >= scores.shape[1]:
        return partners, scores
    kept = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(partners, kept, 1), np.take_along_axis(scores, kept, 1)


def _best_in_tile(
    tile: tuple[Ints, Ints], comparer: Comparer, count: int
) -> list[tuple[Ints, Ints, Float32Array]]:
    """Return the best partners of the tile's rows, and then those of its columns."""
    rows, columns = tile
    scores = np.tensordot(comparer.weights, tile_values(tile, comparer), 1)
    scores[rows[:, None] >= columns] = -np.inf
    return [
        (ends, *_top(np.broadcast_to(others, own.shape), own, count))
        for ends, others, own in ((rows, columns, scores), (columns, rows, scores.T.copy()))
    ]


def _nearest_embeddings(comparer: Comparer, rows: Ints, start: int, count: int) -> Ints:
    """For `rows[start:]`, return the places of the `count + 1` nearest rows, padded with -1."""
    import faiss

    embeddings = np.vstack([part.vectors.embeddings(comparer.layout) for part in comparer.parts])
    embeddings = embeddings[rows]
    embeddings -= embeddings.mean(axis=0)
    faiss.normalize_L2(embeddings)
    with stage("Indexing embeddings"):
        # With more threads, the index would depend on their timing.
        faiss.omp_set_num_threads(1)
        index: Any = faiss.IndexFlatIP(embeddings.shape[1])
        if not start:  # For a few added rows, building the graph would cost more than it saves.
            index = faiss.IndexHNSWFlat(embeddings.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
            index.hnsw.efSearch = max(96, 2 * count)
        index.add(embeddings)
    tasks = [embeddings[start:][block] for block in slices(len(rows) - start, _ROWS_A_TASK)]
    found = map_tasks(_search, tasks, index, count + 1, name="Searching", total=len(tasks))
    return np.vstack(list(found))


def _search(queries: Float32Array, index: Any, count: int) -> Ints:
    import faiss

    faiss.omp_set_num_threads(1)
    found: Ints = index.search(queries, count)[1]
    return found


def _sharing_rare_ngrams(
    comparer: Comparer, vectoriser: Vectoriser, rows: Ints, start: int, count: int
) -> Ints:
    """Like `_nearest_embeddings`, by the blended cosine of the rare n-grams alone."""
    bounds = vectoriser.layout.rare
    frequencies = np.pad(vectoriser.frequencies, (0, bounds[-1] - len(vectoriser.keys)))
    for added in comparer.parts[1:]:
        frequencies = frequencies + np.bincount(added.vectors.columns, minlength=bounds[-1])
    searched = (frequencies > 1) & (frequencies <= _HIGHEST_FREQUENCY)
    if start:
        held = comparer.documents(rows[start:]).vectors.columns
        searched &= np.bincount(held, minlength=bounds[-1]) > 0
    columns = np.where(searched, np.cumsum(searched, dtype=np.int32) - 1, -1)
    roots = np.sqrt([family.weight for family in FAMILIES], dtype="f4")
    families = np.repeat(np.tile(np.arange(len(FAMILIES), dtype=np.int8), 2), np.diff(bounds))

    def blocks(chosen: Ints) -> Iterator[Any]:
        for block in slices(len(chosen), _ROWS_A_TASK):
            own = comparer.documents(chosen[block]).vectors
            kept = np.flatnonzero(searched[own.columns])
            offsets, ngrams = kept.searchsorted(own.offsets).astype(np.int32), own.columns[kept]
            owners, scales = np.repeat(np.arange(len(own)), np.diff(offsets)), own.scales[:, :-1]
            weights = own.weights[kept] * (scales * roots)[owners, families[ngrams]]
            yield sparse.csr_array((weights, columns[ngrams], offsets), (len(own), width))

    width = max(int(searched.sum()), 1)
    asking = [*blocks(rows[start:])]
    postings = sparse.vstack([*blocks(rows[:start]), *asking], format="csr").T.tocsr()
    found = map_tasks(
        _top_products, asking, postings, count + 1, name="Searching", total=len(asking)
    )
    return np.vstack(list(found))


def _top_products(rows: Any, postings: Any, count: int) -> Ints:
    held = postings.indptr, postings.indices, postings.data
    return _largest_products(rows.indptr, rows.indices, rows.data, *held, postings.shape[1], count)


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
    sums, touched, best = np.zeros(size, np.float32), np.empty(size, np.int64), np.empty(count)
    for row in range(len(found)):
        met = 0
        for at in range(offsets[row], offsets[row + 1]):
            for posting in range(starts[ngrams[at]], starts[ngrams[at] + 1]):
                product = weights[at] * held[posting]
                if product > 0:
                    if sums[holders[posting]] == 0:
                        touched[met] = holders[posting]
                        met += 1
                    sums[holders[posting]] += product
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
