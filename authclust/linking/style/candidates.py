"""Candidate search: choose the pairs that are worth scoring, as sorted keys.

`exact_candidates` compares every pair. `approximate_candidates` is near-linear. It takes each
document's nearest embeddings from an HNSW index (Malkov and Yashunin 2018) and the documents that
share its rarest n-grams, and then tries the neighbours of neighbours, as NN-descent does (Dong
et al. 2011).
"""

from typing import Any

import numpy as np
from scipy import sparse

from authclust.core.progress import stage
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.pairs import Float32Array, Ints, pair_ends, pair_key
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.kernels import best_of_each, find
from authclust.linking.style.similarities import Comparer, Similarities, tile_values
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import Vectors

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


def approximate_candidates(
    comparer: Comparer, vectoriser: Vectoriser, rows: Ints, neighbours: int
) -> Similarities:
    """Find likely pairs among rising `rows`, enough for each row to keep its best `neighbours`."""
    vectors = comparer.parts[0].vectors
    vectors = vectors if len(rows) == len(vectors) else vectors[rows]
    more = max(neighbours / 10, 1)
    found = np.hstack(
        (
            _nearest_embeddings(vectors.embeddings(comparer.layout), round(_BY_EMBEDDING * more)),
            _sharing_rare_ngrams(vectors, vectoriser, round(_BY_RARE_NGRAMS * more)),
        )
    )
    parts = [comparer.pairs(distinct_keys(rows[:, None], np.append(rows, -1)[found]))]
    for _ in range(_EXPANSIONS):
        keys = np.concatenate([part.keys() for part in parts])
        scores = np.concatenate([part.candidate_score for part in parts])
        _, partners = best_of_each(*pair_ends(keys), scores, _EXPANDED)
        one, other = np.triu_indices(_EXPANDED, 1)
        fresh = distinct_keys(partners[:, one], partners[:, other])
        parts.append(comparer.pairs(fresh[find(np.sort(keys), fresh) < 0]))
    return Similarities.union(parts)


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


def _nearest_embeddings(embeddings: Float32Array, count: int) -> Ints:
    """Return each row's nearest rows, of shape (n_rows, count + 1), padded with -1."""
    import faiss

    embeddings -= embeddings.mean(axis=0)
    faiss.normalize_L2(embeddings)
    with stage("Indexing embeddings"):
        # With more threads, the index would depend on their timing.
        faiss.omp_set_num_threads(1)
        index = faiss.IndexHNSWFlat(embeddings.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
        index.hnsw.efSearch = max(96, 2 * count)
        index.add(embeddings)
    tasks = [embeddings[block] for block in slices(len(embeddings), _ROWS_A_TASK)]
    found = map_tasks(_search, tasks, index, count + 1, name="Searching", total=len(tasks))
    return np.vstack(list(found))


def _search(queries: Float32Array, index: Any, count: int) -> Ints:
    import faiss

    faiss.omp_set_num_threads(1)
    found: Ints = index.search(queries, count)[1]
    return found


def _sharing_rare_ngrams(vectors: Vectors, vectoriser: Vectoriser, count: int) -> Ints:
    """Like `_nearest_embeddings`, by the blended cosine of the rare n-grams alone."""
    searched = (vectoriser.frequencies > 1) & (vectoriser.frequencies <= _HIGHEST_FREQUENCY)
    columns = np.where(searched, np.cumsum(searched, dtype=np.int32) - 1, -1)
    scales = vectors.scales[:, : len(FAMILIES)] * np.sqrt([f.weight for f in FAMILIES], dtype="f4")
    families = np.repeat(
        np.arange(len(FAMILIES), dtype=np.int8),
        np.diff(vectoriser.layout.rare[: len(FAMILIES) + 1]),
    )
    blocks, width = [], max(int(searched.sum()), 1)
    for block in slices(len(vectors), _ROWS_A_TASK):
        own = vectors[np.arange(block.start, block.stop)]
        kept = np.flatnonzero(searched[own.columns])
        offsets, ngrams = kept.searchsorted(own.offsets).astype(np.int32), own.columns[kept]
        rows = np.repeat(np.arange(block.start, block.stop), np.diff(offsets))
        weights = own.weights[kept] * scales[rows, families[ngrams]]
        blocks.append(sparse.csr_array((weights, columns[ngrams], offsets), (len(own), width)))
    postings = sparse.vstack(blocks, format="csr").T.tocsr()
    found = map_tasks(
        _top_products, blocks, postings, count + 1, name="Searching", total=len(blocks)
    )
    return np.vstack(list(found))


def _top_products(rows: Any, postings: Any, count: int) -> Ints:
    from sparse_dot_topn import sp_matmul_topn

    best = sp_matmul_topn(sparse.csr_matrix(rows), sparse.csr_matrix(postings), top_n=count)
    found = np.full((rows.shape[0], count), -1)
    found[np.arange(count) < np.diff(best.indptr)[:, None]] = best.indices
    return found
