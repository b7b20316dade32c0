"""The step that every method shares: from proposed joins and verdicts to clusters."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.thinning import connected, spanning_forest

Ends = Sequence[tuple[int, int]]


def joined(first: Ints, second: Ints, size: int, *, same: Ends = ()) -> Ints:
    """A number for each document's component, by these pairs and the `same` ones."""
    ends = np.hstack((np.vstack((first, second)), np.array(same, np.int64).reshape(-1, 2).T))
    return connected(ends[0], ends[1], size)


def accept(pairs: Pairs, size: int, *, same: Ends, different: Ends) -> BoolArray:
    """Take `same` pairs, then proposals best first, unless one unites a `different` pair."""
    accepted = pairs.proposed.copy()
    if not different:
        return accepted
    component = joined(pairs.first[accepted], pairs.second[accepted], size, same=same)
    disputed = [component[a] for a, b in different if component[a] == component[b]]
    doubtful = np.flatnonzero(accepted & np.isin(component[pairs.first], disputed))

    clusters = _Clusters(different)
    for a, b in same:
        clusters.unite(a, b)
    for at in doubtful[pairs[doubtful].best_first()]:
        accepted[at] = clusters.unite(int(pairs.first[at]), int(pairs.second[at]))
    return accepted


class _Clusters:
    """Disjoint sets that refuse to unite the two ends of a `different` pair."""

    def __init__(self, different: Ends) -> None:
        self._sets = DisjointSet(end for pair in different for end in pair)
        self._excluded: defaultdict[int, set[int]] = defaultdict(set)
        for a, b in different:
            self._excluded[a].add(b)
            self._excluded[b].add(a)

    def unite(self, a: int, b: int) -> bool:
        """Return whether the two are now in one set."""
        self._sets.add(a)
        self._sets.add(b)
        a, b = self._sets[a], self._sets[b]
        if any(self._sets[other] == b for other in self._excluded[a]):
            return False
        if self._sets.merge(a, b):
            self._excluded[self._sets[a]] = self._excluded.pop(a) | self._excluded.pop(b, set())
        return True


def worth_storing(
    pairs: Pairs, accepted: BoolArray, *, neighbours: int | None, best_pairs: int | None = None
) -> BoolArray:
    """Each document's best pairs, and the forests that join the clusters with and without verdicts.

    A maximum spanning forest keeps the clusters right at every lower limit on the score.
    """
    kept = np.ones(len(pairs), bool) if neighbours is None else pairs.among_best(neighbours)
    if best_pairs is not None:
        kept[pairs.best_first()[best_pairs:]] = False
    for joins in map(np.flatnonzero, (accepted, pairs.proposed)):
        if len(joins):
            kept[joins[spanning_forest(pairs[joins])]] = True
    return kept
