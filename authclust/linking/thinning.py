"""Keep a method's output linear in the corpus, even where thousands of texts are identical."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs

# Past this many proposals, only a forest that joins the same clusters is kept.
_MOST_PROPOSALS = 10_000
_PAIRS_IN_WAITING = 1_000_000

ABSENT = -1.0
"""In a block of scores, marks a cell that is no pair."""


def best_in_rows(scores: Floats, neighbours: int | None) -> BoolArray:
    """Each row's best cells. Ties go to the earlier column, as in `Pairs.among_best`."""
    if neighbours is None or neighbours >= scores.shape[1]:
        return scores > ABSENT
    if not neighbours:
        return np.zeros(scores.shape, bool)
    last = np.partition(scores, -neighbours, axis=1)[:, -neighbours, None]
    best: BoolArray = scores >= np.maximum(last, 0)
    surplus = np.count_nonzero(best, axis=1) - neighbours
    for row in np.flatnonzero(surplus > 0):
        best[row, np.flatnonzero(scores[row] == last[row])[-surplus[row] :]] = False
    return best


def thin(pairs: Pairs, neighbours: int | None) -> Pairs:
    """Of distinct pairs, each document's best and enough proposals to join the same clusters."""
    if neighbours is None:
        return pairs
    kept = pairs.among_best(neighbours)
    proposals = np.flatnonzero(pairs.proposed)
    if len(proposals) > _MOST_PROPOSALS:
        proposals = proposals[spanning_forest(pairs[proposals])]
    kept[proposals] = True
    return pairs[kept]


def collect(parts: Iterable[Pairs], neighbours: int | None) -> Pairs:
    """The thinned union of the parts, in bounded memory."""
    kept, waiting, size = Pairs.empty(), [], 0
    for part in parts:
        waiting.append(part)
        size += len(part)
        if neighbours is not None and size > max(_PAIRS_IN_WAITING, len(kept)):
            kept, waiting, size = thin(Pairs.union([kept, *waiting]), neighbours), [], 0
    return thin(Pairs.union([kept, *waiting]), neighbours)


def connected(first: Ints, second: Ints, size: int) -> Ints:
    graph = sparse.coo_array((np.ones(len(first), bool), (first, second)), shape=(size, size))
    return csgraph.connected_components(graph, directed=False)[1].astype(np.int64)


def components(pairs: Pairs, documents: int) -> Ints:
    """A number for each document's cluster, by the proposed pairs."""
    return connected(pairs.first[pairs.proposed], pairs.second[pairs.proposed], documents)


def cut_off(clusters: Ints, pairs: Pairs, present: BoolArray) -> Ints:
    """The documents that these pairs no longer join to the largest piece of their cluster.

    Only some proposals are stored, so one that was dropped may still hold them in it.
    """
    positions = np.flatnonzero(present)
    cluster, piece = clusters[positions], components(pairs, len(present))[positions]
    order = np.lexsort((piece, -np.bincount(piece)[piece], cluster))
    largest = piece[order][np.searchsorted(cluster[order], cluster)]
    loose: Ints = positions[piece != largest]
    return loose


def spanning_forest(pairs: Pairs) -> Ints:
    # Ranks are distinct weights, so there is one answer whatever the ties.
    order, size = pairs.best_first(), int(pairs.second.max()) + 1
    ranks = np.arange(1.0, len(order) + 1)
    # Before SciPy 1.17.1, the spanning tree takes only 32-bit indices.
    ends = pairs.first[order].astype(np.int32), pairs.second[order].astype(np.int32)
    graph = sparse.csr_array((ranks, ends), (size, size))
    return order[csgraph.minimum_spanning_tree(graph).data.astype(np.int64) - 1]
