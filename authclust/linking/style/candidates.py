"""Candidate search: choose the pairs that are worth scoring, as sorted keys.

`exact_candidates` compares every pair. `approximate_candidates` is near-linear. It takes each
document's nearest embeddings from an HNSW index (Malkov and Yashunin 2018) and the documents that
share its rarest n-grams, and then tries the neighbours of neighbours, as NN-descent does (Dong
et al. 2011).
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from authclust.core.progress import stage
from authclust.linking import shards
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_key
from authclust.linking.style.kernels import find
from authclust.linking.style.postings import sharing_rare_ngrams
from authclust.linking.style.ranking import Ranking
from authclust.linking.style.similarities import Block, Comparer, Similarities, tile_values
from authclust.linking.style.vectoriser import Vectoriser

_BY_EMBEDDING, _BY_RARE_NGRAMS = 24, 24
"""How many candidates each document gets from each search, if ten neighbours are kept."""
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
        _best_in_tile, tiles, comparer.fitted, count, name="Searching", total=len(tiles)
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
    searches = (
        _nearest_embeddings(comparer, rows, start, round(_BY_EMBEDDING * more)),
        sharing_rare_ngrams(comparer, vectoriser, rows, start, round(_BY_RARE_NGRAMS * more)),
    )
    padded, new = np.append(rows, -1), rows[start:, None]
    seen = shards.distinct(
        distinct_keys(new[block], padded[found[block]])
        for found in searches
        for block in slices(len(new), _ROWS_A_TASK)
    )
    parts, among = [comparer.by_shard(seen)], np.zeros(sum(map(len, comparer.parts)), bool)
    among[rows] = True
    for _ in range(_EXPANSIONS):
        fresh = _among_partners(_best_partners(parts, earlier, among), seen)
        parts.append(comparer.by_shard(fresh))
        seen = shards.in_order([seen, fresh])
    return Similarities.union(parts)


def _among_partners(partners: Ints, seen: Ints) -> Ints:
    """Return the pairs within each row of the table, less those that were `seen`."""
    (one, other), blocks = np.triu_indices(_EXPANDED, 1), slices(len(partners), _ROWS_A_TASK)
    keys = shards.distinct(
        distinct_keys(partners[block, one], partners[block, other])
        for block in blocks or [slice(0)]
    )
    return shards.blockwise(lambda own: (own[find(seen, own) < 0],), keys)[0]


def _best_partners(parts: Sequence[Similarities], earlier: Earlier, among: BoolArray) -> Ints:
    """Return a table of best partners, for each row that is new or has a new one among them."""
    paired = np.zeros(len(among), bool)
    for part in parts:
        paired[part.first] = paired[part.second] = True
    known = np.flatnonzero(paired[earlier.first] | paired[earlier.second])
    known = known[among[earlier.first[known]] & among[earlier.second[known]]]
    found = [(part.first, part.second, part.candidate_score) for part in parts]
    found.append((earlier.first[known], earlier.second[known], earlier.scores[known]))
    first, second, scores = shards.collect(found).columns
    partners = Ranking.of(first, second, scores).partners(_EXPANDED)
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
    tile: tuple[Block, Block], comparer: Comparer, count: int
) -> list[tuple[Ints, Ints, Float32Array]]:
    """Return the best partners of the tile's rows, and then those of its columns."""
    rows, columns = (block.rows for block in tile)
    scores = np.tensordot(comparer.weights, tile_values(tile, comparer), 1)
    scores[rows[:, None] >= columns] = -np.inf
    return [
        (ends, *_top(np.broadcast_to(others, own.shape), own, count))
        for ends, others, own in ((rows, columns, scores), (columns, rows, scores.T.copy()))
    ]


def _nearest_embeddings(comparer: Comparer, rows: Ints, start: int, count: int) -> Ints:
    """For `rows[start:]`, return the places of the `count + 1` nearest rows, padded with -1."""
    import faiss

    def blocks(chosen: Ints) -> Iterator[Float32Array]:
        for block in slices(len(chosen), _ROWS_A_TASK):
            own = comparer.split(chosen[block])
            yield np.vstack([part.vectors.embeddings(at, comparer.layout) for part, at in own])

    mean = sum(own.sum(axis=0, dtype=float) for own in blocks(rows)) / len(rows)

    def centred(chosen: Ints) -> Iterator[Float32Array]:
        for own in blocks(chosen):
            own -= mean
            faiss.normalize_L2(own)
            yield own

    with stage("Indexing embeddings"):
        # With more threads, the index would depend on their timing.
        faiss.omp_set_num_threads(1)
        [embeddings] = shards.collect((own,) for own in centred(rows)).columns
        width = embeddings.shape[1]
        index: Any = faiss.IndexFlatIP(width)
        if not start:  # For a few added rows, building the graph would cost more than it saves.
            index = faiss.index_factory(width, "HNSW16,SQfp16", faiss.METRIC_INNER_PRODUCT)
            index.hnsw.efSearch = max(96, 2 * count)
        index.add(embeddings)
    tasks = [embeddings[start:][block] for block in slices(len(rows) - start, _ROWS_A_TASK)]
    found = shards.map_shards(_search, tasks, index, count + 1, name="Searching", total=len(tasks))
    return found.columns[0]


def _search(queries: Float32Array, index: Any, count: int) -> tuple[Ints]:
    import faiss

    faiss.omp_set_num_threads(1)
    return (index.search(queries, count)[1],)
