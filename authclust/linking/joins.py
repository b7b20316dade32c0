"""The step that every method shares: from proposed joins and verdicts to clusters."""

from collections.abc import Sequence

import numpy as np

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

    parent = list(range(size))
    enemies: dict[int, set[int]] = {}
    for a, b in different:
        enemies.setdefault(a, set()).add(b)
        enemies.setdefault(b, set()).add(a)

    def root(document: int) -> int:
        while parent[document] != document:
            parent[document] = parent[parent[document]]
            document = parent[document]
        return document

    def unite(a: int, b: int) -> bool:
        a, b = root(a), root(b)
        if a != b:
            if any(root(enemy) == b for enemy in enemies.get(a, ())):
                return False
            parent[a] = b
            if a in enemies:
                enemies.setdefault(b, set()).update(enemies.pop(a))
        return True

    for a, b in same:
        unite(a, b)
    for at in doubtful[pairs[doubtful].best_first()]:
        accepted[at] = unite(int(pairs.first[at]), int(pairs.second[at]))
    return accepted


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
